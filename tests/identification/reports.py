from functools import cache

import lifeplus as lp


@cache
def report_on(name):
    """Identify a named pattern once for all tests. The report keeps its roles too, once they are found."""
    return lp.identify(lp.load(name))
