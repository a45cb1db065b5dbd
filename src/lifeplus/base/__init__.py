"""What every layer uses: errors, boxes, quantities, the memory limit and defaults."""
