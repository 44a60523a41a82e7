"""Event time: which records of a file take part in a join, and in what order."""

from math import inf

from values import as_text


def fate_of(source, record, watermark):
    if record.malformed:
        return "rejected"
    if source.where and not source.where(record):
        return "filtered"
    if record.bad and source.is_timed:
        return "rejected"
    return "late" if record.time < watermark else "on time"


def identity_of(source, record):
    """What --unique goes by. A record with all those fields empty is a copy of no other."""
    texts = [as_text(record.fields[field]) for field in source.unique]
    return (record.time if source.is_timed else None, *texts) if any(texts) else record


def sort_out(source):
    """Returns the records on time, in event-time order, and the others by their fate."""
    fates = {"on time": [], "late": [], "rejected": [], "filtered": []}
    watermark, seen = -inf, set()
    for record in source.records:
        fate = fate_of(source, record, watermark)
        if fate == "on time":
            if source.max_delay is not None:
                watermark = max(watermark, record.time - source.max_delay)
            identity = identity_of(source, record)
            fate = "filtered" if identity in seen else fate
            seen.add(identity)
        fates[fate].append(record)
    return sorted(fates.pop("on time"), key=lambda record: record.time), fates
