"""The search for an orthogonal ship row by row, after David Eppstein's "Searching for Spaceships" (2002).

The rows of all of a ship's phases are merged into one sequence, in which each row is bound only by the rows shortly
before it. The search extends that sequence from empty space, and has found a ship when it returns to empty space. There
are finitely many ways for the latest rows to be, so the search ends although a ship may have any length.

Read `strips.py` for the sequence, `tables.py` for how rows follow each other, `exploring.py` for the depth-first search
and its lookahead, and `rounds.py` for the breadth-first search that guides it. `request.py` reads the user's options,
`job.py` hands the rounds to workers, and `ledger.py` keeps them in the database.
"""
