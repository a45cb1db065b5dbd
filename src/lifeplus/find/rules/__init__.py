"""The search for the rules in which a pattern is a ship or an oscillator.

`transitions.py` numbers what a rule can choose. `job.py` turns the options into a `Question`, and keeps the work that
is left. On a worker, `task.py` runs the search of `branching.py` and the check of `replaying.py`. `results.py` reports.
"""
