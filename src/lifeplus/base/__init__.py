"""What every layer uses: errors, boxes, quantities, the memory limit, the clock and defaults."""
