"""The programs that tjoin is timed beside, each set up for its best time.

They use every core, are told the columns, convert nothing that the join does not need, keep no row
order, and write CSV, their cheapest text, even where tjoin writes NDJSON, unless the case is
about that.
"""

import json
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace

from cases import Case, Sink
from data import Input

PYTHON = os.environ.get("PYTHON") or "python3"
STDIN = "/dev/stdin"
# Not /dev/stdout: when a COPY fails DuckDB unlinks its target, and root may unlink that.
STDOUT = "/proc/self/fd/1"
INPUT_NAMES = ["l", "r", "r2"]

# The members of a kcat message that tjoin adds to the record, in its order.
ENVELOPE = ["topic", "partition", "offset", "ts", "key"]
HEAD_COLUMNS = 3  # of nested JSON, as in writer.c


def messages_of(side: Input) -> Input:
    return replace(side, traits=["ndjson"], columns=[*ENVELOPE, "payload"])


def parts_of(side: Input) -> dict[str, list[str]]:
    return {"head": side.columns[:HEAD_COLUMNS], "body": side.columns[HEAD_COLUMNS:]}


def duckdb_scan(side: Input) -> str:
    path = side.pattern.replace("'", "''")
    columns = dict.fromkeys(side.columns, "VARCHAR")
    if "kcat" in side.traits:
        messages = duckdb_scan(messages_of(side))
        envelope = ", ".join(f'"{name}" AS kafka_{name}' for name in ENVELOPE)
        record = f"unnest(from_json(payload, '{json.dumps(columns)}'))"
        return f"(SELECT {record}, {envelope} FROM {messages})"
    if "nested" in side.traits:
        structs = {
            part: f"STRUCT({', '.join(f'{name} VARCHAR' for name in names)})"
            for part, names in parts_of(side).items()
        }
        records = f"read_json('{path}', format='newline_delimited', columns={structs})"
        return f"(SELECT head.*, body.* FROM {records})"
    if "ndjson" in side.traits:
        return f"read_json('{path}', format='newline_delimited', columns={columns})"
    dialect = f"delim='{side.separator}', header=true, auto_detect=false"
    if "escaped" in side.traits:
        dialect += """, quote='"', escape='"' """
    return f"read_csv('{path}', {dialect}, columns={columns})"


def duckdb_sink(case: Case, output: str | None) -> str:
    options = ["FORMAT json" if case.as_ndjson else "FORMAT csv, HEADER"]
    options += ["PARTITION_BY part" if case.sink is Sink.FOLDER else "USE_TMP_FILE false"]
    path = (output or STDOUT).replace("'", "''")
    return f"'{path}' ({', '.join(options)})"


def duckdb_command(case: Case, inputs: list[Input], output: str | None) -> list[str]:
    tables = (f"{name} AS (FROM {duckdb_scan(side)})" for name, side in zip(INPUT_NAMES, inputs))
    # The members of an object need names that differ, which a subquery gives them.
    query = f"FROM ({case.join.duckdb})" if case.as_ndjson else case.join.duckdb
    script = f"""
        SET preserve_insertion_order = false;
        SET asof_loop_join_threshold = 0;  -- with the columns given, it takes every file for tiny
        COPY (WITH {", ".join(tables)} {query}) TO {duckdb_sink(case, output)}
    """
    return ["duckdb", "-init", os.devnull, "-batch", "-bail", "-c", script]


def polars_scan(side: Input) -> str:
    # Polars maps its files into memory, which a pipe does not allow.
    source = "sys.stdin.buffer.read()" if side.path == STDIN else repr(side.pattern)
    schema = f"dict.fromkeys({side.columns}, pl.String)"
    if "kcat" in side.traits:
        messages = polars_scan(messages_of(side))
        record = f"pl.col('payload').str.json_decode(pl.Struct({schema}))"
        envelope = f"pl.col({ENVELOPE}).name.prefix('kafka_')"
        return f"{messages}.select({record}, {envelope}).unnest('payload')"
    if "nested" in side.traits:
        structs = ", ".join(
            f"{part}=pl.Struct(dict.fromkeys({names}, pl.String))"
            for part, names in parts_of(side).items()
        )
        return f"pl.scan_ndjson({source}, schema=dict({structs})).unnest('head', 'body')"
    if "ndjson" in side.traits:
        return f"pl.scan_ndjson({source}, schema={schema})"
    return f"pl.scan_csv({source}, separator={side.separator!r}, schema={schema})"


def polars_sink(case: Case, output: str | None) -> str:
    target = repr(output) if output else "sys.stdout.buffer"
    if case.sink is Sink.FOLDER:
        target = f"pl.PartitionBy({target}, key='part', include_key=False), mkdir=True"
    if case.sink is Sink.ZSTD:
        target += ", compression='zstd'"
    method = "sink_ndjson" if case.as_ndjson else "sink_csv"
    return f"{method}({target}, maintain_order={case.join.ordered}, engine='streaming')"


def polars_command(case: Case, inputs: list[Input], output: str | None) -> list[str]:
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
({case.join.polars}).{polars_sink(case, output)}
"""
    return [PYTHON, "-c", script]


@dataclass(frozen=True)
class Peer:
    name: str
    command: Callable[[Case, list[Input], str | None], list[str]]  # None: to standard output
    version_command: list[str]
    version: str = ""  # once it is found

    def find_version(self) -> str | None:
        """None if it is not installed."""
        try:
            words = subprocess.check_output(self.version_command, stderr=subprocess.DEVNULL)
        except (OSError, subprocess.CalledProcessError):
            return None
        return words.decode().split()[0].removeprefix("v")


DUCKDB = Peer("DuckDB", duckdb_command, ["duckdb", "--version"])
POLARS = Peer("Polars", polars_command, [PYTHON, "-c", "import polars; print(polars.__version__)"])
PEERS = [DUCKDB, POLARS]
