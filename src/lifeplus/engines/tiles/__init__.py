"""The tiles engine, which holds unbounded space as tiles of bits. A tile sleeps while nothing near it changes."""
