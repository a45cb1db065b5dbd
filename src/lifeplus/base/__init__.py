"""What every layer uses: errors, boxes, quantities, the memory limit, the clock, budgets of work and defaults."""
