"""Records, and the many ways to spell them in a file."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from decimal import Decimal

from values import Number, as_text, spell_json

SECOND = 10**9
EPOCH_UNITS = [SECOND, 10**6, 10**3, 1]


@dataclass(eq=False)
class Record:
    time: int  # nanoseconds
    key: tuple | None  # None matches nothing
    fields: dict
    amount: Decimal | None  # the field `v`
    bad: bool = False
    malformed: bool = False  # bad in more than its time; set, like the rest, by `spell_file`
    raw: str = ""
    line: int = 0
    night: int = 0  # in a series


@dataclass(eq=False)
class Input:
    name: str
    format: str
    delimiter: str
    columns: list
    key_fields: list
    time_field: str
    max_delay: int | None
    records: list
    where: object = None
    unique: tuple = ()
    is_timed: bool = True
    text: str = ""

    @property
    def file(self):
        return f"{self.name}.{self.format}"


def iso_time(rng, time, zone_minutes):
    seconds, nanoseconds = divmod(time, SECOND)
    zone = timezone(timedelta(minutes=zone_minutes or 0))
    spelled = datetime.fromtimestamp(seconds, zone).isoformat(rng.choice("TTT "))
    fraction = f"{nanoseconds:09}".rstrip("0").ljust(rng.choice([0, 0, 3, 6, 9]), "0")
    suffix = {None: "", 0: "Z"}.get(zone_minutes, spelled[19:])
    return spelled[:19] + (f".{fraction}" if fraction else "") + suffix


def time_value(rng, time, style):
    if style == "mixed":
        style = rng.choice(["utc", "offset", "epoch"])
    if style == "epoch":
        return Number(str(time // rng.choice([unit for unit in EPOCH_UNITS if time % unit == 0])))
    zones = {"zoneless": [None], "utc": [0], "offset": [0, 60, -480, 345]}
    return iso_time(rng, time, rng.choice(zones[style]))


def csv_field(rng, text, delimiter, untidy):
    needs_quotes = text[:1] in (" ", '"') or text[-1:] == " "
    needs_quotes = needs_quotes or any(each in text for each in delimiter + "\r\n")
    if needs_quotes or rng.random() < (0.7 if '"' in text else untidy):
        return '"' + text.replace('"', '""') + '"'
    if rng.random() < untidy:
        return " " * rng.randrange(3) + text + " " * rng.randrange(3)
    return text


def spell_record(rng, source, record, untidy):
    if source.format == "ndjson":
        gap = " " if rng.random() < untidy else ""
        return spell_json(record.fields, escaped=rng.random() < untidy, gap=gap)
    texts = (as_text(value) for value in record.fields.values())
    return source.delimiter.join(csv_field(rng, text, source.delimiter, untidy) for text in texts)


def spell_bad_record(rng, source, record):
    if rng.random() < 0.5:
        record.fields[source.time_field] = rng.choice(["soon", "2027-02-30T10:00:00Z", ""])
        return spell_record(rng, source, record, 0)
    record.malformed = True
    raw = spell_record(rng, source, record, 0)
    return raw + source.delimiter + "extra" if source.format == "csv" else raw[:-1]


def spell_file(rng, source):
    """Sets the text of `source`, and the raw text and line of its records."""
    untidy = rng.choice([0, 0, 0.05, 0.4])
    for record in source.records:
        if record.bad:
            record.raw = spell_bad_record(rng, source, record)
        else:
            record.raw = spell_record(rng, source, record, untidy)
    assemble_file(rng, source, blank_share=untidy / 4)


def assemble_file(rng, source, blank_share=0):
    is_csv = source.format == "csv"
    newline = rng.choice(["\n", "\n", "\r\n", "\r" if is_csv else "\n"])
    pieces = []
    if is_csv:
        pieces.append(rng.choice(["", "", "\ufeff"]) + source.delimiter.join(source.columns))
    line = len(pieces) + 1
    for record in source.records:
        record.line = line
        pieces.append(record.raw)
        line += 1 + record.raw.replace("\r\n", "\n").replace("\r", "\n").count("\n")
        if rng.random() < blank_share:
            pieces.append("")
            line += 1
    source.text = newline.join(pieces) + rng.choice([newline, newline, ""])
