"""Holds tjoin against a naive model on seeded random cases, and reports in TAP.

    TJOIN=build/tjoin python3 tests/reference [--cases N] [--seed FIRST]

    cases       draws a case from a seed: records, options, outputs
    inputs      spells records as CSV or NDJSON files
    event_time  the model of lateness
    modes       the model of each mode: add one here
    model       rows and the fate of each record, for any mode
    runs        runs tjoin on a case, in ways that must not change a byte
    outputs     reads what tjoin wrote and holds it against the model
    values      JSON and CSV text, with numbers kept as spelled
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

import cases
import model
import modes
import outputs
import runs

VARIANTS = 2
FAILURES_SHOWN = 3


def check_case(tjoin, mode, seed, directory):
    """Returns the lines that describe a disagreement, if there is one."""
    rng = random.Random(seed)
    case = cases.draw(rng, mode)
    variants = [runs.draw_variant(rng, case) for _ in range(VARIANTS)]
    runs.write_inputs(case, directory)
    first = None
    for variant in [runs.PLAIN, *variants]:
        script = runs.script(tjoin, case, variant)
        try:
            files = runs.run(script, directory)
            if first is None:
                outputs.check(case, model.join(case), files)
                first = files
            else:
                outputs.check_same(first, files)
        except (AssertionError, LookupError, ValueError) as error:
            return [f"seed {seed}: {type(error).__name__}: {error}", f"cd {directory}", script]
    return None


def check_mode(tjoin, mode, seeds):
    """Returns the first few failures, whose files are kept."""
    failures = []
    for seed in seeds:
        directory = Path(tempfile.mkdtemp(prefix=f"tjoin-{mode.name}-{seed}-"))
        if failure := check_case(tjoin, mode, seed, directory):
            failures.append("\n".join(failure))
        else:
            shutil.rmtree(directory)
        if len(failures) == FAILURES_SHOWN:
            break
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=300, help="cases for each mode")
    parser.add_argument("--seed", type=int, default=1, help="seed of the first case")
    arguments = parser.parse_args()
    tjoin = os.path.abspath(os.environ["TJOIN"])
    seeds = range(arguments.seed, arguments.seed + arguments.cases)

    agreed = True
    print(f"1..{len(modes.ALL)}")
    for number, mode in enumerate(modes.ALL, 1):
        failures = check_mode(tjoin, mode, seeds)
        verdict = "not ok" if failures else "ok"
        print(f"{verdict} {number} {mode.name} agrees with the model in {len(seeds)} cases")
        for line in "\n\n".join(failures).splitlines():
            print("#", line)
        agreed = agreed and not failures
    return 0 if agreed else 1


sys.exit(main())
