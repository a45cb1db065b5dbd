"""Playing soups until they are ash, in compiled code. A list of cells is an address and a count."""
