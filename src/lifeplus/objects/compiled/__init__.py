"""Playing soups until they are ash, in compiled code.

A list of cells is passed as an address and a count. Ash is found as groups of cells that repeat. A group may be several
objects that sit close together, and the census splits it later.
"""
