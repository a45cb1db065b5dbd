"""What applies when the user does not say. It imports nothing, so that `--help` can quote it and stay quick."""

DEFAULT_LIMIT = 100_000  # generations in which to look for a game's end
RUN_SECONDS = 10  # this and the next are for the command only
RUN_POPULATION = 10**7
IDENTIFY_WORK = 25  # in the units of work.py
LAB_PORT = 8642  # always the same, since a browser keeps autosaves by port
