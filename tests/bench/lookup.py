"""Lookups with a cold cache, in the default batches and one at a time, on servers on loopback.

Every record has a key of its own, and nine in ten are found. One at a time, a table is asked by
a prepared --query, which is faster than --table is then. The servers are those of tests/server.
"""

import argparse
import contextlib
import filecmp
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import measure

SERVER = str(Path(__file__).resolve().parent.parent / "server")
TARGET = 10
QUERY = ["--query", "SELECT * FROM users WHERE id = ?"]
TABLE = ["--table", "users"]


@dataclass(frozen=True)
class Case:
    name: str
    batched: list[str]
    single: list[str]
    has_target: bool = True


def redis_case(kind: str) -> Case:
    options = ["--key-prefix", f"{kind}:"]
    return Case(f"Redis {kind}", options, options)


CASES = {
    "postgresql": [
        Case("PostgreSQL --table", TABLE, QUERY),
        Case("PostgreSQL --query", QUERY, QUERY),
    ],
    "redis": [redis_case("hash"), redis_case("string")],
    "mysql": [Case("MariaDB --table", TABLE, QUERY, has_target=False)],
}


def ask(kind: str, port: str, commands: str, *options: str) -> bool:
    command = [SERVER, "ask", kind, port, *options]
    return subprocess.run(command, input=commands.encode(), capture_output=True).returncode == 0


@contextlib.contextmanager
def serve(kind: str, folder: Path) -> Iterator[str]:
    """Yields the port."""
    port = subprocess.check_output([SERVER, "port"], text=True).strip()
    log = folder / f"{kind}.log"
    probe = ("", "PING") if kind == "redis" else ("SELECT 1",)
    with log.open("wb") as sink:
        command = [SERVER, "run", kind, str(folder / kind), port]
        server = subprocess.Popen(command, stdout=sink, stderr=sink)
    try:
        while not ask(kind, port, *probe):
            if server.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.1)
        yield port
    finally:
        server.terminate()
        server.wait()


def fill(kind: str, port: str, ids: list[int]) -> str:
    """Returns the store's address."""
    if kind == "redis":
        commands = "".join(
            f"HSET hash:{id} name user{id} tier {id % 5}\r\n"
            f"""SET string:{id} '{{"name":"user{id}","tier":{id % 5}}}'\r\n"""
            for id in ids
        )
        is_filled = ask(kind, port, commands, "--pipe")
    else:
        commands = "CREATE TABLE users (id integer PRIMARY KEY, name text, tier integer);"
        for start in range(0, len(ids), 10_000):
            rows = ",".join(f"({id},'user{id}',{id % 5})" for id in ids[start : start + 10_000])
            commands += f"INSERT INTO users VALUES {rows};\n"
        is_filled = ask(kind, port, commands + ("VACUUM ANALYZE" if kind == "postgresql" else ""))
    if not is_filled:
        sys.exit(f"{kind}: cannot load the rows")
    if kind == "redis":
        return f"redis://:s3cret@127.0.0.1:{port}"
    return f"{kind}://tester:s3cret@127.0.0.1:{port}/shop"


def compare(case: Case, lookup: list[str], folder: Path, options: argparse.Namespace) -> None:
    def rate(words: list[str], output: Path) -> float:
        costs = [measure.run(lookup + words, output) for _ in range(options.runs)]
        return options.records / measure.best(costs).seconds

    outputs = folder / "batched", folder / "single"
    batched = rate(case.batched, outputs[0])
    single = rate([*case.single, "--lookup-batch", "1"], outputs[1])
    if not filecmp.cmp(*outputs, shallow=False):
        sys.exit(f"{case.name}: the two ways give different rows")
    if outputs[0].read_bytes().count(b"user") != len(found_ids(options.records)):
        sys.exit(f"{case.name}: wrong number of rows")
    verdict = f"  below the target of {TARGET}x" * (case.has_target and batched < TARGET * single)
    print(f"{case.name:20}{batched:12,.0f}{single:12,.0f}{batched / single:8.1f}x{verdict}")


def found_ids(records: int) -> list[int]:
    return [id for id in range(records) if id % 10]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tjoin", required=True)
    parser.add_argument("--records", type=int, default=200_000)
    parser.add_argument("--runs", type=int, default=3, help="the best counts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o711)
        left = folder / "orders.csv"
        ids = random.Random(1).sample(range(options.records), options.records)
        left.write_text("order,id\n" + "".join(f"{n},{id}\n" for n, id in enumerate(ids)))
        print(f"{'records a second':20}{'batched':>12}{'one by one':>12}{'ratio':>9}")
        for kind, cases in CASES.items():
            if subprocess.run([SERVER, "has", kind]).returncode:
                print(f"{kind}: skipped; ./bootstrap servers installs it")
                continue
            with serve(kind, folder) as port:
                store = fill(kind, port, found_ids(options.records))
                for case in cases:
                    lookup = [options.tjoin, "lookup", "-k", "id", str(left), store]
                    compare(case, lookup, folder, options)


if __name__ == "__main__":
    main()
