"""The table of results."""

from collections.abc import Callable

from contest import TJOIN, Outcome
from measure import Cost
from peers import DUCKDB, PEERS

PROGRAMS = [TJOIN, *(peer.name for peer in PEERS)]
HEADINGS = [
    "case",
    "rows",
    "output",
    *(f"{program} s" for program in PROGRAMS),
    "faster",
    "target",
    *(f"{program} MB" for program in PROGRAMS),
    "smaller",
    "target",
    "serial",
]
LEGEND = """\
rows: of LEFT.  faster: the faster peer's time over tjoin's.  !: a missed target.
smaller: DuckDB's peak memory over tjoin's.  A line with no target is of one run.
serial: the share of tjoin's CPU time that only its main thread can spend, measured with workers
taking every task. No number of cores is faster than one by more than its inverse."""
REUSED = "*: saved by an earlier run on the same data, and not measured in this one."


def ratio_cells(theirs: list[float], ours: float, target: float | None) -> list[str]:
    goal = f"{target:g}x" if target else ""
    if not theirs:
        return ["-", goal]
    ratio = min(theirs) / ours
    return [f"{ratio:.1f}x", f"!{goal}" if target and ratio < target else goal]


def cost_cells(outcome: Outcome, show: Callable[[Cost], str]) -> list[str]:
    results = map(outcome.results.get, PROGRAMS)
    return [f"{'*' * each.is_reused}{show(each.cost)}" if each else "-" for each in results]


def cells(outcome: Outcome) -> list[str]:
    case = outcome.case
    peers = {program: result.cost for program, result in outcome.results.items()}
    ours = peers.pop(TJOIN)
    duckdb_megabytes = [cost.megabytes for name, cost in peers.items() if name == DUCKDB.name]
    return [
        case.name,
        f"{outcome.left_rows:,}",
        case.sink.value,
        *cost_cells(outcome, lambda cost: f"{cost.seconds:.{4 if cost.seconds < 0.01 else 3}f}"),
        *ratio_cells([cost.seconds for cost in peers.values()], ours.seconds, case.target),
        *cost_cells(outcome, lambda cost: f"{cost.megabytes:.0f}"),
        *ratio_cells(duckdb_megabytes, ours.megabytes, case.memory_target),
        "" if outcome.serial_share is None else f"{outcome.serial_share:.0%}",
    ]


def print_table(setting: list[str], outcomes: list[Outcome]) -> None:
    print(", ".join(setting), LEGEND, sep="\n")
    if any(result.is_reused for outcome in outcomes for result in outcome.results.values()):
        print(REUSED)
    print()
    lines = [HEADINGS, *map(cells, outcomes)]
    widths = [max(map(len, column)) for column in zip(*lines)]
    for name, *rest in lines:
        print("  ".join([name.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip())
    print(flush=True)
