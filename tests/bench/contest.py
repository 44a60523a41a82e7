"""Runs one case in tjoin and in the peers: compares the rows, then takes the times."""

import shlex
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from cases import HEADLINE_CASES, ORDINARY_TARGET, Case, Sink
from data import Data
from harness import Bench, note
from measure import NOWHERE, WORKERS, Cost, Job, best, measure, serial_share
from peers import STDIN
from rows import Digest, digest
from saved import Result

TJOIN = "tjoin"
OUTPUT_NAMES = {Sink.FILE: "rows", Sink.ZSTD: "rows.csv.zst", Sink.FOLDER: "out"}
FAR_BEHIND = 1.4  # a peer that takes this many times the other's time is not run again


@dataclass(frozen=True)
class Outcome:
    case: Case
    left_rows: int
    results: dict[str, Result]  # by program
    serial_share: float | None


def data_for(bench: Bench, case: Case) -> Data:
    return replace(bench.data, scale=bench.data.scale * case.size)


def output_of(bench: Bench, case: Case) -> Path | None:
    """The file or folder that the programs are told to write, if any."""
    return bench.scratch / OUTPUT_NAMES[case.sink] if case.sink in OUTPUT_NAMES else None


def jobs_for(bench: Bench, case: Case) -> dict[str, Job]:
    data = data_for(bench, case)
    files = [data.file(name) for name in case.inputs]
    paths = [STDIN if case.piped else str(files[0]), *map(str, files[1:])]
    inputs = list(map(data.input, case.inputs, paths))
    output = output_of(bench, case)
    commands = {TJOIN: bench.tjoin_command(case, ["-" if p == STDIN else p for p in paths])}
    if output:
        commands[TJOIN] += ["-d" if case.sink is Sink.FOLDER else "-o", str(output)]
    for peer in bench.peers:
        commands[peer.name] = peer.command(case, inputs, str(output) if output else None)
    return {
        program: Job(command, NOWHERE, files[0] if case.piped else None, case.sink is Sink.PIPE)
        for program, command in commands.items()
    }


def shell_command(bench: Bench, case: Case) -> str:
    job = jobs_for(replace(bench, peers=[], scratch=bench.data.folder), case)[TJOIN]
    stages = [["cat", str(job.piped_input)]] if job.piped_input else []
    stages += [job.command, ["cat"]] if job.piped_output else [job.command]
    return f"{' | '.join(map(shlex.join, stages))} >{job.stdout}"


def remove(path: Path | None) -> None:
    if path and path.is_dir():
        shutil.rmtree(path)
    elif path:
        path.unlink(missing_ok=True)


def rows_of(bench: Bench, case: Case, job: Job) -> Digest:
    output = output_of(bench, case)
    if not output:
        output = bench.scratch / "rows"
        job = replace(job, stdout=output)
    measure(job)
    rows = digest(output, case.tidy)
    remove(output)
    return rows


def check_rows(bench: Bench, case: Case, digests: dict[str, Digest]) -> None:
    if len(set(digests.values())) > 1:
        found = "".join(f"\n  {program}: {each}" for program, each in digests.items())
        sys.exit(f"bench: {case.name}: the rows differ{found}")
    if not digests[TJOIN].rows and not bench.data.fixed_rows:
        sys.exit(f"bench: {case.name}: no rows to compare; raise --scale")
    note(f"{case.name}: {digests[TJOIN].rows:,} rows{' agree' if bench.peers else ''}")


def take_times(bench: Bench, case: Case, jobs: dict[str, Job]) -> dict[str, Cost]:
    """The programs take turns, so that a busy spell of the machine falls on all of them."""
    costs: dict[str, Cost] = {}
    for _ in range(bench.runs):
        for program, job in jobs.items():
            cost = measure(job)
            costs[program] = best([cost, costs.get(program, cost)])
            remove(output_of(bench, case))
        peers = {program: cost.seconds for program, cost in costs.items() if program != TJOIN}
        behind = {peer for peer in peers if peers[peer] > FAR_BEHIND * min(peers.values())}
        jobs = {program: job for program, job in jobs.items() if program not in behind}
    return costs


def take_serial_share(bench: Bench, case: Case, job: Job) -> float:
    share = serial_share(replace(job, command=[*job.command, "--threads", str(WORKERS + 1)]))
    remove(output_of(bench, case))
    return share


def contest(bench: Bench, case: Case) -> Outcome:
    jobs = jobs_for(bench, case)
    works = {
        peer.name: f"{peer.version} {jobs[peer.name]}".replace(str(bench.scratch), "")
        for peer in bench.peers
    }
    results = {
        peer: result
        for peer, work in works.items()
        if (result := bench.saved.find(work)) and (result.digest or not bench.check)
    }
    jobs = {program: job for program, job in jobs.items() if program not in results}
    digests = {program: result.digest for program, result in results.items() if result.digest}
    if bench.check:
        digests |= {program: rows_of(bench, case, job) for program, job in jobs.items()}
        check_rows(bench, case, digests)
    for program, cost in take_times(bench, case, jobs).items():
        results[program] = Result(cost, digests.get(program))
        if program in works:
            bench.saved.keep(works[program], results[program])
    share = take_serial_share(bench, case, jobs[TJOIN]) if bench.serial else None
    return Outcome(case, data_for(bench, case).rows(case.inputs[0]), results, share)


def contests(bench: Bench, case: Case) -> list[Outcome]:
    """A headline case is also timed to a file, with no target."""
    if bench.data.fixed_rows:
        return [contest(bench, replace(case, target=ORDINARY_TARGET, memory_target=None))]
    outcomes = [contest(bench, case)]
    if case in HEADLINE_CASES:
        to_file = replace(case, sink=Sink.FILE, target=None, memory_target=None)
        outcomes.append(contest(replace(bench, runs=1, check=False, serial=False), to_file))
    return outcomes
