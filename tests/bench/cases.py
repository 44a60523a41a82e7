"""The work that is timed, and its targets."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Join:
    """One join in three languages. The peers see the inputs as `l`, `r` and `r2`, all of it text,
    and give the columns of each in turn."""

    tjoin: str
    duckdb: str = ""
    polars: str = ""
    then: str = ""  # tjoin's second stage


@dataclass(frozen=True)
class Case:
    name: str
    join: Join
    inputs: list[str]
    options: str  # for tjoin alone, in each stage
    target: float | None = None  # the faster peer's time over tjoin's, writing to /dev/null
    memory_target: float | None = None  # DuckDB's peak over tjoin's
    piped: bool = False  # LEFT comes from a pipe, and the rows go to one


def paid_in_time(options: str, key: str, duckdb_ms: str, polars_ms: str) -> Join:
    """The last two give a record's time in milliseconds; in DuckDB's, {} is the input."""
    return Join(
        tjoin=f"interval {options} --between 0,15m",
        duckdb=f"""
            SELECT l.*, r.* FROM l JOIN r ON l.{key} = r.{key}
            WHERE {duckdb_ms.format("r")} - {duckdb_ms.format("l")} BETWEEN 0 AND 900000
        """,
        polars=f"""
            l.with_columns(ordered={polars_ms})
            .join(r.with_columns(paid={polars_ms}), on="{key}", coalesce=False)
            .filter((pl.col("paid") - pl.col("ordered")).is_between(0, 900000))
            .drop("ordered", "paid")
        """,
    )


PAID_IN_TIME = paid_in_time(
    "-k order_id -t ts", "order_id", "epoch_ms({}.ts::TIMESTAMP)", 'iso_ms("ts")'
)

PAID_IN_BERLIN = paid_in_time(
    "-k order_id -t ts --time-format '%d/%m/%Y %T.%f' --timezone Europe/Berlin",
    "order_id",
    "epoch_ms(timezone('Europe/Berlin', strptime({}.ts, '%d/%m/%Y %H:%M:%S.%g')))",
    'berlin_ms("ts")',
)

PAID_IN_KAFKA = paid_in_time(
    "--format kafka", "kafka_key", "{}.kafka_ts::BIGINT", 'pl.col("kafka_ts").cast(pl.Int64)'
)

# An order has at most one payment, so to the peers this is a join with one more condition.
PAID_IN_FULL = Join(
    tjoin="reconcile -k order_id -t ts --between 0,15m --compare 'left.amount = right.amount'",
    duckdb=f"{PAID_IN_TIME.duckdb} AND l.amount::DECIMAL(18, 2) = r.amount::DECIMAL(18, 2)",
    polars=f"""{PAID_IN_TIME.polars}
        .filter(pl.col("amount").cast(pl.Float64) == pl.col("amount_right").cast(pl.Float64))
    """,
)

PAID_EVER = Join(
    tjoin="regular -k order_id",
    duckdb="SELECT l.*, r.* FROM l JOIN r ON l.order_id = r.order_id",
    polars='l.join(r, on="order_id", coalesce=False)',
)

PAID_IN_WINDOW = Join(
    tjoin="window -k order_id -t ts --tumble 15m",
    duckdb="""
        SELECT l.* EXCLUDE (w), r.* EXCLUDE (w),
            strftime(epoch_ms(l.w * 900000), '%Y-%m-%dT%H:%M:%S.%gZ'),
            strftime(epoch_ms((l.w + 1) * 900000), '%Y-%m-%dT%H:%M:%S.%gZ')
        FROM (SELECT *, epoch_ms(ts::TIMESTAMP) // 900000 AS w FROM l) l
        JOIN (SELECT *, epoch_ms(ts::TIMESTAMP) // 900000 AS w FROM r) r USING (order_id, w)
    """,
    polars="""
        l.with_columns(w=iso_ms("ts") // 900000)
        .join(r.with_columns(w=iso_ms("ts") // 900000), on=["order_id", "w"], coalesce=False)
        .with_columns(start=iso_text(pl.col("w") * 900000))
        .with_columns(end=iso_text((pl.col("w") + 1) * 900000))
        .drop("w", "w_right")
    """,
)

LAST_QUOTE = Join(
    tjoin="temporal -k symbol -t ts",
    duckdb="""
        SELECT l.*, r.* FROM l ASOF JOIN r ON l.symbol = r.symbol AND l.ts::BIGINT >= r.ts::BIGINT
    """,
    polars="""
        l.with_columns(key="symbol", time=pl.col("ts").cast(pl.Int64))
        .join_asof(
            r.with_columns(key="symbol", time=pl.col("ts").cast(pl.Int64)),
            on="time", by="key", check_sortedness=False,
        )
        .drop_nulls("bid")
        .drop("key", "time")
    """,
)

RATE_THEN_PAYMENT = Join(
    tjoin="temporal -k currency -t ts",
    then=PAID_IN_TIME.tjoin,
    duckdb="""
        SELECT l.*, r.*, r2.*
        FROM l ASOF JOIN r ON l.currency = r.currency AND l.ts::TIMESTAMP >= r.ts::TIMESTAMP
        JOIN r2 ON l.order_id = r2.order_id
        WHERE epoch_ms(r2.ts::TIMESTAMP) - epoch_ms(l.ts::TIMESTAMP) BETWEEN 0 AND 900000
    """,
    polars="""
        l.with_columns(key="currency", time=iso_ms("ts"))
        .sort("time")
        .join_asof(
            r.with_columns(key="currency", time=iso_ms("ts")),
            on="time", by="key", check_sortedness=False,
        )
        .drop_nulls("rate")
        .join(r2.with_columns(paid=iso_ms("ts")), on="order_id", coalesce=False, suffix="_2")
        .filter((pl.col("paid") - pl.col("time")).is_between(0, 900000))
        .drop("key", "time", "paid")
    """,
)


def over_limit(owner: str) -> Join:
    """Every trade meets one rule, whether the owners are 10 desks or 1,000 accounts."""
    return Join(
        tjoin=f"broadcast -k {owner} --left-time ts --on 'left.size > right.max_size'",
        duckdb=f"""
            SELECT l.*, r.* FROM l JOIN r ON l.{owner} = r.{owner}
            WHERE l.size::INTEGER > r.max_size::INTEGER
        """,
        polars=f"""
            l.join(r, on="{owner}", coalesce=False)
            .filter(pl.col("size").cast(pl.Int32) > pl.col("max_size").cast(pl.Int32))
        """,
    )


def orders(spelling: str) -> list[str]:
    return [f"orders.{spelling}", f"payments.{spelling}"]


STREAM = "--max-delay 5s"
IN_ORDER = "--max-delay 0"
LEFT_IN_ORDER = "--left-max-delay 0"

CASES = [
    Case("csv", PAID_IN_TIME, orders("csv"), STREAM, 10, memory_target=8),
    Case("csv-quoted", PAID_IN_TIME, orders("quoted.csv"), STREAM, 8),
    Case("csv-unbounded", PAID_IN_TIME, orders("csv"), "", 5),
    Case("csv-pipes", PAID_IN_TIME, orders("csv"), STREAM, 2, piped=True),
    Case("csv-semicolon", PAID_IN_TIME, orders("semicolon.csv"), STREAM, 2),
    Case("csv-strptime", PAID_IN_BERLIN, orders("berlin.csv"), STREAM, 2),
    Case("ndjson", PAID_IN_TIME, orders("ndjson"), STREAM, 5, memory_target=8),
    Case("ndjson-zstd", PAID_IN_TIME, orders("ndjson.zst"), STREAM, 3),
    Case("mixed", PAID_IN_TIME, ["orders.csv", "payments.ndjson"], STREAM, 2),
    Case("kafka", PAID_IN_KAFKA, orders("kcat"), STREAM, 5),
    Case("temporal", LAST_QUOTE, ["trades.csv", "quotes.csv"], IN_ORDER, 8),
    Case("window", PAID_IN_WINDOW, orders("csv"), STREAM, 5),
    Case("reconcile", PAID_IN_FULL, orders("csv"), STREAM, 5),
    Case("broadcast-10", over_limit("desk"), ["trades.csv", "desks.csv"], LEFT_IN_ORDER, 5),
    Case("broadcast-1000", over_limit("account"), ["trades.csv", "accounts.csv"], LEFT_IN_ORDER, 5),
    Case("regular", PAID_EVER, orders("csv"), "", 5),
    Case("chain", RATE_THEN_PAYMENT, ["orders.csv", "rates.csv", "payments.csv"], STREAM, 5),
]

# The case that `memory` runs at two lengths and `start-up` on ten rows.
PLAIN = CASES[0]
MEMORY_GROWTH_TARGET = 1.1
START_UP_TARGET = 2

# Cases that run with all the memory they want, and then with a tenth of their input or their state.
SPILL_SORT = Case("spill-sort", PAID_IN_TIME, orders("csv.shuffled"), "")
SPILL_STATE = Case(
    "spill-state", Join("interval -k order_id -t ts --between 0,5h"), orders("csv"), STREAM
)
SPILL_MEMORY_TARGET = 1.25  # the peak over the budget
SPILL_TIME_TARGET = 3  # over the time in memory

# Orders that no payment comes for, so that all are saved by one run and loaded by the next.
STATE = Case("state", Join("reconcile -k order_id -t ts --between 0,inf"), orders("csv"), STREAM)
STATE_UNTIL = "2100-01-01"  # after every order, so that all are in the join's store
STATE_ITEMS = 10_000_000
STATE_BUDGET = 256 << 20


def flat(name: str, join: str, inputs: list[str] | None = None) -> Case:
    return Case(f"flat-{name}", Join(f"{join} -t ts"), inputs or orders("csv"), STREAM)


# Long runs through FIFOs, held to MEMORY_GROWTH_TARGET. They run only when named.
FLAT_RECORDS = 100_000_000
ORDERS_TWICE = ["orders.csv", "orders.quoted.csv"]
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
