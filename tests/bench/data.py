"""The generated inputs. A name such as orders.ndjson.zst is a table, a spelling and a packing."""

import contextlib
import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# The generator's ROWS at scale 1. Tables that belong together have the same.
FULL_ROWS = {
    **dict.fromkeys(["orders", "payments", "rates"], 4_000_000),
    **dict.fromkeys(["trades", "quotes", "desks", "accounts"], 2_000_000),
    **dict.fromkeys(["debits", "credits"], 1_000_000),
}
# The records that a table has for each of ROWS. The others have next to none.
RECORDS_PER_ROW = {"orders": 1, "payments": 0.9, "rates": 0.02, "trades": 1, "quotes": 3}

# Commands that make NAME.SUFFIX, as $1, from NAME, which is $0.
PACKINGS = {
    ".zst": 'zstd -q -T0 -c "$0" >"$1"',
    # Compressed bytes serve as random ones.
    ".shuffled": '{ sed -u 1q && shuf --random-source=<(zstd -q -c "$0"); } <"$0" >"$1"',
    # A folder of 2,000 files, one after another in time.
    ".split": """rm -rf "$1" && mkdir "$1" && export HEADER=$(head -n 1 "$0") && sed 1d "$0" |
        split -d -a 4 -l $(($(wc -l <"$0") / 2000 + 1)) - "$1/" \\
            --filter '{ echo "$HEADER" && cat; } >"$FILE.csv"'""",
}


@dataclass(frozen=True)
class Input:
    """What a program is told of one side of a join."""

    path: str
    traits: list[str]  # the words of its name
    columns: list[str]

    @property
    def separator(self) -> str:
        return ";" if "semicolon" in self.traits else ","

    @property
    def pattern(self) -> str:
        return f"{self.path}/*.csv" if "split" in self.traits else self.path


def table_of(name: str) -> str:
    return name.partition(".")[0]


def unpacked(name: str) -> str:
    stem, suffix = os.path.splitext(name)
    return stem if suffix in PACKINGS else name


def rows_for(records: float, names: list[str]) -> int:
    """The ROWS at which these inputs have that many records in all."""
    return round(records / sum(RECORDS_PER_ROW.get(table_of(name), 0) for name in names))


@dataclass(frozen=True)
class Data:
    generate: str
    folder: Path
    scale: float
    seed: int
    fixed_rows: int | None = None  # for every table, whatever the scale

    def rows(self, name: str) -> int:
        return self.fixed_rows or round(FULL_ROWS[table_of(name)] * self.scale)

    def command(self, name: str, rows: int) -> list[str]:
        table, _, spelling = name.partition(".")
        return [self.generate, table, spelling, str(rows), str(self.seed)]

    def lines(self, name: str, rows: int) -> list[str]:
        return subprocess.check_output(self.command(name, rows), text=True).splitlines()

    def file(self, name: str) -> Path:
        """Writes the file unless it is there. It gets its name only when it is whole."""
        path = self.folder / f"{self.rows(name)}-{self.seed}" / name
        if path.exists():
            return path
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{name}.partial")
        if packing := PACKINGS.get(path.suffix):
            subprocess.run(["bash", "-c", packing, self.file(path.stem), partial], check=True)
        else:
            with partial.open("wb") as output:
                subprocess.run(self.command(name, self.rows(name)), stdout=output, check=True)
        return partial.rename(path)

    def input(self, name: str, path: str) -> Input:
        traits = name.split(".")
        header = self.lines(unpacked(name) if "csv" in traits else f"{traits[0]}.csv", 0)[0]
        return Input(path, traits, re.split("[,;]", header.replace('"', "")))

    @contextlib.contextmanager
    def fifo(self, name: str, rows: int, scratch: Path) -> Iterator[str]:
        """A FIFO that the generator feeds, for lengths that are not worth keeping."""
        path = scratch / name
        os.mkfifo(path)
        # The shell waits for the reader, so that this process need not.
        command = ["sh", "-c", 'exec "$@" >"$0"', str(path), *self.command(name, rows)]
        with subprocess.Popen(command) as writer:
            try:
                yield str(path)
            finally:
                writer.kill()
                path.unlink()
