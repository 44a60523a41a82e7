"""The work that is timed, and its targets."""

from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

import joins
from joins import PAID_IN_TIME, Join
from rows import Tidy, in_any_order, unpadded


class Sink(Enum):
    NULL = "null"
    PIPE = "pipe"
    FILE = "file"
    ZSTD = "zstd"
    FOLDER = "folder"


@dataclass(frozen=True)
class Case:
    name: str
    join: Join
    inputs: list[str]
    options: str  # for tjoin alone, in each stage
    target: float | None = None  # the faster peer's time over tjoin's
    memory_target: float | None = None  # DuckDB's peak over tjoin's
    size: float = 1  # the share of data.FULL_ROWS that it runs on
    piped: bool = False  # LEFT comes from a pipe
    sink: Sink = Sink.NULL
    as_ndjson: bool = False  # every program writes that
    tidy: Tidy | None = None  # applied to each row before the rows are compared


def orders(spelling: str) -> list[str]:
    return [f"orders.{spelling}", f"payments.{spelling}"]


STREAM = "--max-delay 5s"
IN_ORDER = "--max-delay 0"
LEFT_IN_ORDER = "--left-max-delay 0"
ORDERS = orders("csv")
ORDERS_TWICE = ["orders.csv", "orders.quoted.csv"]
QUOTES = ["trades.csv", "quotes.csv"]
DESKS = ["trades.csv", "desks.csv"]
ACCOUNTS = ["trades.csv", "accounts.csv"]

HEADLINE_CASES = [
    Case("csv", PAID_IN_TIME, ORDERS, STREAM, 10, memory_target=8),
    Case("csv-quoted", PAID_IN_TIME, orders("quoted.csv"), STREAM, 8),
    Case("csv-unbounded", PAID_IN_TIME, ORDERS, "", 5),
    Case("ndjson", PAID_IN_TIME, orders("ndjson"), STREAM, 5, memory_target=8),
    Case("ndjson-zstd", PAID_IN_TIME, orders("ndjson.zst"), STREAM, 3),
    Case("kafka", joins.PAID_IN_KAFKA, orders("kcat"), STREAM, 5),
    Case("temporal", joins.quote_at_trade("backward"), QUOTES, IN_ORDER, 8),
    Case("window", joins.PAID_IN_WINDOW, ORDERS, STREAM, 5),
    Case("reconcile", joins.PAID_IN_FULL, ORDERS, STREAM, 5),
    Case("broadcast-10", joins.over_limit("desk"), DESKS, LEFT_IN_ORDER, 5),
    Case("broadcast-1000", joins.over_limit("account"), ACCOUNTS, LEFT_IN_ORDER, 5),
    Case("regular", joins.PAID_EVER, ORDERS, "", 5),
    Case("chain", joins.RATE_THEN_PAYMENT, ["orders.csv", "rates.csv", "payments.csv"], STREAM, 5),
]

ORDINARY_TARGET = 2


def ordinary(
    name: str,
    join: Join = PAID_IN_TIME,
    inputs: list[str] = ORDERS,
    options: str = STREAM,
    size: float = 1 / 4,  # so that the whole suite takes minutes
    **traits: Any,
) -> Case:
    return Case(name, join, inputs, options, ORDINARY_TARGET, size=size, **traits)


