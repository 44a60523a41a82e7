"""Running tjoin. A run is a shell script, so that a failure can print exactly what to type."""

import contextlib
import gzip
import os
import shlex
import signal
import subprocess
from dataclasses import dataclass

from modes import option, spell_duration

PATIENCE = 120  # seconds until a run counts as hung
READ_SIZES = [1, 2, 3, 7, 63, 64, 65, 200, 1000, 65536]


@dataclass
class Variant:
    """What must not change the output."""

    threads: int
    environment: dict
    routes: list  # for each input: "file", "stdin", "fifo" or "null"
    suffixes: list  # for each input: "" or ".gz"


def plain_variant(case):
    return Variant(1, {}, ["file"] * len(case.inputs), [""] * len(case.inputs))


def draw_variant(rng, case):
    is_large = any(len(source.text) > 10**6 for source in case.inputs)
    environment = {
        "TJOIN_SIMD": rng.choice(["portable", "avx2", "avx512"]),
        "TJOIN_READ_SIZE": rng.choice([5000, 65536] if is_large else READ_SIZES),
        "TZ": rng.choice(["UTC", "Asia/Kathmandu"]),
    }
    routes = rng.sample(["file", "file", "fifo", "fifo", "stdin"], len(case.inputs))
    suffixes = [rng.choice(["", "", ".gz"]) for _ in case.inputs]
    return Variant(rng.choice([1, 2, 3, 8]), environment, routes, suffixes)


def write_inputs(case, variant, directory):
    for source, suffix in zip(case.inputs, variant.suffixes):
        data = source.text.encode()
        (directory / (source.file + suffix)).write_bytes(gzip.compress(data, 1) if suffix else data)


def sided(name, left, right):
    if left == right:
        return option(name, left or None)
    return option(f"left-{name}", left or None) + option(f"right-{name}", right or None)


def settings_of(source):
    is_default = source.name.rstrip("0123456789") in ("left", "right")
    return {
        "key": ",".join(source.key_fields),
        "time": source.is_timed and source.time_field,
        "max-delay": source.max_delay is not None and spell_duration(source.max_delay),
        "where": source.where,
        "unique": ",".join(source.unique),
        "name": not is_default and source.name,
    }


def input_arguments(stage):
    if stage.left:
        left = settings_of(stage.left)
    else:
        key = (f"{stage.keyed_by.name}.{field}" for field in stage.keyed_by.key_fields)
        left = {"key": ",".join(key), "where": stage.where}
    words = [] if stage.right.key_fields else ["--no-key"]
    for name, value in settings_of(stage.right).items():
        words += sided(name, left.get(name), value)
    return words


def side_output_arguments(case, stage):
    if case.leftovers == "directory":
        return []
    name = stage.right.name
    words = ["--rejects", f"out/{name}.rejects.ndjson"]
    if stage.mode.name == "reconcile":
        words += ["--mismatched", f"out/{name}.mismatched"]
    for fate in ("unmatched", "late"):
        if case.leftovers == "padded":
            words += [f"--{fate}", f"out/{name}.{fate}"]
            continue
        left, right = (s and f"out/{s.name}.{fate}.{s.format}" for s in (stage.left, stage.right))
        words += sided(fate, left, right)
    return words


def output_arguments(case):
    words = option("output-format", case.output_format)
    if case.select:
        columns = (f"{s.name}.{field} as {s.name}_{field}" for s, field in case.select)
        words += ["--select", ", ".join(columns)]
    if case.leftovers == "directory":
        return words + ["-d", "out"]
    return words + ["--stats", "out/stats.json"]


def script(tjoin, case, variant, more):
    lines, feed, operands = [], "", {}
    for source, route, suffix in zip(case.inputs, variant.routes, variant.suffixes):
        file, fifo = source.file + suffix, f"{source.name}.fifo"
        operands[source] = {"file": file, "fifo": fifo, "stdin": "-", "null": "/dev/null"}[route]
        if route == "fifo":
            lines.append(f"[ -p {fifo} ] || mkfifo {fifo}; cat {file} >{fifo} &")
        elif route == "stdin":
            feed = f"cat {file} | "
    words = [f"{name}={value}" for name, value in variant.environment.items()]
    for stage in case.stages:
        words += [tjoin if stage.left else "then", stage.mode.name, *stage.mode.arguments()]
        words += ["--join", stage.join, *option("on", stage.on), *input_arguments(stage)]
        words += side_output_arguments(case, stage) + [operands[each] for each in stage.inputs]
    words += [*output_arguments(case), *more, "--threads", str(variant.threads)]
    return "\n".join([*lines, f"{feed}{shlex.join(words)} >out/stdout"])


def run(commands, directory):
    """Returns the contents of the outputs, by name."""
    out = directory / "out"
    out.mkdir()
    with open(directory / "stderr", "wb") as stderr:
        shell = subprocess.Popen(
            commands, shell=True, cwd=directory, stderr=stderr, start_new_session=True
        )
    try:
        status = shell.wait(PATIENCE)
    except subprocess.TimeoutExpired:
        status = "hung"
    finally:
        # After a failure, a writer may still be waiting for its FIFO to be opened.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    assert status == 0, f"status {status}\n{(directory / 'stderr').read_text(errors='replace')}"
    return {path.name: path.read_bytes().decode() for path in out.iterdir()}


class Runner:
    """Gives each run a directory of its own under one, and remembers what to type."""

    def __init__(self, tjoin, directory):
        self.tjoin, self.directory, self.scripts = tjoin, directory, []

    def run(self, case, variant, more=()):
        directory = self.directory / str(len(self.scripts))
        directory.mkdir()
        write_inputs(case, variant, directory)
        commands = script(self.tjoin, case, variant, more)
        self.scripts.append(f"cd {directory}\n{commands}")
        return run(commands, directory)
