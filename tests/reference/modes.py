"""The modes, by brute force. Each can `draw` its settings and give them as `arguments`, divides two
lists in event-time order into `panes`, and makes the `pairs` of one pane."""

from collections import defaultdict
from dataclasses import dataclass
from math import inf

import conditions
from conditions import maybe

UNITS = [("m", 60 * 10**9), ("s", 10**9), ("ms", 10**6), ("ns", 1)]
LEFT_JOINS = ["inner", "left", "semi", "anti"]


def spell_duration(duration):
    if duration in (0, inf, -inf):
        return str(duration)
    return next(f"{duration // size}{unit}" for unit, size in UNITS if duration % size == 0)


def option(name, value):
    """Nothing for None or False."""
    if value is None or isinstance(value, bool):
        return [f"--{name}"] if value else []
    if isinstance(value, conditions.Condition):
        return [f"--{name}", value.text]
    return [f"--{name}", value if isinstance(value, str) else spell_duration(value)]


def by_key(lefts, rights):
    """The lefts and rights of each key. A null key equals no other."""
    groups = defaultdict(lambda: ([], []))
    for side, rows in enumerate([lefts, rights]):
        for row in rows:
            groups[row if row.key is None else row.key][side].append(row)
    return groups.values()


def in_event_order(lefts, rights):
    """Each row with its side, 0 for LEFT. At equal times RIGHT comes first."""
    sided = [(1, row) for row in rights] + [(0, row) for row in lefts]
    return sorted(sided, key=lambda each: each[1].time)


class Mode:
    joins = LEFT_JOINS + ["right", "full"]
    takes_table = False  # RIGHT may have no time
    right_fields = {}  # further fields of RIGHT, and their values
    compare = None
    cogroup = False

    def panes(self, lefts, rights):
        """Each is a window, or None, and the rows of each side that may meet in it."""
        return [(None, *sides) for sides in by_key(lefts, rights)]

    def pairs(self, lefts, rights, on):
        return [(left, right) for left in lefts for right in rights if on(left, right)]

    def verdicts(self, pairs):
        """Whether each pair passes --compare."""
        return [not self.compare or self.compare(*pair) for pair in pairs]


@dataclass
class Interval(Mode):
    name = "interval"

    lower: int
    upper: int
    exclusive: str | None = None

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
            bounds = option("within", self.upper)
        else:
            bounds = ["--between", f"{spell_duration(self.lower)},{spell_duration(self.upper)}"]
        return bounds + option("exclusive", self.exclusive)

    def admits(self, left, right):
        gap = right.time - left.time
        if gap == self.lower and self.exclusive in ("lower", "both"):
            return False
        if gap == self.upper and self.exclusive in ("upper", "both"):
            return False
        return self.lower <= gap <= self.upper

    def pairs(self, lefts, rights, on):
        return super().pairs(lefts, rights, lambda *pair: self.admits(*pair) and on(*pair))


@dataclass
class Reconcile(Interval):
    name = "reconcile"

    compare: conditions.Condition | None = None

    @classmethod
    def draw(cls, rng, tick):
        mode = super().draw(rng, tick)
        mode.compare = maybe(rng, 0.6, conditions.ON_PAIRS)
        return mode

    def arguments(self):
        return super().arguments() + option("compare", self.compare)

    def pairs(self, lefts, rights, on):
        pairs, waiting = [], ([], [])
        for side, row in in_event_order(lefts, rights):
            offers = [(other, row) if side else (row, other) for other in waiting[1 - side]]
            offers = [pair for pair in offers if self.admits(*pair) and on(*pair)]
            if not offers:
                waiting[side].append(row)
                continue
            agreeing = (pair for pair in offers if not self.compare or self.compare(*pair))
            pairs.append(next(agreeing, offers[0]))
            waiting[1 - side].remove(pairs[-1][1 - side])
        return pairs


class Nearest(Reconcile):
    def arguments(self):
        return super().arguments() + ["--prefer", "nearest"]

    def pairs(self, lefts, rights, on):
        def rank(pair):
            differs = bool(self.compare) and not self.compare(*pair)
            return differs, abs(pair[0].time - pair[1].time)

        pairs, taken = [], set()
        # The sort is stable, and of two pairs that share a record the older is listed first.
        for pair in sorted(Interval.pairs(self, lefts, rights, on), key=rank):
            if taken.isdisjoint(pair):
                pairs.append(pair)
                taken.update(pair)
        return pairs


@dataclass
class Many(Interval):
    name = "reconcile"

    side: int = 0
    compare: conditions.GroupCondition | None = None

    @classmethod
    def draw(cls, rng, tick):
        mode = super().draw(rng, tick)
        mode.side, mode.compare = rng.randrange(2), maybe(rng, 0.8, conditions.ON_GROUPS)
        return mode

    def arguments(self):
        many = ["left", "right"][self.side]
        compare = option("compare", self.compare and self.compare.text(many))
        return super().arguments() + option("many", many) + compare

    def pairs(self, lefts, rights, on):
        oldest = {}
        for pair in super().pairs(lefts, rights, on):
            oldest.setdefault(pair[self.side], pair)
        return list(oldest.values())

    def verdicts(self, pairs):
        partners, groups = [pair[1 - self.side] for pair in pairs], defaultdict(list)
        for partner, pair in zip(partners, pairs):
            groups[partner].append(pair[self.side])
        return [not self.compare or self.compare(each, groups[each]) for each in partners]


