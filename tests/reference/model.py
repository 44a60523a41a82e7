"""What a case must yield. Stages join rows; a record of an input is a row of one part."""

from dataclasses import dataclass, replace
from math import inf

import event_time

MOST_ROWS = 5000


class Unsuitable(Exception):
    """The case has too many rows to check quickly, or an answer that the model can't tell."""


@dataclass(eq=False)
class Row:
    parts: dict  # input name -> record, from the left; padding is left out
    time: int
    window: tuple | None = None
    key: tuple | None = None
    group: tuple | None = None  # the rows of each side, for --cogroup

    def __post_init__(self):
        self.first = next(iter(self.parts.values()), None)
        self.amount = self.first and self.first.amount


@dataclass
class Outcome:
    """Of one stage."""

    rows: list
    mismatched: list
    fates: list  # for each side: "matched", "late" and so on -> rows


def rows_of_input(source):
    def row(record):
        return Row({source.name: record}, record.time if source.is_timed else -inf, key=record.key)

    on_time, others = event_time.sort_out(source)
    if not source.is_timed:
        on_time.sort(key=lambda record: record.line)
    return list(map(row, on_time)), {fate: list(map(row, each)) for fate, each in others.items()}


def rows_of_stage(stage, rows):
    """The rows of the stage before, as this one's LEFT."""
    kept, filtered = [], []
    for row in sorted(rows, key=lambda row: row.time):
        part = row.parts.get(stage.keyed_by.name)
        key = part and part.key if stage.keyed_by.key_fields else ()
        (filtered if stage.where and not stage.where(row) else kept).append(replace(row, key=key))
    # The order of rows of one time is that of their making, which the model does not follow.
    places = [(row.key, row.time) for row in kept if row.key is not None]
    is_ambiguous = stage.mode.name == "reconcile" and len(set(places)) < len(places)
    if is_ambiguous or len(rows) > MOST_ROWS // 10:
        raise Unsuitable
    return kept, {"filtered": filtered}


def joined(left, right, window):
    return Row(left.parts | right.parts, left.time, window or left.window)


def rows_of_pane(stage, window, sides, pairs, agreed):
    padded = [stage.join in ("left", "full"), stage.join in ("right", "full")]
    if stage.mode.cogroup:
        key = (sides[0] + sides[1])[0].key
        is_shown = all(sides) or any(rows and pads for rows, pads in zip(sides, padded))
        return [Row({}, 0, window, key, sides)] if is_shown and key is not None else []
    paired = {row for pair in pairs for row in pair}
    alone = [row for rows, pads in zip(sides, padded) if pads for row in rows if row not in paired]
    rows = [joined(*pair, window) for pair in agreed]
    return rows + [replace(row, window=window or row.window) for row in alone]


def join_stage(stage, left, right):
    mode, rows, mismatched, verdicts = stage.mode, [], [], {}
    for window, *sides in mode.panes(left[0], right[0]):
        pairs = mode.pairs(*sides, stage.on or (lambda *_: True))
        agreed = []
        for pair, agrees in zip(pairs, mode.verdicts(pairs)):
            (agreed if agrees else mismatched).append(pair)
            verdicts |= dict.fromkeys(pair, "matched" if agrees else "mismatched")
        rows += rows_of_pane(stage, window, sides, pairs, agreed)

    fates = [left[1], right[1]]
    for (on_time, _), own in zip([left, right], fates):
        for fate in ("matched", "mismatched", "unmatched"):
            own[fate] = [row for row in on_time if verdicts.get(row, "unmatched") == fate]
    if not stage.writes_pairs:
        rows = fates[0]["matched" if stage.join == "semi" else "unmatched"]
    if len(rows) > MOST_ROWS:
        raise Unsuitable
    return Outcome(rows, [joined(*pair, None) for pair in mismatched], fates)


def join(case):
    """The outcome of each stage."""
    outcomes = []
    for stage in case.stages:
        left = rows_of_stage(stage, outcomes[-1].rows) if outcomes else rows_of_input(stage.left)
        outcomes.append(join_stage(stage, left, rows_of_input(stage.right)))
    return outcomes
