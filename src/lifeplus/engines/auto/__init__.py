"""The `auto` engine, which measures the engine in use and changes to another when that pays."""
