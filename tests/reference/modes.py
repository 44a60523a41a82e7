"""The modes, by brute force. A mode has a `name` and the `joins` it takes, can `draw` its settings
and give them as `arguments`, and makes `pairs` of two lists of records in event-time order."""

from dataclasses import dataclass
from math import inf

UNITS = [("m", 60 * 10**9), ("s", 10**9), ("ms", 10**6), ("ns", 1)]


def spell_duration(duration):
    if duration in (0, inf, -inf):
        return str(duration)
    return next(f"{duration // size}{unit}" for unit, size in UNITS if duration % size == 0)


def same_key(left, right):
    return left.key is not None and left.key == right.key


@dataclass
class Interval:
    name = "interval"
    joins = ["inner", "left", "right", "full", "semi", "anti"]

    lower: int
    upper: int
    exclusive: str | None

    @classmethod
    def draw(cls, rng, tick):
        lower, upper = sorted(rng.randint(-4, 4) * tick for _ in range(2))
        special = [(-abs(upper), abs(upper))] * 2 + [(-inf, upper), (lower, inf)]
        lower, upper = rng.choice([(lower, upper)] * 6 + special)
        exclusive = rng.choice([None, None, "lower", "upper", "both"])
        # Open bounds with no nanosecond between them are a mistake in the command.
        return cls(lower, upper, exclusive if upper - lower > 1 else None)

    def arguments(self):
        if self.lower == -self.upper:
            bounds = ["--within", spell_duration(self.upper)]
        else:
            bounds = ["--between", f"{spell_duration(self.lower)},{spell_duration(self.upper)}"]
        return bounds + (["--exclusive", self.exclusive] if self.exclusive else [])

    def admits(self, gap):
        if gap == self.lower and self.exclusive in ("lower", "both"):
            return False
        if gap == self.upper and self.exclusive in ("upper", "both"):
            return False
        return self.lower <= gap <= self.upper

    def pairs(self, lefts, rights):
        return [
            (left, right)
            for left in lefts
            for right in rights
            if same_key(left, right) and self.admits(right.time - left.time)
        ]


ALL = [Interval]
