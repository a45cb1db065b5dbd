"""Measurements beside the peers. Run `make bench`, or `make bench ONLY="core lab"`."""
