"""Running tjoin. A run is a shell script, so that a failure can print exactly what to type."""

import contextlib
import gzip
import os
import shlex
import shutil
import signal
import subprocess
from dataclasses import dataclass

from modes import spell_duration

PATIENCE = 120  # seconds until a run counts as hung


@dataclass
class Variant:
    """What must not change the output."""

    threads: int
    environment: dict
    routes: list  # for each input: "file", "stdin" or "fifo"
    suffixes: list  # for each input: "" or ".gz"


PLAIN = Variant(1, {}, ["file", "file"], ["", ""])


def draw_variant(rng, case):
    environment = {
        "TJOIN_SIMD": rng.choice(["portable", "avx2", "avx512"]),
        "TJOIN_READ_SIZE": rng.choice([1, 2, 3, 7, 63, 64, 65, 200, 1000, 65536]),
        "TZ": rng.choice(["UTC", "Asia/Kathmandu"]),
    }
    routes = rng.sample(["file", "file", "fifo", "fifo", "stdin"], len(case.inputs))
    suffixes = [rng.choice(["", "", ".gz"]) for _ in case.inputs]
    return Variant(rng.choice([1, 2, 3, 8]), environment, routes, suffixes)


def write_inputs(case, directory):
    for source in case.inputs:
        data = source.text.encode()
        (directory / source.file).write_bytes(data)
        (directory / f"{source.file}.gz").write_bytes(gzip.compress(data, 1))


def sided(option, left, right):
    if left == right:
        return [f"--{option}", left] if left else []
    sides = [(f"--left-{option}", left), (f"--right-{option}", right)]
    return [word for name, value in sides if value for word in (name, value)]


def input_arguments(case):
    sources = case.inputs
    delays = (None if s.max_delay is None else spell_duration(s.max_delay) for s in sources)
    names = (None if s.name in ("left", "right") else s.name for s in sources)
    return [
        *(sided("key", *(",".join(s.key_fields) for s in sources)) or ["--no-key"]),
        *sided("time", *(s.time_field for s in sources)),
        *sided("max-delay", *delays),
        *sided("name", *names),
    ]


def output_arguments(case):
    arguments = ["--output-format", case.output_format] if case.output_format else []
    if case.select:
        columns = (f"{s.name}.{field} as {s.name}_{field}" for s, field in case.select)
        arguments += ["--select", ", ".join(columns)]
    if case.leftovers == "directory":
        return arguments + ["-d", "out"]
    for fate in ("unmatched", "late"):
        if case.leftovers == "padded":
            arguments += [f"--{fate}", f"out/{fate}"]
        else:
            arguments += sided(fate, *(f"out/{s.name}.{fate}.{s.format}" for s in case.inputs))
    return arguments + ["--rejects", "out/rejects.ndjson", "--stats", "out/stats.json"]


def script(tjoin, case, variant):
    lines, feed, operands = [], "", []
    for source, route, suffix in zip(case.inputs, variant.routes, variant.suffixes):
        file, fifo = source.file + suffix, f"{source.name}.fifo"
        operands.append({"file": file, "fifo": fifo, "stdin": "-"}[route])
        if route == "fifo":
            lines.append(f"[ -p {fifo} ] || mkfifo {fifo}; cat {file} >{fifo} &")
        elif route == "stdin":
            feed = f"cat {file} | "
    words = [f"{name}={value}" for name, value in variant.environment.items()]
    words += [tjoin, case.mode.name, *case.mode.arguments(), "--join", case.join]
    words += [*input_arguments(case), *output_arguments(case), "--threads", str(variant.threads)]
    return "\n".join([*lines, f"{feed}{shlex.join(words + operands)} >out/stdout"])


def run(commands, directory):
    """Returns the contents of the outputs, by name."""
    out = directory / "out"
    shutil.rmtree(out, ignore_errors=True)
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
