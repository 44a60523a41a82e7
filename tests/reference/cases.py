"""Random cases. Times, bounds and delays are small multiples of one tick, and keys are few, so
ties and exact boundaries are the rule."""

from dataclasses import dataclass

import conditions
import inputs
import modes
from conditions import maybe
from inputs import SECOND, Input, Record
from values import Number, as_text

START = 1798847990 * SECOND  # ten seconds before a midnight
TICKS = [1, 10**6, 250 * 10**6, SECOND, 60 * SECOND]

# As composite keys, (a, bc) and (ab, c) differ, and so do 42, 042 and 42.0.
KEYS = ["a", "ab", "bc", "c", "A", " a", "é", 'q"t', "x,y", "42", "042", "42.0", "k" * 70]
NUMERIC_KEYS = {"42", "42.0"}
TEXTS = ["", "plain", "007", "a,b", "a;b|c", "a\tb", 'say "hi"', '"', '5" disk', "two\nlines"]
TEXTS += ["cr\r\nlf", '",\n"', " padded ", "back\\slash", "ünï 日本 😀", "w" * 63, "xy" * 99]
JSON_VALUES = [None, True, Number("1.10"), Number("12345678901234567890"), Number("-1E+3")]
JSON_VALUES += [[], [Number("1"), "]"], {"k": "inner", "ts": None}]


@dataclass
class Stage:
    mode: modes.Mode
    join: str
    on: conditions.Condition | None
    left: Input | None  # None after `then`
    right: Input
    left_name: str
    left_sources: list  # the inputs that LEFT has parts of
    left_has_window: bool = False
    keyed_by: Input | None = None  # after `then`: whose key is that of the rows
    where: conditions.Condition | None = None  # after `then`: on the rows

    @property
    def inputs(self):
        return [self.left, self.right] if self.left else [self.right]

    @property
    def writes_pairs(self):
        return self.join not in ("semi", "anti")

    @property
    def left_layout(self):
        """The inputs that rows have parts of, and whether they have a window."""
        return self.left_sources, self.left_has_window

    @property
    def pair_layout(self):
        return self.left_sources + [self.right], self.left_has_window or self.mode.name == "window"

    @property
    def layout(self):
        return self.pair_layout if self.writes_pairs else self.left_layout


@dataclass
class Case:
    stages: list
    output_format: str | None
    select: list | None  # of (input, field)
    leftovers: str  # where they go: a "directory", files "by side", or files of "padded" rows
    untils: list | None = None  # of a series: each night's --until, or None for none

    @property
    def inputs(self):
        return [source for stage in self.stages for source in stage.inputs]


@dataclass
class Shape:
    """What the inputs of a case share."""

    tick: int
    start: int
    keys: list
    key_parts: int
    time_styles: list
    sizes: tuple  # the fewest and the most records
    spans: list  # in ticks
    bad_share: float
    notes: list | None = None
    amounts: list | None = None


def draw_times(rng, shape, count):
    disorder = rng.choice([0, 2, 6, 1000])
    span = rng.choice(shape.spans)
    ticks = [rng.randrange(span) for _ in range(count)]
    ticks.sort(key=lambda tick: tick + rng.uniform(0, disorder))
    return [shape.start + tick * shape.tick for tick in ticks]


def draw_key_part(rng, shape):
    if rng.random() < min(0.06, 6 / shape.sizes[1]):
        return rng.choice(["", None])
    text = rng.choice(shape.keys)
    return Number(text) if text in NUMERIC_KEYS and rng.random() < 0.5 else text


def draw_record(rng, shape, source, time, time_style, extras):
    is_json = source.format == "ndjson"
    is_first = not source.records  # it settles the format and the columns
    key = [draw_key_part(rng, shape) for _ in source.key_fields]
    values = {
        "id": f"{source.name}{len(source.records)}",
        "note": rng.choice(shape.notes or (TEXTS + JSON_VALUES if is_json else TEXTS)),
        "v": rng.choice(shape.amounts or conditions.AMOUNTS),
        source.time_field: inputs.time_value(rng, time, time_style),
    }
    values |= {name: rng.choice(choices) for name, choices in extras.items()}
    for field, part in zip(source.key_fields, key):
        name, _, member = field.partition(".")
        if part is not None or is_first or not is_json or rng.random() < 0.5:
            values[name] = {member: part} if member else part

    names = [name for name in source.columns if name in values]
    if is_json and not is_first and rng.random() < 0.2:
        rng.shuffle(names)
    fields = {name: values[name] if is_json else as_text(values[name]) for name in names}
    key = tuple(map(as_text, key))
    bad = not is_first and rng.random() < shape.bad_share
    return Record(time, key if all(key) else None, fields, conditions.amount_of(values["v"]), bad)


