"""Holds what tjoin wrote against the model. Rows have no fixed order, so they are multisets."""

import json
from collections import Counter
from datetime import datetime, timedelta

from values import Number, as_text, parse_csv, parse_json, spell_json

DELIMITERS = {"csv": ",", "tsv": "\t"}
COUNTS = "read carried matched mismatched unmatched late rejected filtered pending".split()
WINDOW = ["window_start", "window_end"]
GROUP = ["key", "left_count", "right_count"]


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


def flat_columns(sources, select):
    """Maps the name of each column to its input and field."""
    if select:
        return {f"{source.name}_{field}": (source, field) for source, field in select}
    columns = {}
    for source in sources:
        for field in source.columns:
            columns[f"{source.name}.{field}" if field in columns else field] = (source, field)
    return columns


def value_in(row, source, field):
    """None for padding, and for a missing member."""
    return row.parts[source.name].fields.get(field) if source.name in row.parts else None


def spell_time(time):
    seconds, nanoseconds = divmod(time, 10**9)
    fraction = f"{nanoseconds:09}".removesuffix("000").removesuffix("000")
    return f"{(datetime(1970, 1, 1) + timedelta(seconds=seconds)).isoformat()}.{fraction}Z"


def window_of(row):
    return dict(zip(WINDOW, map(spell_time, row.window) if row.window else (None, None)))


def members_of(row, layout, select, is_json):
    sources, has_window = layout
    if is_json and not select:
        members = dict.fromkeys(source.name for source in sources)
        members |= {name: record.fields for name, record in row.parts.items()}
    else:
        members = {name: value_in(row, *at) for name, at in flat_columns(sources, select).items()}
    return members | (window_of(row) if has_window and not select else {})


def members_of_group(row, is_json):
    counts = (Number(str(len(rows))) for rows in row.group)
    members = dict(zip(GROUP, [",".join(row.key), *counts])) | window_of(row)
    arrays = ([each.first.fields for each in rows] for rows in row.group)
    return members | (dict(zip(["left", "right"], arrays)) if is_json else {})


def check_table(what, text, case, header, rows):
    if row_format(case) == "ndjson":
        actual = (spell_json(parse_json(line)) for line in lines_of(text))
        expect_items(what, actual, map(spell_json, rows))
        return
    actual_header, *actual = parse_csv(text, DELIMITERS[row_format(case)])
    expect(f"the header of {what}", actual_header, tuple(header))
    expect_items(what, actual, (tuple(map(as_text, row.values())) for row in rows))


def check_rows(name, files, case, layout, select, rows):
    sources, has_window = layout
    header = [*flat_columns(sources, select), *(WINDOW if has_window and not select else [])]
    members = (members_of(row, layout, select, row_format(case) == "ndjson") for row in rows)
    check_table(name, files[name], case, header, members)


def check_as_read(what, text, source, records):
    if source.format == "ndjson":
        expect_items(what, lines_of(text), (record.raw for record in records))
        return
    header, *actual = parse_csv(text.removeprefix("\ufeff"), source.delimiter)
    expect(f"the header of {what}", header, tuple(source.columns))
    expect_items(what, actual, (tuple(record.fields.values()) for record in records))
    for record in records:
        assert record.raw in text, f"{what} does not have {record.raw!r} as it was read"


def select_of(case, stage):
    """--select shapes the last stage's side outputs too, if their rows are like the main ones."""
    return case.select if stage is case.stages[-1] and stage.writes_pairs else None


def check_leftovers(case, stage, outcome, files, fate):
    left, right = (fates.get(fate, []) for fates in outcome.fates)
    if case.leftovers == "padded":
        name = f"{stage.right.name}.{fate}"
        check_rows(name, files, case, stage.pair_layout, select_of(case, stage), left + right)
        return
    for source, rows in [(stage.left, left), (stage.right, right)]:
        if source:
            name = f"{source.name}.{fate}.{source.format}"
            check_as_read(name, files[name], source, [row.first for row in rows])
        elif case.leftovers == "directory" and fate == "unmatched":
            name = f"{stage.left_name}.{fate}.{row_format(case)}"
            check_rows(name, files, case, stage.left_layout, None, rows)


def check_mismatched(case, stage, outcome, files):
    name = f"{stage.right.name}.mismatched"
    if case.leftovers == "directory":
        is_first = stage is next(each for each in case.stages if each.mode.name == "reconcile")
        number = "" if is_first else stage.left_name.removeprefix("left")
        name = f"mismatched{number}.{row_format(case)}"
    check_rows(name, files, case, stage.pair_layout, select_of(case, stage), outcome.mismatched)


def rejects_in(text):
    return [(each["input"], each["line"], each["raw"]) for each in map(json.loads, lines_of(text))]


def counts_in(text):
    stats = json.loads(text)
    inputs = stats["inputs"].items()
    return stats["rows"], {name: {c: counts[c] for c in COUNTS} for name, counts in inputs}


def expected_counts(fates):
    counts = {count: len(fates.get(count, [])) for count in COUNTS}
    return counts | {"read": sum(counts.values())}


def check_main(case, rows, files):
    name = f"matched.{row_format(case)}" if case.leftovers == "directory" else "stdout"
    if case.stages[-1].mode.cogroup:
        members = (members_of_group(row, row_format(case) == "ndjson") for row in rows)
        check_table(name, files[name], case, GROUP + WINDOW, members)
    else:
        check_rows(name, files, case, case.stages[-1].layout, case.select, rows)


def check(case, outcomes, files):
    check_main(case, outcomes[-1].rows, files)
    counts, rejected = {}, []
    for stage, outcome in zip(case.stages, outcomes):
        for fate in ("unmatched", "late"):
            check_leftovers(case, stage, outcome, files, fate)
        if stage.mode.name == "reconcile":
            check_mismatched(case, stage, outcome, files)
        for name, fates in zip([stage.left_name, stage.right.name], outcome.fates):
            counts[name] = expected_counts(fates)
            rejected += [(name, row.first.line, row.first.raw) for row in fates.get("rejected", [])]

    rejects = "".join(text for name, text in files.items() if name.endswith("rejects.ndjson"))
    expect_items("the rejects", rejects_in(rejects), rejected)
    expect("stats.json", counts_in(files["stats.json"]), (len(outcomes[-1].rows), counts))


def check_same(first, files):
    """Byte for byte, but for the timings in the statistics and the file names in the rejects."""
    expect("the list of outputs", sorted(files), sorted(first))
    for name, text in files.items():
        read = rejects_in if "rejects" in name else counts_in if name == "stats.json" else str
        assert read(text) == read(first[name]), f"{name} is not that of one thread on plain files"
