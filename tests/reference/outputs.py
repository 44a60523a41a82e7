"""Holds what tjoin wrote against the model. Rows have no fixed order, so they are multisets."""

import json
from collections import Counter

import model
from values import as_text, parse_csv, parse_json, spell_json

DELIMITERS = {"csv": ",", "tsv": "\t"}
COUNTS = "read carried matched mismatched unmatched late rejected filtered pending".split()


def expect(what, actual, expected):
    assert actual == expected, f"{what} is {actual!r}, not {expected!r}"


def expect_items(what, actual, expected):
    actual, expected = Counter(actual), Counter(expected)
    lacking, surplus = list(expected - actual), list(actual - expected)
    assert actual == expected, f"{what}\n  lacks {lacking[:3]}\n  should not have {surplus[:3]}"


def lines_of(text):
    *lines, rest = text.split("\n")
    expect("the text after the last newline", rest, "")
    return [line.removesuffix("\r") for line in lines]


def row_format(case):
    all_csv = all(source.format == "csv" for source in case.inputs)
    return case.output_format or ("csv" if all_csv else "ndjson")


def flat_columns(case, sources):
    """Maps the name of each column to its input and field."""
    if case.select:
        return {f"{source.name}_{field}": (source, field) for source, field in case.select}
    columns = {}
    for source in sources:
        for field in source.columns:
            columns[f"{source.name}.{field}" if field in columns else field] = (source, field)
    return columns


def value_in(row, source, field):
    """None for padding, a missing member, and an empty CSV field."""
    value = row[source.name].fields.get(field) if source.name in row else None
    return None if source.format == "csv" and value == "" else value


def json_row(case, sources, row):
    if case.select:
        columns = flat_columns(case, sources)
        return {name: value_in(row, *column) for name, column in columns.items()}
    return {s.name: row[s.name].fields if s.name in row else None for s in sources}


def check_rows(what, text, case, sources, rows):
    if row_format(case) == "ndjson":
        actual = (spell_json(parse_json(line)) for line in lines_of(text))
        expect_items(what, actual, (spell_json(json_row(case, sources, row)) for row in rows))
        return
    columns = flat_columns(case, sources)
    header, *actual = parse_csv(text, DELIMITERS[row_format(case)])
    expect(f"the header of {what}", header, tuple(columns))
    cells = (tuple(as_text(value_in(row, *column)) for column in columns.values()) for row in rows)
    expect_items(what, actual, cells)


def check_as_read(what, text, source, records):
    if source.format == "ndjson":
        expect_items(what, lines_of(text), (record.raw for record in records))
        return
    header, *actual = parse_csv(text.removeprefix("\ufeff"), source.delimiter)
    expect(f"the header of {what}", header, tuple(source.columns))
    expect_items(what, actual, (tuple(record.fields.values()) for record in records))
    for record in records:
        assert record.raw in text, f"{what} does not have {record.raw!r} as it was read"


def check_leftovers(case, outcome, files, fate):
    if case.leftovers == "padded":
        rows = model.alone(case.inputs, outcome.fates, fate)
        check_rows(fate, files[fate], case, case.inputs, rows)
        return
    for source in case.inputs:
        name = f"{source.name}.{fate}.{source.format}"
        check_as_read(name, files[name], source, outcome.fates[source.name][fate])


def rejects_in(text):
    return [(each["input"], each["line"], each["raw"]) for each in map(json.loads, lines_of(text))]


def counts_in(text):
    stats = json.loads(text)
    inputs = stats["inputs"].items()
    return stats["rows"], {name: {c: counts[c] for c in COUNTS} for name, counts in inputs}


def expected_counts(source, fates):
    counts = {count: len(fates.get(count, [])) for count in COUNTS}
    return counts | {"read": len(source.records)}


def check(case, outcome, files):
    main = f"matched.{row_format(case)}" if case.leftovers == "directory" else "stdout"
    shown = [case.left] if case.join in ("semi", "anti") else case.inputs
    check_rows(main, files[main], case, shown, outcome.rows)
    for fate in ("unmatched", "late"):
        check_leftovers(case, outcome, files, fate)

    rejected = [
        (source.name, record.line, record.raw)
        for source in case.inputs
        for record in outcome.fates[source.name]["rejected"]
    ]
    expect_items("rejects.ndjson", rejects_in(files["rejects.ndjson"]), rejected)
    counts = {s.name: expected_counts(s, outcome.fates[s.name]) for s in case.inputs}
    expect("stats.json", counts_in(files["stats.json"]), (len(outcome.rows), counts))


def check_same(first, files):
    """Byte for byte, but for the timings in the statistics and the file names in the rejects."""
    essence = {"stats.json": counts_in, "rejects.ndjson": rejects_in}
    expect("the list of outputs", sorted(files), sorted(first))
    for name, text in files.items():
        read = essence.get(name, str)
        assert read(text) == read(first[name]), f"{name} is not that of one thread on plain files"
