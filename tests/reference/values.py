"""JSON and CSV text. Values are Python's, except that a number stays the text it was."""

import json
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Number:
    text: str


def parse_json(text):
    return json.loads(text, parse_int=Number, parse_float=Number)


def spell_json(value, escaped=False, gap=""):
    if isinstance(value, Number):
        return value.text
    if isinstance(value, list):
        return "[" + ",".join(spell_json(item) for item in value) + "]"
    if isinstance(value, dict):
        members = (
            f"{spell_json(name)}:{gap}{spell_json(member, escaped and isinstance(member, str))}"
            for name, member in value.items()
        )
        return "{" + f",{gap}".join(members) + "}"
    return json.dumps(value, ensure_ascii=escaped)


def as_text(value):
    """What a value is in a CSV cell or a key."""
    if value is None:
        return ""
    return value if isinstance(value, str) else spell_json(value)


def parse_csv(text, delimiter):
    """Rows of cells. Unlike the csv module, this drops the spaces around unquoted fields only."""
    stop = re.escape(delimiter)
    field = re.compile(rf'(?: *"((?:[^"]|"")*)" *|(?! *")([^{stop}\r\n]*))({stop}|\r\n|\r|\n)')
    rows, row, position = [], [], 0
    while position < len(text):
        match = field.match(text, position)
        if not match:
            raise ValueError(f"not CSV: {text[position:position + 60]!r}")
        quoted, bare, end = match.groups()
        row.append(bare.strip(" ") if quoted is None else quoted.replace('""', '"'))
        if end != delimiter:
            rows.append(tuple(row))
            row = []
        position = match.end()
    if row:
        raise ValueError(f"the last row does not end: {row!r}")
    return rows
