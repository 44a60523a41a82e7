"""Runs a command, for its wall time and peak memory, or for its serial share."""

import contextlib
import os
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

NOWHERE = Path(os.devnull)
WORKERS = 3  # that take the tasks while the serial share is measured


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # peak RSS; Linux never reports less than this driver's own, about 25 MB


@dataclass(frozen=True)
class Job:
    """`[cat piped_input |] command [| cat] >stdout`"""

    command: list[str]
    stdout: Path = NOWHERE
    piped_input: Path | None = None
    piped_output: bool = False


@contextlib.contextmanager
def started(job: Job) -> Iterator[subprocess.Popen[bytes]]:
    pipe = subprocess.PIPE
    with contextlib.ExitStack() as stack:
        source, sink = None, stack.enter_context(job.stdout.open("wb"))
        if job.piped_input:
            feed = subprocess.Popen(["cat", job.piped_input], stdout=pipe)
            source = stack.enter_context(feed).stdout
        if job.piped_output:
            sink = stack.enter_context(subprocess.Popen(["cat"], stdin=pipe, stdout=sink)).stdin
        process = subprocess.Popen(job.command, stdin=source or subprocess.DEVNULL, stdout=sink)
        yield stack.enter_context(process)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, job.command)


def reap(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    """Its CPU seconds and its peak megabytes."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def measure(job: Job) -> Cost:
    start = time.perf_counter()
    with started(job) as process:
        _, megabytes = reap(process)
        return Cost(time.perf_counter() - start, megabytes)


def run(command: list[str], stdout: Path) -> Cost:
    return measure(Job(command, stdout))


def best(costs: list[Cost]) -> Cost:
    """The least time, and the greatest memory."""
    return Cost(min(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def serial_share(job: Job) -> float:
    """The share of the CPU time that only the main thread can spend. `job` has WORKERS workers.

    The main thread takes tasks when the workers are busy, which hides its own work on few cores.
    So all threads are put on one core, where the main thread runs only if no worker can.
    """
    cores = os.sched_getaffinity(0)
    with started(job) as process:
        threads = Path(f"/proc/{process.pid}/task")
        ended = os.WEXITED | os.WNOWAIT
        while not os.waitid(os.P_PID, process.pid, ended | os.WNOHANG):
            # Sooner than this, the workers would inherit the policy.
            if len(running := os.listdir(threads)) > WORKERS:
                for thread in running:
                    with contextlib.suppress(ProcessLookupError):
                        os.sched_setaffinity(int(thread), {max(cores)})
                os.sched_setscheduler(process.pid, os.SCHED_IDLE, os.sched_param(0))
                break
            time.sleep(0.0002)
        os.waitid(os.P_PID, process.pid, ended)
        main_nanoseconds = int((threads / str(process.pid) / "schedstat").read_text().split()[0])
        seconds, _ = reap(process)
    return min(main_nanoseconds / 1e9 / seconds, 1)
