"""Cases of a few megabytes. In most, a record with a rare key stays while thousands come and go
behind it, so that stores are compacted; and one key is hot enough for reconcile to index it."""

from math import inf

import cases
from conditions import AT_MOST, EQUAL, ON_GROUPS, ZERO
from inputs import SECOND
from modes import Broadcast, Many, Nearest, Reconcile, Temporal, Window

SIZE = 2000
FEW_KEYS = ["a"] * 6 + ["b"]
ONE_STEADY_KEY = ["a"] * 60 + [f"k{number}" for number in range(1500)]

# The mode, --on, and the keys.
SCENARIOS = [
    (Reconcile(-inf, inf, compare=EQUAL), None, FEW_KEYS),
    (Reconcile(-inf, 300 * SECOND), EQUAL, FEW_KEYS),
    (Reconcile(20 * SECOND, inf, compare=EQUAL), AT_MOST, FEW_KEYS),
    (Nearest(-20 * SECOND, 30 * SECOND, compare=EQUAL), None, ONE_STEADY_KEY),
    (Many(-inf, 5 * SECOND, compare=ON_GROUPS[0]), None, ONE_STEADY_KEY),
    (Temporal(strict=True, delete_if=ZERO), None, FEW_KEYS),
    (Temporal("nearest"), None, FEW_KEYS),
    (Broadcast("rule", "test", ZERO), None, FEW_KEYS),
    (Window("session", 70 * SECOND, 0), EQUAL, ONE_STEADY_KEY),
]


def draw(rng, seed):
    mode, on, keys = SCENARIOS[seed % len(SCENARIOS)]
    shape = cases.Shape(
        tick=SECOND,
        start=cases.START,
        keys=keys,
        key_parts=1,
        time_styles=["epoch"],
        sizes=(SIZE, SIZE),
        spans=[SIZE],
        bad_share=0,
        notes=["x" * 2500],
        amounts=[str(amount) for amount in range(30)],
    )
    left = cases.draw_input(rng, shape, "left", None, {})
    right = cases.draw_input(rng, shape, "right", None, mode.right_fields)
    for source in (left, right):
        pin(source)
    stage = cases.Stage(mode, rng.choice(["inner", "left"]), on, left, right, "left", [left])
    return cases.finish(rng, [stage], "csv", [(left, "id"), (right, "id")], "padded")


def pin(source):
    """Gives the earliest record a key and a rule id that no other has."""
    record = min(source.records, key=lambda record: record.time)
    name, _, member = source.key_fields[0].partition(".")
    record.key = (source.name,)
    record.fields[name] = {member: source.name} if member else source.name
    if "rule" in record.fields:
        record.fields["rule"] = "pinned"
