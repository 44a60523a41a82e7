"""What every measurement is given."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from cases import Case
from data import Data
from peers import Peer
from saved import Saved


@dataclass(frozen=True)
class Bench:
    tjoin: str
    data: Data
    peers: list[Peer]
    saved: Saved
    scratch: Path
    runs: int
    check: bool
    serial: bool

    def tjoin_command(self, case: Case, paths: list[str]) -> list[str]:
        command = [self.tjoin, *shlex.split(f"{case.join.tjoin} {case.options}"), "-q", *paths[:2]]
        if case.join.then:
            command += ["then", *shlex.split(f"{case.join.then} {case.options}"), paths[2]]
        return command


def note(text: str) -> None:
    print(f"bench: {text}", file=sys.stderr)
