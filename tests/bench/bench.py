"""Times tjoin beside DuckDB and Polars, after checking that they write the same rows.

DuckDB is `duckdb` on PATH; Polars is imported by $PYTHON or python3. Every program writes to its
standard output, which is /dev/null or a file. A missed target is marked, and is not an error.
"""

import argparse
import contextlib
import filecmp
import fnmatch
import functools
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from cases import (
    CASES,
    FLAT_CASES,
    FLAT_RECORDS,
    MEMORY_GROWTH_TARGET,
    ONE_KEY_INPUTS,
    ONE_KEY_JOINS,
    ONE_KEY_OPTIONS,
    ONE_KEY_TARGET,
    PLAIN,
    SPILL_MEMORY_TARGET,
    SPILL_SORT,
    SPILL_STATE,
    SPILL_TIME_TARGET,
    START_UP_TARGET,
    STATE,
    STATE_BUDGET,
    STATE_ITEMS,
    STATE_UNTIL,
    Case,
)
from data import FULL_ROWS, Data, rows_for, table_of
from measure import NOWHERE, Cost, best, run
from peers import DUCKDB, PEERS, STDIN, Peer
from rows import digest

TJOIN = "tjoin"
PROGRAMS = [TJOIN, *(peer.name for peer in PEERS)]
HEADINGS = [
    "case",
    "output",
    *(f"{program} s" for program in PROGRAMS),
    "faster",
    "target",
    *(f"{program} MB" for program in PROGRAMS),
    "smaller",
    "target",
]
LEGEND = """\
faster: the faster peer's time over tjoin's.  smaller: DuckDB's peak memory over tjoin's.
!: a missed target."""
START_UP_RUNS = 200
LEAST_BUDGET = 1 << 20  # that tjoin accepts


@dataclass(frozen=True)
class Bench:
    tjoin: str
    data: Data
    peers: list[Peer]
    scratch: Path
    runs: int
    check: bool

    def tjoin_command(self, case: Case, paths: list[str]) -> list[str]:
        command = [self.tjoin, *shlex.split(f"{case.join.tjoin} {case.options}"), "-q", *paths[:2]]
        if case.join.then:
            command += ["then", *shlex.split(f"{case.join.then} {case.options}"), paths[2]]
        return command


def note(text: str) -> None:
    print(f"bench: {text}", file=sys.stderr)


def commands_for(bench: Bench, case: Case) -> dict[str, list[str]]:
    paths = [str(bench.data.file(name)) for name in case.inputs]
    if case.piped:
        paths[0] = STDIN
    inputs = list(map(bench.data.input, case.inputs, paths))
    commands = {TJOIN: bench.tjoin_command(case, ["-" if p == STDIN else p for p in paths])}
    return commands | {peer.name: peer.command(case.join, inputs) for peer in bench.peers}


def check_rows(
    case: Case, commands: dict[str, list[str]], output: Path, piped_input: Path | None
) -> None:
    digests = {}
    for program, command in commands.items():
        run(command, output, piped_input)
        digests[program] = digest(output)
    if len(set(digests.values())) > 1:
        found = "".join(f"\n  {program}: {each}" for program, each in digests.items())
        sys.exit(f"bench: {case.name}: the rows differ{found}")
    if not digests[TJOIN].rows:
        sys.exit(f"bench: {case.name}: no rows to compare; raise --scale")
    note(f"{case.name}: {digests[TJOIN].rows:,} rows agree")


def ratio_cells(theirs: list[float], ours: float, target: float | None) -> list[str]:
    goal = f"{target:g}x" if target else ""
    if not theirs:
        return ["-", goal]
    ratio = min(theirs) / ours
    return [f"{ratio:.1f}x", f"!{goal}" if target and ratio < target else goal]


