"""Event time: which records of a file take part in a join, and in what order."""


def sort_out(source):
    """Returns the records on time, in event-time order, then the late and the rejected ones."""
    on_time, late, rejected = [], [], []
    for record in source.records:
        if record.bad:
            rejected.append(record)
        elif is_late(record, on_time, source.max_delay):
            late.append(record)
        else:
            on_time.append(record)
    return sorted(on_time, key=lambda record: record.time), late, rejected


def is_late(record, read_before, max_delay):
    if max_delay is None:
        return False
    return any(record.time < earlier.time - max_delay for earlier in read_before)
