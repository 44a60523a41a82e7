"""The peers' results, kept beside the data for --reuse-peers.

A result is found by the peer's command, which names the data, and by the number of cores.
"""

import hashlib
import json
import os
from dataclasses import astuple, dataclass
from pathlib import Path

from measure import Cost
from rows import Digest


@dataclass(frozen=True)
class Result:
    cost: Cost
    digest: Digest | None = None
    is_reused: bool = False


@dataclass(frozen=True)
class Saved:
    folder: Path
    reuse: bool

    def path(self, work: str) -> Path:
        key = f"{len(os.sched_getaffinity(0))} {work}"
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()}.json"

    def find(self, work: str) -> Result | None:
        if not self.reuse or not self.path(work).exists():
            return None
        cost, digest = json.loads(self.path(work).read_text())
        return Result(Cost(*cost), digest and Digest(*digest), is_reused=True)

    def keep(self, work: str, result: Result) -> None:
        self.folder.mkdir(exist_ok=True)
        partial = self.path(work).with_suffix(".partial")
        partial.write_text(json.dumps(astuple(result)[:2]))
        partial.rename(self.path(work))
