"""A digest of a join's rows that ignores their order, their format and the names of the columns.

A row is reduced to its values with commas between. No value in the data holds a line end.
"""

import contextlib
import csv
import json
import subprocess
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from zlib import crc32

Tidy = Callable[[bytes], bytes]
BATCH = 1 << 16  # bytes of lines that share the cost of a call


@dataclass(frozen=True)
class Digest:
    rows: int
    checksum: int


def in_any_order(row: bytes) -> bytes:
    return b",".join(sorted(row.split(b",")))


def unpadded(row: bytes) -> bytes:
    return row.strip(b",")


def csv_rows(text: bytes) -> Iterable[bytes]:
    if b'"' not in text:
        return text.splitlines()
    return (",".join(row).encode() for row in csv.reader(text.decode().splitlines()))


def joined_values(members: list[tuple[str, Any]]) -> str:
    return ",".join([value for _, value in members])


def ndjson_rows(text: bytes) -> Iterable[bytes]:
    # Numbers stay as they were written.
    array = b"[" + b",".join(text.splitlines()) + b"]"
    rows = json.loads(array, parse_float=str, parse_int=str, object_pairs_hook=joined_values)
    return map(str.encode, rows)


def report_rows(text: bytes) -> Iterable[bytes]:
    """Those facts in the report of `inspect` that the peers are asked for."""
    report = json.loads(text)
    sides = report["inputs"].values()
    facts = [side[fact] for side in sides for fact in ("read", "first", "last", "keys")]
    return [",".join(map(str, [*facts, report["common_keys"]])).encode()]


@contextlib.contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    if path.suffix != ".zst":
        with path.open("rb") as file:
            yield file
        return
    with subprocess.Popen(["zstd", "-dcq", path], stdout=subprocess.PIPE) as zstd:
        assert zstd.stdout
        yield zstd.stdout
    if zstd.returncode:
        raise subprocess.CalledProcessError(zstd.returncode, zstd.args)


def batches(path: Path) -> Iterator[Iterable[bytes]]:
    with opened(path) as file:
        first = file.readline()
        parse = ndjson_rows if first.startswith(b"{") else csv_rows
        if first.startswith(b'{"inputs":'):
            yield report_rows(first)
        elif parse is ndjson_rows:
            yield parse(first)
        while text := file.read(BATCH) + file.readline():
            yield parse(text)


def digest(path: Path, tidy: Tidy | None = None) -> Digest:
    """Of a file, or of all the CSV files under a folder."""
    rows = checksum = 0
    for file in path.rglob("*.csv") if path.is_dir() else [path]:
        for batch in batches(file):
            sums = list(map(crc32, map(tidy, batch) if tidy else batch))
            rows += len(sums)
            checksum += sum(sums)
    return Digest(rows, checksum)
