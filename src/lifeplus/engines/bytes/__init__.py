"""The bytes engine, which holds one byte for each cell. It plays the rules that are too large for a circuit."""
