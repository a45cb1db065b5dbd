"""Running a job in another process that pauses part of the way through, so that a test need not race it."""

import subprocess
import sys
from contextlib import contextmanager

_PAUSED = "paused\n"
_ITEMS = 100


@contextmanager
def paused_job(*arguments):
    """Run the command until it has stored over 100 items. It goes on when `communicate` closes its input."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-P", __file__, *map(str, arguments)], text=True, **pipes) as process:
        try:
            assert process.stdout.readline() == _PAUSED, process.communicate()
            yield process
        finally:
            process.kill()


def _run_with_a_pause():
    from lifeplus.cli import main
    from lifeplus.jobs import job

    performed_in_order, stored = job.performed_in_order, 0

    def pausing(*arguments):
        nonlocal stored
        for series, numbers, found in performed_in_order(*arguments):
            yield series, numbers, found  # The job stores the batch before it asks for the next.
            stored += len(numbers)
            if stored - len(numbers) <= _ITEMS < stored:
                print(end=_PAUSED, flush=True)
                sys.stdin.read()

    job.performed_in_order = pausing
    main()


if __name__ == "__main__":
    _run_with_a_pause()
