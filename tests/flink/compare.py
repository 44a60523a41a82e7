"""compare.py FILE DIRECTORY: whether tjoin's file and Flink's directory hold the same rows."""

import csv
import json
import sys
from collections import Counter
from pathlib import Path


def read_rows(path: Path, extension: str) -> list[str]:
    """In one spelling. Flink has every JSON number as a string."""
    with path.open(newline="", encoding="utf-8") as file:
        if extension == ".ndjson":
            return [json.dumps(json.loads(line, parse_int=str, parse_float=str)) for line in file]
        return [str(row) for row in csv.reader(file, delimiter="\t" if extension == ".tsv" else ",")]


def main() -> int:
    file, directory = map(Path, sys.argv[1:])
    header_rows = 0 if file.suffix == ".ndjson" else 1
    expected = Counter(read_rows(file, file.suffix)[header_rows:])
    actual = Counter(row for part in directory.glob("part-*") for row in read_rows(part, file.suffix))
    if not expected:
        print("  the case has no rows, and so shows nothing")
    for writer, rows in ("tjoin", expected - actual), ("Flink", actual - expected):
        for row in rows.elements():
            print(f"  only from {writer}: {row}")
    return 0 if expected and expected == actual else 1


if __name__ == "__main__":
    sys.exit(main())
