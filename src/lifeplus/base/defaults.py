"""Default values of options. This module imports nothing, so that `--help` can quote them and still start quickly."""

DEFAULT_LIMIT = 100_000  # generations in which to look for a game's end
RUN_SECONDS = 10  # this limit and RUN_POPULATION apply only to the command
RUN_POPULATION = 10**7
IDENTIFY_WORK = 25  # in the units of work.py
LOGIC_TICKS = 16  # how many ticks the command runs a logic machine that has registers
LAB_PORT = 8642  # always the same, since a browser keeps autosaves by port
MOST_SOUPS = 10**15  # in one census, or for one rule of a survey
SYNTHESIS_GENERATIONS = 100  # how long `find synthesis` waits for the third ship, and then for the target
CATALYST_GENERATIONS = 64  # the last generation at which `find catalyst` lets a catalyst be first touched
CATALYST_RECOVERY = 20  # generations from a catalyst's first contact until it must be whole again