def draw_input(rng, shape, name, max_delay, extras):
    is_json = rng.random() < 0.4
    first_key = rng.choice(["k", "k", "ref.id" if is_json else "ref"])
    key_fields = [first_key, "k2"][: shape.key_parts]
    time_field = rng.choice(["ts", "ts", "at"])
    columns = ["id", "note", "v", time_field, *extras]
    columns += [field.partition(".")[0] for field in key_fields]
    rng.shuffle(columns)
    source = Input(
        name=name,
        format="ndjson" if is_json else "csv",
        delimiter=rng.choice(",,,,;|\t"),
        columns=columns,
        key_fields=key_fields,
        time_field=time_field,
        max_delay=max_delay,
        records=[],
    )
    time_style = rng.choice(shape.time_styles)
    count = max(rng.randint(*shape.sizes), is_json)
    for time in draw_times(rng, shape, count):
        source.records.append(draw_record(rng, shape, source, time, time_style, extras))
    return source


def draw_delays(rng, tick):
    left, right = (rng.choice([0, 1, 2, 5]) * tick for _ in range(2))
    streaming = [(left, left), (left, right), (left, None), (None, right)]
    return rng.choice([(None, None)] * 2 + streaming)


def draw_shape(rng, sizes):
    key_parts = rng.choice([0, 1, 1, 1, 1, 2, 2])
    tick, size = rng.choice(TICKS), rng.choice(sizes)
    start = rng.choice([START, START, START, -7 * tick])
    zoned = ["utc", "offset"] + (["epoch", "mixed"] if start > 0 else [])
    return Shape(
        tick=tick,
        start=start,
        keys=KEYS[:4] if key_parts == 2 else rng.sample(KEYS, rng.choice([1, 2, 3, 8])),
        key_parts=key_parts,
        time_styles=rng.choice([["zoneless"]] + [zoned] * 3),
        sizes=(0, size),
        spans=[3, 12, size + 1],
        bad_share=rng.choice([0, 0, 0.1]),
    )


def draw_where(rng, source):
    """The first record of JSON settles its columns, so that one is kept."""
    where = maybe(rng, 0.2, conditions.ON_RECORDS)
    return where if where and (source.format == "csv" or where(source.records[0])) else None


def draw_stage(rng, shape, mode_class, earlier, is_last):
    mode = mode_class.draw(rng, shape.tick)
    mode.cogroup &= is_last and not earlier
    join = rng.choice(["inner", "left", "right", "full"] if mode.cogroup else mode.joins)
    on = None if mode.cogroup else maybe(rng, 0.3, conditions.ON_PAIRS)
    number = len(earlier) + 1 if earlier else ""
    names = rng.choice([("left", "right"), ("left", "right"), ("orders", "paid")])
    delays = draw_delays(rng, shape.tick)
    right = draw_input(rng, shape, f"{names[1]}{number}", delays[1], mode.right_fields)
    if earlier:
        stage = Stage(mode, join, on, None, right, f"left{number}", *earlier[-1].layout)
        stage.keyed_by = rng.choice(stage.left_sources)
        stage.where = maybe(rng, 0.15, conditions.ON_RECORDS)
    else:
        left = draw_input(rng, shape, names[0], delays[0], {})
        stage = Stage(mode, join, on, left, right, left.name, [left])
    for source in stage.inputs:
        source.where = draw_where(rng, source)
        source.unique = maybe(rng, 0.2, [("v",), ("v",), ("note", "v")]) or ()
    if mode.takes_table and (is_last or join not in ("right", "full")) and rng.random() < 0.3:
        is_timeless = mode.name == "regular" and is_last and rng.random() < 0.5
        for source in stage.inputs if is_timeless else [right]:
            source.is_timed, source.max_delay = False, None
    return stage


def finish(rng, *settings):
    case = Case(*settings)
    for source in case.inputs:
        inputs.spell_file(rng, source)
    return case


def draw(rng, mode_classes):
    shape = draw_shape(rng, [4, 15, 15, 40, 40, 100] if len(mode_classes) == 1 else [15, 30])
    stages = []
    for number, mode_class in enumerate(mode_classes, 1):
        stages.append(draw_stage(rng, shape, mode_class, stages, number == len(mode_classes)))
    shown, _ = stages[-1].layout
    select = [(source, field) for source in reversed(shown) for field in ("id", "note")]
    return finish(
        rng,
        stages,
        rng.choice([None, None, "csv", "tsv", "ndjson"]),
        select if rng.random() < 0.2 and not stages[-1].mode.cogroup else None,
        rng.choice(["directory", "by side", "padded"]),
    )


def draw_chain(rng):
    return draw(rng, rng.choices(modes.ALL, k=rng.choice([2, 2, 3, 4])))
