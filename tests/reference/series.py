"""A case cut into nights that share a --state file. Wherever the cuts fall, the nights' outputs
together are those of one long run, and each night's counts add up."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import replace

import cases
import event_time
import inputs
import model
import modes
import outputs
import runs
from outputs import expect, expect_items
from values import parse_csv, parse_json, spell_json

LONG_DELAY = 10**15
OUTCOMES = ["matched", "mismatched", "unmatched", "late", "rejected", "filtered"]


def timed_inputs(case):
    return [source for source in case.inputs if source.is_timed]


def cut_by_place(rng, case, count):
    for source in timed_inputs(case):
        source.max_delay = LONG_DELAY if source.max_delay is None else source.max_delay
        cuts = sorted(rng.randint(0, len(source.records)) for _ in range(count - 1))
        for place, record in enumerate(source.records):
            record.night = bisect_right(cuts, place)
    case.untils = [None] * (count - 1)


def cut_by_time(rng, case, count):
    """A record may come on an earlier night than it must."""
    times = [record.time for source in case.inputs for record in source.records] or [0]
    case.untils = sorted(rng.choice(times) + rng.choice([0, 0, 1]) for _ in range(count - 1))
    for source in timed_inputs(case):
        source.max_delay = None
        for record in source.records[1:]:  # the first settles the columns
            record.night = max(bisect_right(case.untils, record.time) - (rng.random() < 0.2), 0)
        source.records.sort(key=lambda record: record.night)
        inputs.assemble_file(rng, source)


def is_suitable(case):
    for stage in case.stages:
        # A table is read afresh, so each night would pad its records again.
        if not stage.right.is_timed and stage.join in ("right", "full"):
            return False
    for source in case.inputs:
        # A repeat behind the watermark is late in one run, but filtered in the next.
        if source.unique and event_time.sort_out(source)[1]["late"]:
            return False
        # A JSON file in which no record has the key is an error.
        names = {field.partition(".")[0] for field in source.key_fields}
        sound = {each.night for each in source.records if not each.bad and names <= {*each.fields}}
        if source.format == "ndjson" and sound != {record.night for record in source.records}:
            return False
    return case.inputs[0].is_timed


def draw(rng):
    case = cases.draw_chain(rng) if rng.random() < 0.3 else cases.draw(rng, [rng.choice(modes.ALL)])
    case.leftovers = "directory"
    # The columns of JSON depend on the night's first record, and so would the default format.
    is_flat = all(source.format == "csv" for source in case.inputs)
    case.output_format = rng.choice(["csv", "ndjson"]) if is_flat else "ndjson"
    rng.choice([cut_by_place, cut_by_time])(rng, case, rng.randint(2, 5))
    if not is_suitable(case):
        raise model.Unsuitable
    return case


def text_of_night(rng, source, night):
    lines = [record.raw for record in source.records if record.night == night]
    if source.format == "csv" and (lines or rng.random() < 0.4):
        lines.insert(0, source.delimiter.join(source.columns))
    return "".join(f"{line}\n" for line in lines)


def vary_select(rng, select):
    """Another order, and other fields, give records other slots."""
    columns = select + [(source, "v") for source in dict(select) if rng.random() < 0.5]
    return rng.sample(columns, len(columns))


def run_night(rng, runner, case, night):
    for source in timed_inputs(case):
        source.text = text_of_night(rng, source, night)
    variant = runs.draw_variant(rng, case) if rng.random() < 0.3 else runs.plain_variant(case)
    for index, source in enumerate(case.inputs):
        if not source.text and rng.random() < 0.5:
            variant.routes[index] = "null"
    words = ["--state", "../state", *(["--memory", "1M"] if rng.random() < 0.2 else [])]
    if night == len(case.untils):
        words += ["--drain"]
    elif case.untils[night] is not None:
        words += ["--until", outputs.spell_time(case.untils[night])]
    tonight = replace(case, select=case.select and vary_select(rng, case.select))
    return runner.run(tonight, variant, words)


def rows_in(name, text, source):
    """Without empty columns, which are unknown until their input has had a header."""
    if name == "rejects.ndjson":
        return [(input_name, raw) for input_name, _, raw in outputs.rejects_in(text)]
    if name.endswith(".ndjson"):
        rows = map(parse_json, outputs.lines_of(text))
        rows = [[(key, spell_json(value)) for key, value in row.items()] for row in rows]
    else:
        delimiter = source.delimiter if source else ","
        header, *cells = parse_csv(text.removeprefix("\ufeff"), delimiter) or [()]
        # Which input's column has the bare name depends on the headers known, too.
        header = [column.rpartition(".")[2] for column in header]
        rows = [zip(header, row) for row in cells]
    return [tuple(sorted(c for c in row if c[1] and not c[0].endswith("_v"))) for row in rows]


def contents_of(case, files):
    """The rows of each output, by its name less the extension. Tables have no part in them."""
    sources, contents = {source.name: source for source in case.inputs}, defaultdict(list)
    for name, text in files.items():
        source = sources.get(name.partition(".")[0])
        if name not in ("stats.json", "stdout") and (not source or source.is_timed):
            contents[name.rpartition(".")[0]] = rows_in(name, text, source)
    contents["rejects"] = [each for each in contents["rejects"] if sources[each[0]].is_timed]
    return contents


def check(rng, runner, case, long_run):
    tables = {source.name for source in case.inputs if not source.is_timed}
    contents, totals, pending, row_count = defaultdict(list), defaultdict(Counter), Counter(), 0
    for night in range(len(case.untils) + 1):
        files = run_night(rng, runner, case, night)
        tonight = contents_of(case, files)
        rows, counts = outputs.counts_in(files["stats.json"])
        row_count += rows
        for name, own in counts.items():
            fates = sum(own[count] for count in [*OUTCOMES, "pending"])
            expect(f"the sum of {name}'s outcomes", fates, own["read"] + own["carried"])
            expect(f"what {name} carried", own["carried"], pending[name])
            pending[name] = len(tonight.pop(f"{name}.pending", []))
            expect(f"{name}'s pending count", own["pending"], pending[name])
            totals[name].update(own)
        for name, rows in tonight.items():
            contents[name] += rows

    expect("what is pending after --drain", pending.total(), 0)
    for name, rows in contents_of(case, long_run).items():
        expect_items(f"{name}, over all nights,", contents[name], rows)
    rows, counts = outputs.counts_in(long_run["stats.json"])
    expect("the number of rows", row_count, rows)
    for name in counts.keys() - tables:
        for count in ["read", *OUTCOMES]:
            expect(f"the total {count} of {name}", totals[name][count], counts[name][count])
