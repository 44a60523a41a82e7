"""The programs that tjoin is timed beside, each set up for its best time.

They use every core, are told the columns, convert nothing that the join does not need, keep no row
order, and write CSV, their cheapest text, even where tjoin writes NDJSON.
"""

import json
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass

from cases import Join
from data import Input

PYTHON = os.environ.get("PYTHON") or "python3"
STDIN = "/dev/stdin"
INPUT_NAMES = ["l", "r", "r2"]

# The members of a kcat message that tjoin adds to the record, in its order.
ENVELOPE = ["topic", "partition", "offset", "ts", "key"]


def duckdb_scan(side: Input) -> str:
    path = side.path.replace("'", "''")
    columns = dict.fromkeys(side.columns, "VARCHAR")
    if side.spelling == "kcat":
        messages = duckdb_scan(Input(side.path, "ndjson", [*ENVELOPE, "payload"]))
        envelope = ", ".join(f'"{name}" AS kafka_{name}' for name in ENVELOPE)
        record = f"unnest(from_json(payload, '{json.dumps(columns)}'))"
        return f"(SELECT {record}, {envelope} FROM {messages})"
    if side.spelling == "ndjson":
        return f"read_json('{path}', format='newline_delimited', columns={columns})"
    dialect = f"delim='{side.separator}', header=true, auto_detect=false"
    return f"read_csv('{path}', {dialect}, columns={columns})"


def duckdb_command(join: Join, inputs: list[Input]) -> list[str]:
    tables = (f"{name} AS (FROM {duckdb_scan(side)})" for name, side in zip(INPUT_NAMES, inputs))
    script = f"""
        SET preserve_insertion_order = false;
        SET asof_loop_join_threshold = 0;  -- with the columns given, it takes every file for tiny
        COPY (WITH {", ".join(tables)} {join.duckdb})
        TO '/dev/stdout' (FORMAT csv, HEADER, USE_TMP_FILE false)
    """
    return ["duckdb", "-init", os.devnull, "-batch", "-bail", "-c", script]


def polars_scan(side: Input) -> str:
    # Polars maps its files into memory, which a pipe does not allow.
    source = "sys.stdin.buffer.read()" if side.path == STDIN else repr(side.path)
    schema = f"dict.fromkeys({side.columns}, pl.String)"
    if side.spelling == "kcat":
        messages = polars_scan(Input(side.path, "ndjson", [*ENVELOPE, "payload"]))
        record = f"pl.col('payload').str.json_decode(pl.Struct({schema}))"
        envelope = f"pl.col({ENVELOPE}).name.prefix('kafka_')"
        return f"{messages}.select({record}, {envelope}).unnest('payload')"
    if side.spelling == "ndjson":
        return f"pl.scan_ndjson({source}, schema={schema})"
    return f"pl.scan_csv({source}, separator={side.separator!r}, schema={schema})"


def polars_command(join: Join, inputs: list[Input]) -> list[str]:
    frames = (f"{name} = {polars_scan(side)}" for name, side in zip(INPUT_NAMES, inputs))
    script = f"""
import sys
import polars as pl
def iso_ms(name):
    time = pl.col(name).str.to_datetime("%Y-%m-%dT%H:%M:%S%.3fZ", time_unit="ms", cache=False)
    return time.to_physical()
def berlin_ms(name):
    time = pl.col(name).str.to_datetime("%d/%m/%Y %H:%M:%S%.3f", time_unit="ms", cache=False)
    return time.dt.replace_time_zone("Europe/Berlin").to_physical()
def iso_text(ms):
    return ms.cast(pl.Datetime("ms")).dt.to_string("%Y-%m-%dT%H:%M:%S%.3fZ")
{"; ".join(frames)}
({join.polars}).sink_csv(sys.stdout.buffer, maintain_order=False, engine="streaming")
"""
    return [PYTHON, "-c", script]


@dataclass(frozen=True)
class Peer:
    name: str
    command: Callable[[Join, list[Input]], list[str]]
    version_command: list[str]

    def version(self) -> str | None:
        """None if it is not installed."""
        try:
            words = subprocess.check_output(self.version_command, stderr=subprocess.DEVNULL)
        except (OSError, subprocess.CalledProcessError):
            return None
        return words.decode().split()[0].removeprefix("v")


DUCKDB = Peer("DuckDB", duckdb_command, ["duckdb", "--version"])
POLARS = Peer("Polars", polars_command, [PYTHON, "-c", "import polars; print(polars.__version__)"])
PEERS = [DUCKDB, POLARS]
