"""What a case must yield. A row maps the names of inputs to records; padding is left out."""

from dataclasses import dataclass

import event_time


@dataclass
class Outcome:
    rows: list
    fates: dict  # input name -> "matched", "unmatched", "late" or "rejected" -> records


def fates_of(source, on_time, late, rejected, pairs):
    paired = {pair[source.name] for pair in pairs}
    return {
        "matched": [record for record in on_time if record in paired],
        "unmatched": [record for record in on_time if record not in paired],
        "late": late,
        "rejected": rejected,
    }


def alone(sources, fates, fate):
    """A padded row for each record of `sources` that met `fate`."""
    return [{source.name: record} for source in sources for record in fates[source.name][fate]]


def rows_of(case, pairs, fates):
    if case.join in ("semi", "anti"):
        return alone([case.left], fates, "matched" if case.join == "semi" else "unmatched")
    padded = {"inner": [], "left": [case.left], "right": [case.right], "full": case.inputs}
    return pairs + alone(padded[case.join], fates, "unmatched")


def join(case):
    sorted_out = {source.name: event_time.sort_out(source) for source in case.inputs}
    on_time = (records for records, _, _ in sorted_out.values())
    pairs = [dict(zip(sorted_out, pair)) for pair in case.mode.pairs(*on_time)]
    fates = {
        source.name: fates_of(source, *sorted_out[source.name], pairs) for source in case.inputs
    }
    return Outcome(rows_of(case, pairs, fates), fates)