def cost_cells(case: Case, costs: dict[str, Cost], judged: bool) -> list[str]:
    ours = costs[TJOIN]
    peer_seconds = [cost.seconds for name, cost in costs.items() if name != TJOIN]
    duckdb_megabytes = [cost.megabytes for name, cost in costs.items() if name == DUCKDB.name]
    return [
        *(f"{costs[name].seconds:.3f}" if name in costs else "-" for name in PROGRAMS),
        *ratio_cells(peer_seconds, ours.seconds, case.target if judged else None),
        *(f"{costs[name].megabytes:.0f}" if name in costs else "-" for name in PROGRAMS),
        *ratio_cells(duckdb_megabytes, ours.megabytes, case.memory_target if judged else None),
    ]


def time_case(bench: Bench, case: Case) -> list[list[str]]:
    """The case's two lines of the table."""
    note(case.name)
    commands = commands_for(bench, case)
    piped_input = bench.data.file(case.inputs[0]) if case.piped else None
    file = bench.scratch / "rows"
    if bench.check:
        check_rows(case, commands, file, piped_input)
    lines = []
    for label, output in (("null", NOWHERE), ("file", file)):
        # The programs take turns, so that a busy spell of the machine falls on all of them.
        samples: dict[str, list[Cost]] = {program: [] for program in commands}
        for _ in range(bench.runs):
            for program, command in commands.items():
                file.unlink(missing_ok=True)
                samples[program].append(run(command, output, piped_input))
        costs = {program: best(each) for program, each in samples.items()}
        lines.append([case.name, label, *cost_cells(case, costs, judged=output == NOWHERE)])
    return lines


def at_most(ratio: float, target: float) -> str:
    return f"{ratio:.2f}x, target {'!' if ratio > target else ''}{target:g}x at most"


def peak_through_fifos(bench: Bench, case: Case, rows: int) -> float:
    with contextlib.ExitStack() as stack:
        fifos = [
            stack.enter_context(bench.data.fifo(name, rows, bench.scratch)) for name in case.inputs
        ]
        return run(bench.tjoin_command(case, fifos), NOWHERE).megabytes


