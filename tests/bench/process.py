"""Times `tjoin process` on the example scripts, and on one that only passes records on.

The rows of left-join.lua are checked against those of `reconcile`. A missed target is marked with
"!", and is not an error.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from data import Data
from measure import NOWHERE, best, run
from rows import digest

TARGET = 1_000_000  # records a second
SCRIPTS = Path(__file__).resolve().parents[2] / "testdata" / "scripts"
PASS_ON = "function on_left(record) emit(record) end\n"
BY_ORDER = "-k order_id -t ts --max-delay 5s"
BY_SYMBOL = "-k symbol -t ts --max-delay 0"


@dataclass(frozen=True)
class Case:
    script: Path
    options: str
    inputs: list[str]
    twin: str = ""  # a mode that gives the same rows


def cases(scratch: Path) -> list[Case]:
    pass_on = scratch / "pass-on.lua"
    pass_on.write_text(PASS_ON)
    orders = ["orders.csv", "payments.csv"]
    readings = f"{BY_SYMBOL} --set value=bid"
    alerts = shlex.quote(f"alerts={scratch}/alerts.csv")
    return [
        Case(pass_on, BY_SYMBOL, ["quotes.csv"]),
        Case(SCRIPTS / "left-join.lua", BY_ORDER, orders, "reconcile --between 0,15m --join left"),
        Case(SCRIPTS / "top-n.lua", readings, ["quotes.csv"]),
        Case(SCRIPTS / "alert.lua", f"{readings} --side {alerts}", ["quotes.csv"]),
        Case(
            SCRIPTS / "current.lua",
            f"{BY_ORDER} --ttl 15m --left-set name=user_id --right-set plan=method",
            orders,
        ),
    ]


def time_case(tjoin: str, data: Data, case: Case, runs: int, scratch: Path) -> str:
    rest = ["-q", *shlex.split(case.options), *(str(data.file(name)) for name in case.inputs)]
    command = [tjoin, "process", "--script", str(case.script), *rest]
    output, stats = scratch / "rows", scratch / "stats.json"
    run([*command, "--stats", str(stats)], output)
    rows = digest(output)
    if not rows.rows:
        sys.exit(f"bench: {case.script.name}: no rows; raise --scale")
    if case.twin:
        run([tjoin, *shlex.split(case.twin), *rest], output)
        if digest(output) != rows:
            sys.exit(f"bench: {case.script.name}: the rows are not those of {case.twin}")
    records = sum(counts["read"] for counts in json.loads(stats.read_text())["inputs"].values())
    cost = best([run(command, NOWHERE) for _ in range(runs)])
    rate = records / cost.seconds
    return (
        f"{case.script.name:14}{records:12,} records {cost.seconds:7.3f} s {cost.megabytes:5.0f} MB"
        f"{rate:12,.0f} a second, target {'!' if rate < TARGET else ''}{TARGET:,}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--tjoin", required=True, metavar="PROGRAM", help="the tjoin to time")
    add("--generate", required=True, metavar="PROGRAM", help="generate.c, compiled")
    add("--dir", type=Path, default=os.environ.get("BENCH_DIR") or "bench-data", help="of the data")
    add("--scale", type=float, default=1, help="multiplies the number of rows (default: 1)")
    add("--runs", type=int, default=3, help="the best of this many counts (default: 3)")
    options = parser.parse_args()
    if options.runs < 1 or options.scale <= 0:
        parser.error("--runs and --scale must be above 0")
    tjoin = os.path.abspath(options.tjoin)
    data = Data(os.path.abspath(options.generate), options.dir, options.scale, seed=1)
    data.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data.folder) as scratch:
        for case in cases(Path(scratch)):
            print(time_case(tjoin, data, case, options.runs, Path(scratch)), flush=True)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
