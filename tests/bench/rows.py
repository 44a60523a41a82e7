"""A digest of a join's rows that ignores their order, their format and the names of the columns."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO


@dataclass(frozen=True)
class Digest:
    rows: int
    hash_sum: int  # Python seeds its hashes, so this holds within one process


def csv_rows(file: TextIO) -> Iterator[tuple[str, ...]]:
    reader = csv.reader(file)
    next(reader, None)
    return map(tuple, reader)


def ndjson_rows(file: TextIO) -> Iterator[tuple[str, ...]]:
    # Numbers stay as they were written. Many lines share the cost of a call.
    while lines := file.readlines(1 << 16):
        for row in json.loads(f"[{','.join(lines)}]", parse_float=str, parse_int=str):
            yield (*row["left"].values(), *row["right"].values())


def digest(path: Path) -> Digest:
    rows = hash_sum = 0
    with path.open(encoding="utf-8", newline="") as file:
        parse = ndjson_rows if file.read(1) == "{" else csv_rows
        file.seek(0)
        for row in parse(file):
            rows += 1
            hash_sum += hash(row)
    return Digest(rows, hash_sum)