def growth(bench: Bench, case: Case, most_rows: int) -> str:
    short, long = (peak_through_fifos(bench, case, rows) for rows in (most_rows // 10, most_rows))
    verdict = at_most(long / short, MEMORY_GROWTH_TARGET)
    return f"{short:.0f} MB through FIFOs, {long:.0f} MB at ten times the length: {verdict}"


def memory_growth(bench: Bench) -> str:
    return growth(bench, PLAIN, 10 * bench.data.rows(PLAIN.inputs[0]))


def flat(case: Case, bench: Bench) -> str:
    return growth(bench, case, rows_for(FLAT_RECORDS * bench.data.scale, case.inputs))


def spill(case: Case, bench: Bench) -> str:
    """The budget is a tenth of the input if that is sorted, and else of its usual memory."""
    paths = [str(bench.data.file(name)) for name in case.inputs]
    roomy = bench.tjoin_command(case, paths)
    expected, actual = bench.scratch / "rows", bench.scratch / "spilled"
    peak = run(roomy, expected).megabytes * 1e6
    size = sum(map(os.path.getsize, paths)) if case is SPILL_SORT else peak
    budget = max(round(size / 10), LEAST_BUDGET)
    tight = [*roomy, "--memory", str(budget), "--temp-dir", str(bench.scratch)]
    run(tight, actual)
    if not filecmp.cmp(expected, actual, shallow=False):
        sys.exit(f"bench: {case.name}: --memory changes the output")
    expected.unlink()
    actual.unlink()
    rounds = [[run(each, NOWHERE) for each in (roomy, tight)] for _ in range(bench.runs)]
    held, spilled = (best(list(costs)) for costs in zip(*rounds))
    return (
        f"{spilled.megabytes:.0f} MB on a budget of {budget / 1e6:.0f} MB: "
        f"{at_most(spilled.megabytes * 1e6 / budget, SPILL_MEMORY_TARGET)}; "
        f"{spilled.seconds:.3f} s, {held.seconds:.3f} s in memory: "
        f"{at_most(spilled.seconds / held.seconds, SPILL_TIME_TARGET)}"
    )


def header_only(bench: Bench, name: str) -> Path:
    path = bench.scratch / f"no.{name}"
    path.write_text(bench.data.lines(name, 0)[0] + "\n")
    return path


def run_with_state(bench: Bench, orders: Path, options: list[str], **expected: int) -> Cost:
    """One run of the series, which must end with these counts of orders."""
    stats = bench.scratch / "stats.json"
    payments = header_only(bench, STATE.inputs[1])
    command = bench.tjoin_command(STATE, [str(orders), str(payments)])
    command += [*options, "--state", str(bench.scratch / "open.state"), "--stats", str(stats)]
    command += ["--memory", str(STATE_BUDGET), "--temp-dir", str(bench.scratch)]
    cost = run(command, NOWHERE)
    counts = json.loads(stats.read_text())["inputs"]["left"]
    if not expected.items() <= counts.items():
        sys.exit(f"bench: {STATE.name}: expected {expected}, not {counts}")
    return cost


def state(bench: Bench) -> str:
    """No run only saves or only loads, so each time includes the work beside it."""
    name = STATE.inputs[0]
    data = replace(bench.data, scale=bench.data.scale * STATE_ITEMS / FULL_ROWS[table_of(name)])
    orders, items = data.file(name), data.rows(name)
    no_orders = header_only(bench, name)
    rounds = []
    for _ in range(bench.runs):
        (bench.scratch / "open.state").unlink(missing_ok=True)
        saving = run_with_state(bench, orders, ["--until", STATE_UNTIL], pending=items)
        loading = run_with_state(bench, no_orders, ["--drain"], carried=items, unmatched=items)
        rounds.append((saving, loading))
    saved, loaded = (best(list(costs)) for costs in zip(*rounds))
    peak = max(saved.megabytes, loaded.megabytes)
    return (
        f"{items:,} open items read and saved in {saved.seconds:.3f} s, "
        f"loaded and drained in {loaded.seconds:.3f} s; "
        f"{peak:.0f} MB on a budget of {STATE_BUDGET / 1e6:.0f} MB: "
        f"{at_most(peak * 1e6 / STATE_BUDGET, SPILL_MEMORY_TARGET)}"
    )


def ten_sorted_rows(bench: Bench, name: str, key: str) -> tuple[str, str]:
    """A file that join(1) accepts, and the number of its key field."""
    header, *lines = bench.data.lines(name, 10)
    field = header.split(",").index(key)
    lines.sort(key=lambda line: line.split(",")[field])
    path = bench.scratch / f"ten.{name}"
    path.write_text("\n".join([header, *lines, ""]))
    return str(path), str(field + 1)


def start_up(bench: Bench) -> str:
    left, left_key = ten_sorted_rows(bench, PLAIN.inputs[0], "order_id")
    right, right_key = ten_sorted_rows(bench, PLAIN.inputs[1], "order_id")
    join = shutil.which("join") or "join"  # so that no search of PATH is timed
    commands = [
        # In order of key, the rows are in no order of time.
        [bench.tjoin, *shlex.split(PLAIN.join.tjoin), left, right],
        [join, "--header", "-t,", "-1", left_key, "-2", right_key, left, right],
    ]
    rounds = [[run(each, NOWHERE).seconds for each in commands] for _ in range(START_UP_RUNS)]
    ours, theirs = (1000 * statistics.median(times) for times in zip(*rounds))
    verdict = at_most(ours / theirs, START_UP_TARGET)
    return f"{ours:.2f} ms on ten rows, join(1) {theirs:.2f} ms: {verdict}"


def time_one_key(join: str, bench: Bench, share: float) -> tuple[int, float]:
    """The records on each side, and the least time that joining them takes."""
    data = replace(bench.data, scale=bench.data.scale * share)
    records = data.rows(ONE_KEY_INPUTS[0])
    paths = [str(data.file(name)) for name in ONE_KEY_INPUTS]
    command = [bench.tjoin, *shlex.split(f"{join} {ONE_KEY_OPTIONS}"), "-q", *paths]
    output = bench.scratch / "rows"
    run(command, output)
    if (rows := digest(output).rows) != records:
        sys.exit(f"bench: {join}: {rows:,} rows, not {records:,}")
    return records, best([run(command, NOWHERE) for _ in range(bench.runs)]).seconds


def one_key(join: str, bench: Bench) -> str:
    (few, short), (many, long) = (time_one_key(join, bench, share) for share in (0.25, 1))
    verdict = at_most((long / many) / (short / few), ONE_KEY_TARGET)
    return f"{short:.3f} s for {few:,} a side, {long:.3f} s for {many:,}; per record {verdict}"


# The cases that have no peer among PEERS; each gives a line under the table.
SOLO_CASES = {
    "memory": memory_growth,
    "start-up": start_up,
    STATE.name: state,
    **{name: functools.partial(one_key, join) for name, join in ONE_KEY_JOINS.items()},
    **{case.name: functools.partial(spill, case) for case in (SPILL_SORT, SPILL_STATE)},
    **{case.name: functools.partial(flat, case) for case in FLAT_CASES},
}


def print_table(lines: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*lines)]
    for name, *cells in lines:
        print("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip())


def parse_options() -> argparse.Namespace:
    names = [*(case.name for case in CASES), *SOLO_CASES]
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Cases: {', '.join(names)}.")
    add = parser.add_argument
    add("patterns", nargs="*", metavar="CASE", help="a name or a glob (default: all but flat-*)")
    add("--tjoin", required=True, metavar="PROGRAM", help="the tjoin to time")
    add("--generate", required=True, metavar="PROGRAM", help="generate.c, compiled")
    add(
        "--dir",
        type=Path,
        default=os.environ.get("BENCH_DIR") or "bench-data",
        help="keeps the data, 8 GB; empty it when the generator changes"
        " (default: $BENCH_DIR, else bench-data)",
    )
    add("--scale", type=float, default=1, help="multiplies the number of rows (default: 1)")
    add("--seed", type=int, default=1, help="of the data (default: 1)")
    add("--runs", type=int, default=3, help="the best of this many counts (default: 3)")
    add("--no-check", action="store_true", help="do not compare the rows")
    add("--no-peers", action="store_true", help="time tjoin alone")
    options = parser.parse_intermixed_args()
    if options.runs < 1 or options.scale <= 0:
        parser.error("--runs and --scale must be above 0")
    options.names = set() if options.patterns else set(names) - {c.name for c in FLAT_CASES}
    for pattern in options.patterns:
        matches = fnmatch.filter(names, pattern)
        if not matches:
            parser.error(f"{pattern}: no such case; there are {', '.join(names)}")
        options.names.update(matches)
    return options


def installed_peers() -> dict[str, Peer]:
    """By name and version."""
    found = {}
    for peer in PEERS:
        if version := peer.version():
            found[f"{peer.name} {version}"] = peer
        else:
            note(f"{peer.name} is not installed, and is skipped")
    return found


def main() -> None:
    options = parse_options()
    peers = {} if options.no_peers else installed_peers()
    check = bool(peers) and not options.no_check
    data = Data(os.path.abspath(options.generate), options.dir, options.scale, options.seed)
    data.folder.mkdir(parents=True, exist_ok=True)
    tjoin = os.path.abspath(options.tjoin)
    with tempfile.TemporaryDirectory(dir=data.folder) as scratch:
        bench = Bench(tjoin, data, list(peers.values()), Path(scratch), options.runs, check)
        cases = [case for case in CASES if case.name in options.names]
        lines = [line for case in cases for line in time_case(bench, case)]
        if lines:
            setting = [
                f"{len(os.sched_getaffinity(0))} cores",
                f"scale {options.scale:g}",
                f"best of {options.runs}",
                *peers,
                "rows agree" if check else "rows not checked",
            ]
            print(", ".join(setting), LEGEND, sep="\n", end="\n\n")
            print_table([HEADINGS, *lines])
            print(flush=True)
        for name, measure in SOLO_CASES.items():
            if name in options.names:
                print(f"{name}: {measure(bench)}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