@dataclass
class Window(Mode):
    name = "window"

    kind: str
    size: int
    step: int
    offset: int | None = None
    cogroup: bool = False

    @classmethod
    def draw(cls, rng, tick):
        kind = rng.choice(["tumble", "hop", "cumulate", "session"])
        size, step = rng.randint(1, 5) * tick, rng.randint(1, 3) * tick
        if kind == "cumulate":
            size = step * rng.randint(1, 3)
        offset = None if kind == "session" else maybe(rng, 0.4, [-7 * tick, -tick, 0, 2 * tick])
        return cls(kind, size, size if kind == "tumble" else step, offset, rng.random() < 0.2)

    def arguments(self):
        sizes = [self.size, self.step] if self.kind in ("hop", "cumulate") else [self.size]
        words = option(self.kind, ",".join(map(spell_duration, sizes)))
        return words + option("offset", self.offset) + option("cogroup", self.cogroup)

    def windows_around(self, time):
        period = self.size if self.kind == "cumulate" else self.step
        latest = time - (time - (self.offset or 0)) % period
        if self.kind == "cumulate":
            return [(latest, end) for end in range(latest + self.size, time, -self.step)]
        return [(start, start + self.size) for start in range(latest, time - self.size, -period)]

    def sessions(self, times):
        starts = [b for a, b in zip([-inf] + times, times) if b - a > self.size]
        ends = [a + self.size for a, b in zip(times, times[1:] + [inf]) if b - a > self.size]
        return zip(starts, ends)

    def panes(self, lefts, rights):
        for sides in by_key(lefts, rights):
            times = sorted({row.time for rows in sides for row in rows})
            if self.kind == "session":
                windows = self.sessions(times)
            else:
                windows = {window for time in times for window in self.windows_around(time)}
            for start, end in windows:
                yield (start, end), *([r for r in rows if start <= r.time < end] for rows in sides)


@dataclass
class Temporal(Mode):
    name = "temporal"
    joins = LEFT_JOINS

    direction: str | None = None
    tolerance: int | None = None
    strict: bool = False
    delete_if: conditions.Condition | None = None

    @classmethod
    def draw(cls, rng, tick):
        return cls(
            rng.choice([None, "backward", "forward", "nearest", "nearest"]),
            maybe(rng, 0.5, [0, tick, 2 * tick, 4 * tick]),
            rng.random() < 0.3,
            maybe(rng, 0.3, conditions.ON_RECORDS),
        )

    @property
    def takes_table(self):
        return self.direction in (None, "backward") and self.tolerance is None and not self.strict

    def arguments(self):
        words = option("direction", self.direction) + option("tolerance", self.tolerance)
        return words + option("strict", self.strict) + option("delete-if", self.delete_if)

    def version_for(self, time, versions):
        if self.strict:
            versions = [each for each in versions if each.time != time]
        behind = [each for each in versions if each.time <= time][-1:]
        ahead = [each for each in versions if each.time >= time][:1]
        found = {"forward": ahead, "nearest": behind + ahead}.get(self.direction, behind)
        if self.tolerance is not None:
            found = [each for each in found if abs(each.time - time) <= self.tolerance]
        return min(found, key=lambda each: abs(each.time - time), default=None)

    def pairs(self, lefts, rights, on):
        found = ((left, self.version_for(left.time, rights)) for left in lefts)
        return [
            (left, version)
            for left, version in found
            if version and not (self.delete_if and self.delete_if(version)) and on(left, version)
        ]


@dataclass
class Broadcast(Mode):
    name = "broadcast"
    joins = LEFT_JOINS
    takes_table = True
    CONDITIONS = {condition.text: condition for condition in conditions.ON_PAIRS}
    right_fields = {"rule": ["x", "y", "z"], "test": list(CONDITIONS)}

    rule_id: str | None
    rule_condition: str | None
    delete_if: conditions.Condition | None

    @classmethod
    def draw(cls, rng, _tick):
        delete_if = maybe(rng, 0.4, conditions.ON_RECORDS)
        return cls(maybe(rng, 0.5, ["rule"]), maybe(rng, 0.5, ["test"]), delete_if)

    def arguments(self):
        words = option("rule-id", self.rule_id) + option("rule-condition", self.rule_condition)
        return words + option("delete-if", self.delete_if)

    def panes(self, lefts, rights):
        return [(None, lefts, rights)]  # a rule may replace one of another key

    def applies(self, left, rule):
        if left.key is None or left.key != rule.key:
            return False
        return not self.rule_condition or self.CONDITIONS[rule.first.fields["test"]](left, rule)

    def pairs(self, lefts, rights, on):
        pairs, in_force = [], {}
        for is_rule, row in in_event_order(lefts, rights):
            if not is_rule:
                rules = (rule for rule in in_force.values() if self.applies(row, rule))
                pairs += [(row, rule) for rule in rules if on(row, rule)]
                continue
            identity = row.first.fields["rule"] if self.rule_id else row.key or row
            in_force[identity] = row
            if self.delete_if and self.delete_if(row):
                del in_force[identity]
        return pairs


@dataclass
class Regular(Mode):
    name = "regular"

    ttl: int | None

    @classmethod
    def draw(cls, rng, tick):
        return cls(maybe(rng, 0.5, [0, tick, 3 * tick]))

    @property
    def takes_table(self):
        return self.ttl is None

    def arguments(self):
        return option("ttl", self.ttl)

    def pairs(self, lefts, rights, on):
        if self.ttl is None:
            return super().pairs(lefts, rights, on)
        return Interval(-self.ttl, self.ttl).pairs(lefts, rights, on)


ALL = [Interval, Reconcile, Nearest, Many, Window, Temporal, Broadcast, Regular]
