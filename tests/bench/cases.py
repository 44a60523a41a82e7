"""The work that is timed, and its targets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Join:
    """One join in three languages. The peers see LEFT as `l` and RIGHT as `r`, all of it text, and
    give LEFT's columns and then RIGHT's."""

    tjoin: str
    duckdb: str
    polars: str


@dataclass(frozen=True)
class Case:
    name: str
    join: Join
    left: str
    right: str
    options: str  # for tjoin alone
    target: float  # the faster peer's time over tjoin's, writing to /dev/null
    memory_target: float | None = None  # DuckDB's peak over tjoin's
    piped: bool = False  # LEFT comes from a pipe, and the rows go to one


PAID_IN_TIME = Join(
    tjoin="interval -k order_id -t ts --between 0,15m",
    duckdb="""
        SELECT l.*, r.* FROM l JOIN r ON l.order_id = r.order_id
        WHERE epoch_ms(r.ts::TIMESTAMP) - epoch_ms(l.ts::TIMESTAMP) BETWEEN 0 AND 900000
    """,
    polars="""
        l.with_columns(ordered=iso_ms("ts"))
        .join(r.with_columns(paid=iso_ms("ts")), on="order_id", coalesce=False)
        .filter((pl.col("paid") - pl.col("ordered")).is_between(0, 900000))
        .drop("ordered", "paid")
    """,
)

STREAM = "--max-delay 5s"

CASES = [
    Case("csv", PAID_IN_TIME, "orders.csv", "payments.csv", STREAM, 10, memory_target=8),
    Case("csv-quoted", PAID_IN_TIME, "orders.quoted.csv", "payments.quoted.csv", STREAM, 8),
    Case("csv-unbounded", PAID_IN_TIME, "orders.csv", "payments.csv", "", 5),
    Case("csv-pipes", PAID_IN_TIME, "orders.csv", "payments.csv", STREAM, 2, piped=True),
    Case("ndjson", PAID_IN_TIME, "orders.ndjson", "payments.ndjson", STREAM, 5, memory_target=8),
    Case("ndjson-zstd", PAID_IN_TIME, "orders.ndjson.zst", "payments.ndjson.zst", STREAM, 3),
    Case("mixed", PAID_IN_TIME, "orders.csv", "payments.ndjson", STREAM, 2),
]

# The case that `memory` runs at two lengths and `start-up` on ten rows.
PLAIN = CASES[0]
MEMORY_GROWTH_TARGET = 1.1
START_UP_TARGET = 2
