"""The compiled loops of a search. None depends on the rule, whose kernels they call by address."""