ORDINARY_CASES = [
    *(ordinary(f"join-{kind}", joins.paid_as(kind)) for kind in joins.POLARS_KINDS),
    ordinary("window-hop", joins.PAID_IN_HOPS),
    ordinary("window-cumulate", joins.PAID_IN_STEPS),
    ordinary("window-session", joins.PAID_IN_SESSION),
    ordinary("window-cogroup", joins.COUNTS_BY_MINUTE, QUOTES, IN_ORDER),
    ordinary("temporal-forward", joins.quote_at_trade("forward"), QUOTES, IN_ORDER),
    ordinary("reconcile-nearest", joins.PAID_NEAREST),
    ordinary("reconcile-many", joins.PAID_IN_PARTS),
    ordinary("broadcast-rules", joins.OVER_OWN_RULE, DESKS, LEFT_IN_ORDER),
    ordinary("process", joins.PAID_BY_SCRIPT),
    ordinary("merge", joins.MERGED, ["orders.csv", "orders.crlf.csv"]),
    ordinary("inspect", joins.INSPECTED, options=""),
    ordinary("pipe-in", piped=True),
    ordinary("pipe-out", sink=Sink.PIPE),
    ordinary("pipe-both", piped=True, sink=Sink.PIPE),
    ordinary("to-file", sink=Sink.FILE),
    ordinary("to-zstd", sink=Sink.ZSTD),
    ordinary("to-folder", joins.PAID_OR_NOT, sink=Sink.FOLDER, tidy=unpadded),
    ordinary("select", joins.PAID_NET),
    ordinary("where", joins.LARGE_PAID),
    ordinary("csv-to-ndjson", options=f"{STREAM} --output-format ndjson", as_ndjson=True),
    ordinary("ndjson-to-csv", inputs=orders("ndjson"), options=f"{STREAM} --output-format csv"),
    ordinary("mixed", inputs=["orders.csv", "payments.ndjson"]),
    ordinary("csv-semicolon", inputs=orders("semicolon.csv")),
    ordinary("csv-crlf", inputs=orders("crlf.csv")),
    ordinary("csv-escaped", inputs=orders("escaped.csv")),
    ordinary("csv-unicode", inputs=orders("unicode.csv")),
    ordinary("csv-200-columns", inputs=orders("wide.csv"), size=1 / 40),
    ordinary("csv-strptime", joins.PAID_IN_BERLIN, orders("berlin.csv")),
    ordinary("ndjson-nested", joins.PAID_IN_NESTS, orders("nested.ndjson"), tidy=in_any_order),
    ordinary("composite-key", joins.PAID_BY_TWO_KEYS),
    ordinary("hot-keys", joins.RECENT_QUOTES, QUOTES, IN_ORDER),
    ordinary("shuffled", inputs=orders("csv.shuffled"), options=""),
    ordinary("many-files", inputs=orders("csv.split")),
]

CASES = HEADLINE_CASES + ORDINARY_CASES

# The case that `memory` runs at two lengths and `start-up` on ten rows.
PLAIN = CASES[0]
MEMORY_GROWTH_TARGET = 1.1
START_UP_TARGET = 2

# Cases that run with all the memory they want, and then with a tenth of their input or their state.
SPILL_SORT = Case("spill-sort", PAID_IN_TIME, orders("csv.shuffled"), "")
SPILL_STATE = Case("spill-state", Join("interval -k order_id -t ts --between 0,5h"), ORDERS, STREAM)
SPILL_MEMORY_TARGET = 1.25  # the peak over the budget
SPILL_TIME_TARGET = 3  # over the time in memory

# Orders that no payment comes for, so that all are saved by one run and loaded by the next.
STATE = Case("state", Join("reconcile -k order_id -t ts --between 0,inf"), ORDERS, STREAM)
STATE_UNTIL = "2100-01-01"  # after every order, so that all are in the join's store
STATE_ITEMS = 10_000_000
STATE_BUDGET = 256 << 20


def flat(name: str, join: str, inputs: list[str] | None = None) -> Case:
    return Case(f"flat-{name}", Join(f"{join} -t ts"), inputs or ORDERS, STREAM)


# Long runs through FIFOs, held to MEMORY_GROWTH_TARGET. They run only when named.
FLAT_RECORDS = 100_000_000
FLAT_CASES = [
    *(
        replace(case, name=f"flat-{case.name}")
        for case in CASES
        if case.name in ("temporal", "window", "reconcile", "broadcast-1000", "chain")
    ),
    replace(PLAIN, name="flat-interval"),
    flat("session", "window -k order_id --session 15m"),
    flat("regular", "regular -k order_id --ttl 15m"),
    flat("merge", "merge", ORDERS_TWICE),
    # No key comes twice, so each version has to be forgotten.
    flat("unique-keys", "temporal -k order_id --tolerance 15m"),
    # In these two a few records outlive their neighbours, and must not keep them in memory.
    flat("rare-keys", "temporal -k sku", ORDERS_TWICE),
    flat("where", "interval -k order_id --between 0,1w --where 'amount = 123.45'"),
]

# Joins in which one key holds every record. Each writes one row for each debit.
ONE_KEY_INPUTS = ["debits.csv", "credits.csv"]
ONE_KEY_OPTIONS = f"-k account -t ts {IN_ORDER}"
ONE_KEY_JOINS = {
    "one-key-reconcile": "reconcile --within inf --compare 'left.amount = right.amount'",
    "one-key-semi": "interval --within inf --join semi",
    "one-key-window": "window --tumble 1w --join semi",
    "one-key-temporal": "temporal --direction nearest",
}
# The time for a record at full length, over that at a quarter: 1 if linear, 4 if quadratic.
ONE_KEY_TARGET = 1.5
