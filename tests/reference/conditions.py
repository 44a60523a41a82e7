"""Expressions over the field `v`, each as its text and its meaning. Null is None, and makes
every comparison fail."""

from dataclasses import dataclass
from decimal import Decimal

from values import Number, as_text

AMOUNTS = [None, "0", "1", "1.0", Number("1"), Number("1.00"), "2", Number("2.5"), "2.50", "-1"]


@dataclass(frozen=True)
class Condition:
    text: str
    meaning: object
    admits_null: bool = False

    def __call__(self, *rows):
        amounts = [row.amount for row in rows]
        return (self.admits_null or None not in amounts) and self.meaning(*amounts)


def amount_of(value):
    return Decimal(as_text(value)) if as_text(value) else None


EQUAL = Condition("left.v = right.v", lambda left, right: left == right)
AT_MOST = Condition("left.v <= right.v", lambda left, right: left <= right)
ON_PAIRS = [
    EQUAL,
    AT_MOST,
    Condition("left.v <> right.v", lambda left, right: left != right),
    Condition("right.v = left.v + 1 and left.v >= 0", lambda left, right: 1 <= right == left + 1),
    Condition("abs(left.v - right.v) < 1.5", lambda left, right: abs(left - right) < 1.5),
    Condition(
        "left.v = right.v or left.v is null", lambda left, right: left in (None, right), True
    ),
]
ZERO = Condition("v = 0", lambda amount: amount == 0)
ON_RECORDS = [
    ZERO,
    Condition("not v > 1", lambda amount: amount <= 1),
    Condition("v between 1 and 2.5", lambda amount: 1 <= amount <= 2.5),
    Condition("coalesce(v, 2) in (1, 2)", lambda amount: amount in (None, 1, 2), True),
]


@dataclass(frozen=True)
class GroupCondition:
    """For --many. It is given the partner's amount and the list of its members' amounts."""

    template: str
    meaning: object

    def text(self, many):
        return self.template.format(many=many, one="right" if many == "left" else "left")

    def __call__(self, partner, members):
        return self.meaning(partner.amount, [member.amount for member in members])


def known(amounts):
    return [amount for amount in amounts if amount is not None]


ON_GROUPS = [
    GroupCondition(
        "sum({many}.v) = {one}.v", lambda one, many: known(many) and sum(known(many)) == one
    ),
    GroupCondition("count({many}.v) = {one}.v", lambda one, many: len(known(many)) == one),
    GroupCondition("count(*) < 3", lambda _, many: len(many) < 3),
    GroupCondition(
        "{many}.v <= {one}.v",
        lambda one, many: None not in [one, *many] and max(many) <= one,
    ),
    GroupCondition(
        "{many}.v > 0 and sum({many}.v * 2) > 3",
        lambda _, many: None not in many and min(many) > 0 and sum(many) * 2 > 3,
    ),
]


def maybe(rng, share, choices):
    return rng.choice(choices) if rng.random() < share else None
