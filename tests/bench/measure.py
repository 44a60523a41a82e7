"""Runs a command, for its wall time and peak memory."""

import contextlib
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

NOWHERE = Path(os.devnull)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # peak RSS; Linux never reports less than this driver's own, about 20 MB


def run(command: list[str], output: Path, piped_input: Path | None = None) -> Cost:
    """Runs `command >output`, or `cat piped_input | command | cat >output`."""
    pipe = subprocess.PIPE
    with contextlib.ExitStack() as stack:
        sink = stack.enter_context(output.open("wb"))
        start = time.perf_counter()
        if piped_input:
            feed = stack.enter_context(subprocess.Popen(["cat", piped_input], stdout=pipe))
            drain = stack.enter_context(subprocess.Popen(["cat"], stdin=pipe, stdout=sink))
            process = subprocess.Popen(command, stdin=feed.stdout, stdout=drain.stdin)
        else:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sink)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - start
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)


def best(costs: list[Cost]) -> Cost:
    """The least time, and the greatest memory."""
    return Cost(min(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
