"""Times tjoin beside DuckDB and Polars, after checking that they write the same rows.

DuckDB is `duckdb` on PATH; Polars is imported by $PYTHON or python3. A missed target is marked, and
is not an error. `--rows 10` times the cases on ten rows, `--scale 10 --discard` at ten times their
size.
"""

import argparse
import contextlib
import fnmatch
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cases import CASES, FLAT_CASES
from contest import Outcome, contests, shell_command
from data import Data
from harness import Bench, note
from peers import PEERS, Peer
from saved import Saved
from solo import SOLO_CASES
from table import print_table

TABLE_NAMES = [case.name for case in CASES]
NAMES = [*TABLE_NAMES, *SOLO_CASES]


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Cases: {', '.join(NAMES)}.")
    add = parser.add_argument
    add("patterns", nargs="*", metavar="CASE", help="a name or a glob (default: all but flat-*)")
    add("--skip", action="append", default=[], choices=NAMES, metavar="CASE", help="leave it out")
    add("--tjoin", required=True, metavar="PROGRAM", help="the tjoin to time")
    add("--generate", required=True, metavar="PROGRAM", help="generate.c, compiled")
    add(
        "--dir",
        type=Path,
        default=os.environ.get("BENCH_DIR") or "bench-data",
        help="keeps the data, 9 GB; empty it when the generator changes"
        " (default: $BENCH_DIR, else bench-data)",
    )
    add("--discard", action="store_true", help="keep a case's data only while it runs")
    size = parser.add_mutually_exclusive_group().add_argument
    size("--scale", type=float, default=1, help="multiplies the number of rows (default: 1)")
    size("--rows", type=int, help="of LEFT, in every case of the table; the others are left out")
    add("--seed", type=int, default=1, help="of the data (default: 1)")
    add("--runs", type=int, default=3, help="the best of this many counts (default: 3)")
    add("--no-check", action="store_true", help="do not compare the rows")
    add("--no-peers", action="store_true", help="time tjoin alone")
    add("--no-serial", action="store_true", help="skip the serial share, slow on a busy machine")
    add(
        "--reuse-peers",
        action="store_true",
        help="take the peers' times and rows from an earlier run on the same data, if any",
    )
    add("--print-command", action="store_true", help="make the data and print tjoin's command")
    return parser


def parse_options() -> argparse.Namespace:
    parser = make_parser()
    options = parser.parse_intermixed_args()
    if options.runs < 1 or options.scale <= 0 or (options.rows is not None and options.rows < 1):
        parser.error("--runs, --rows and --scale must be above 0")
    names = TABLE_NAMES if options.rows or options.print_command else NAMES
    options.names = set() if options.patterns else set(names) - {c.name for c in FLAT_CASES}
    for pattern in options.patterns:
        matches = fnmatch.filter(names, pattern)
        if not matches:
            parser.error(f"{pattern}: no such case; there are {', '.join(names)}")
        options.names.update(matches)
    options.names -= set(options.skip)
    return options


def installed_peers() -> list[Peer]:
    found = []
    for peer in PEERS:
        if version := peer.find_version():
            found.append(replace(peer, version=version))
        else:
            note(f"{peer.name} is not installed, and is skipped")
    return found


@contextlib.contextmanager
def for_one_case(bench: Bench, discard: bool) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(dir=bench.data.folder) as scratch:
        data = replace(bench.data, folder=Path(scratch)) if discard else bench.data
        yield replace(bench, data=data, scratch=Path(scratch))


def setting_of(bench: Bench) -> list[str]:
    return [
        f"{len(os.sched_getaffinity(0))} cores",
        f"best of {bench.runs}",
        *(f"{peer.name} {peer.version}" for peer in bench.peers),
        "rows agree" if bench.check and bench.peers else "rows not compared",
    ]


def main() -> None:
    options = parse_options()
    folder = options.dir.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    generate = os.path.abspath(options.generate)
    bench = Bench(
        tjoin=os.path.abspath(options.tjoin),
        data=Data(generate, folder, options.scale, options.seed, options.rows),
        peers=[] if options.no_peers or options.print_command else installed_peers(),
        saved=Saved(folder / "peers", options.reuse_peers),
        scratch=folder,
        runs=options.runs,
        check=not options.no_check,
        serial=not options.no_serial,
    )
    outcomes: list[Outcome] = []
    try:
        for case in (case for case in CASES if case.name in options.names):
            if options.print_command:
                print(shell_command(bench, case))
                continue
            with for_one_case(bench, options.discard) as one:
                outcomes += contests(one, case)
    finally:  # a case that fails does not lose those before it
        if outcomes:
            print_table(setting_of(bench), outcomes)
    for name in (name for name in SOLO_CASES if name in options.names):
        with for_one_case(bench, options.discard) as one:
            print(f"{name}: {SOLO_CASES[name](one)}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")
