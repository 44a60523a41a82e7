"""Event time: which records of a file take part in a join, and in what order."""

from math import inf


def fate_of(source, record, watermark):
    if record.malformed:
        return "rejected"
    if source.where and not source.where(record):
        return "filtered"
    if record.bad and source.is_timed:
        return "rejected"
    return "late" if record.time < watermark else "on time"


def sort_out(source):
    """Returns the records on time, in event-time order, and the others by their fate."""
    fates = {"on time": [], "late": [], "rejected": [], "filtered": []}
    watermark = -inf
    for record in source.records:
        fate = fate_of(source, record, watermark)
        fates[fate].append(record)
        if fate == "on time" and source.max_delay is not None:
            watermark = max(watermark, record.time - source.max_delay)
    return sorted(fates.pop("on time"), key=lambda record: record.time), fates
