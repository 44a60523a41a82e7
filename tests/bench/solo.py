"""The cases that have neither DuckDB nor Polars for a peer. Each gives a line under the table."""

import contextlib
import filecmp
import functools
import json
import os
import shlex
import shutil
import statistics
import sys
from dataclasses import replace
from pathlib import Path

from cases import (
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
from data import FULL_ROWS, rows_for, table_of
from harness import Bench
from measure import NOWHERE, Cost, best, run
from rows import digest

START_UP_RUNS = 200
LEAST_BUDGET = 1 << 20  # that tjoin accepts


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


SOLO_CASES = {
    "memory": memory_growth,
    "start-up": start_up,
    STATE.name: state,
    **{name: functools.partial(one_key, join) for name, join in ONE_KEY_JOINS.items()},
    **{case.name: functools.partial(spill, case) for case in (SPILL_SORT, SPILL_STATE)},
    **{case.name: functools.partial(flat, case) for case in FLAT_CASES},
}
