"""Holds tjoin against a naive model on seeded random cases, and reports in TAP.

    TJOIN=build/tjoin python3 tests/reference [--cases N] [--seed FIRST] [--suite NAME]

    cases       draws a case from a seed: records, options, outputs
    large       draws cases big enough to compact stores and to index a hot key
    conditions  the expressions that cases use, and their meaning
    inputs      spells records as CSV or NDJSON files
    event_time  the model of lateness
    modes       the model of each mode: add one here
    model       rows and the fate of each record, for any mode and chain
    runs        runs tjoin on a case, in ways that must not change a byte
    outputs     reads what tjoin wrote and holds it against the model
    series      cuts a case into runs with --state, which must add up to one long run
    values      JSON and CSV text, with numbers kept as spelled
"""

import argparse
import contextlib
import itertools
import os
import random
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cases
import large
import model
import modes
import outputs
import runs
import series

VARIANTS = 2
FAILURES_SHOWN = 3
MODES = {mode.__name__.lower(): mode for mode in modes.ALL}
SUITES = [*MODES, "then", "series", "large"]


def draw_case(rng, suite, seed):
    if suite == "large":
        return large.draw(rng, seed)
    if suite == "series":
        return series.draw(rng)
    return cases.draw_chain(rng) if suite == "then" else cases.draw(rng, [MODES[suite]])


def draw_suitable(rng, suite, seed):
    while True:
        with contextlib.suppress(model.Unsuitable):
            case = draw_case(rng, suite, seed)
            return case, model.join(case)


def check_case(tjoin, suite, seed):
    """Describes a disagreement, if there is one, and then keeps the files."""
    rng = random.Random(f"{suite} {seed}")
    case, outcomes = draw_suitable(rng, suite, seed)
    directory = Path(tempfile.mkdtemp(prefix=f"tjoin-{suite}-{seed}-"))
    runner = runs.Runner(tjoin, directory)
    try:
        files = runner.run(case, runs.plain_variant(case))
        outputs.check(case, outcomes, files)
        if suite == "series":
            series.check(rng, runner, case, files)
        else:
            for _ in range(VARIANTS):
                outputs.check_same(files, runner.run(case, runs.draw_variant(rng, case)))
    except (AssertionError, LookupError, ValueError) as error:
        return "\n".join([f"seed {seed}: {type(error).__name__}: {error}", *runner.scripts])
    shutil.rmtree(directory)
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=120, help="cases for each mode")
    parser.add_argument("--seed", type=int, default=1, help="seed of the first case")
    parser.add_argument("--suite", choices=SUITES, help="run only this one")
    arguments = parser.parse_args()
    tjoin = os.path.abspath(os.environ["TJOIN"])
    suites = [arguments.suite] if arguments.suite else SUITES

    agreed = True
    print(f"1..{len(suites)}")
    for number, suite in enumerate(suites, 1):
        count = len(large.SCENARIOS) if suite == "large" else arguments.cases
        seeds = range(arguments.seed, arguments.seed + count)
        with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            results = pool.map(partial(check_case, tjoin, suite), seeds)
            failures = list(itertools.islice(filter(None, results), FAILURES_SHOWN))
            pool.shutdown(cancel_futures=True)
        verdict = "not ok" if failures else "ok"
        print(f"{verdict} {number} {suite}: {count} cases agree with the model", flush=True)
        for line in "\n\n".join(failures).splitlines():
            print("#", line)
        agreed = agreed and not failures
    return 0 if agreed else 1


sys.exit(main())
