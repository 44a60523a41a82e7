"""Random cases. Times, bounds and delays are small multiples of one tick, and keys are few, so
ties and exact boundaries are the rule."""

from dataclasses import dataclass

import inputs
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
class Case:
    mode: object
    join: str
    left: Input
    right: Input
    output_format: str | None
    select: list | None  # of (input, field)
    leftovers: str  # where they go: a "directory", files "by side", or files of "padded" rows

    @property
    def inputs(self):
        return [self.left, self.right]


@dataclass
class Shape:
    """What the inputs of a case share."""

    tick: int
    keys: list
    key_parts: int
    time_styles: list
    size: int
    bad_share: float


def draw_times(rng, shape, count):
    disorder = rng.choice([0, 2, 6, 1000])
    span = rng.choice([3, 12, shape.size + 1])
    ticks = [rng.randrange(span) for _ in range(count)]
    ticks.sort(key=lambda tick: tick + rng.uniform(0, disorder))
    return [START + tick * shape.tick for tick in ticks]


def draw_key_part(rng, shape):
    if rng.random() < 0.06:
        return rng.choice(["", None])
    text = rng.choice(shape.keys)
    return Number(text) if text in NUMERIC_KEYS and rng.random() < 0.5 else text


def draw_record(rng, shape, source, time, time_style):
    is_json = source.format == "ndjson"
    is_first = not source.records  # it settles the format and the columns
    key = [draw_key_part(rng, shape) for _ in source.key_fields]
    values = {
        "id": f"{source.name}{len(source.records)}",
        "note": rng.choice(TEXTS + JSON_VALUES if is_json else TEXTS),
        source.time_field: inputs.time_value(rng, time, time_style),
    }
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
    return Record(time, key if all(key) else None, fields, bad)


def draw_input(rng, shape, name, max_delay):
    is_json = rng.random() < 0.4
    first_key = rng.choice(["k", "k", "ref.id" if is_json else "ref"])
    key_fields = [first_key, "k2"][: shape.key_parts]
    time_field = rng.choice(["ts", "ts", "at"])
    columns = ["id", "note", time_field] + [field.partition(".")[0] for field in key_fields]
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
    count = rng.randint(1 if is_json else 0, shape.size)
    for time in draw_times(rng, shape, count):
        source.records.append(draw_record(rng, shape, source, time, time_style))
    inputs.spell_file(rng, source)
    return source


def draw_delays(rng, tick):
    left, right = (rng.choice([0, 1, 2, 5]) * tick for _ in range(2))
    streaming = [(left, left), (left, right), (left, None), (None, right)]
    return rng.choice([(None, None)] * 2 + streaming)


def draw(rng, mode):
    key_parts = rng.choice([0, 1, 1, 1, 1, 2, 2])
    shape = Shape(
        tick=rng.choice(TICKS),
        keys=KEYS[:4] if key_parts == 2 else rng.sample(KEYS, rng.choice([1, 2, 3, 8])),
        key_parts=key_parts,
        time_styles=rng.choice([["zoneless"]] + [["utc", "offset", "epoch", "mixed"]] * 3),
        size=rng.choice([4, 15, 15, 40, 40, 100]),
        bad_share=rng.choice([0, 0, 0.1]),
    )
    names = rng.choice([("left", "right"), ("left", "right"), ("orders", "paid")])
    delays = draw_delays(rng, shape.tick)
    left, right = (draw_input(rng, shape, name, delay) for name, delay in zip(names, delays))
    join = rng.choice(mode.joins)
    shown = [left] if join in ("semi", "anti") else [right, left]
    select = [(source, field) for source in shown for field in ("id", "note")]
    return Case(
        mode=mode.draw(rng, shape.tick),
        join=join,
        left=left,
        right=right,
        output_format=rng.choice([None, None, "csv", "tsv", "ndjson"]),
        select=select if rng.random() < 0.2 else None,
        leftovers=rng.choice(["directory", "by side", "padded"]),
    )
