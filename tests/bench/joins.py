"""The joins that are timed, each in the languages of tjoin, DuckDB and Polars."""

from dataclasses import dataclass, replace
from pathlib import Path
from shlex import quote


@dataclass(frozen=True)
class Join:
    """One join in three languages. The peers see the inputs as `l`, `r` and `r2`, all of it text,
    and give the columns of each in turn."""

    tjoin: str
    duckdb: str = ""
    polars: str = ""
    then: str = ""  # tjoin's second stage
    ordered: bool = False  # the order of the rows is part of the work


ISO_MS = ("epoch_ms({}.ts::TIMESTAMP)", 'iso_ms("ts")')


def paid_in_time(options: str, keys: list[str], duckdb_ms: str, polars_ms: str) -> Join:
    """The last two give a record's time in milliseconds; in DuckDB's, {} is the input."""
    return Join(
        tjoin=f"interval {options} --between 0,15m",
        duckdb=f"""
            SELECT l.*, r.* FROM l JOIN r ON {" AND ".join(f"l.{k} = r.{k}" for k in keys)}
            WHERE {duckdb_ms.format("r")} - {duckdb_ms.format("l")} BETWEEN 0 AND 900000
        """,
        polars=f"""
            l.with_columns(ordered={polars_ms})
            .join(r.with_columns(paid={polars_ms}), on={keys}, coalesce=False)
            .filter((pl.col("paid") - pl.col("ordered")).is_between(0, 900000))
            .drop("ordered", "paid")
        """,
    )


PAID_IN_TIME = paid_in_time("-k order_id -t ts", ["order_id"], *ISO_MS)
PAID_BY_TWO_KEYS = paid_in_time("-k order_id,amount -t ts", ["order_id", "amount"], *ISO_MS)
PAID_IN_NESTS = paid_in_time("-k head.order_id -t head.ts", ["order_id"], *ISO_MS)

PAID_IN_BERLIN = paid_in_time(
    "-k order_id -t ts --time-format '%d/%m/%Y %T.%f' --timezone Europe/Berlin",
    ["order_id"],
    "epoch_ms(timezone('Europe/Berlin', strptime({}.ts, '%d/%m/%Y %H:%M:%S.%g')))",
    'berlin_ms("ts")',
)

PAID_IN_KAFKA = paid_in_time(
    "--format kafka", ["kafka_key"], "{}.kafka_ts::BIGINT", 'pl.col("kafka_ts").cast(pl.Int64)'
)

# The peers are given the benefit of knowing that an order has at most one payment. So to them a
# script, or any kind of reconcile, is a plain join with at most one more condition.
PAID_BY_SCRIPT = replace(
    PAID_IN_TIME,
    tjoin=f"process -k order_id -t ts --ttl 15m"
    f" --script {quote(str(Path(__file__).absolute().with_name('paid.lua')))}",
)

PAID_IN_FULL = Join(
    tjoin="reconcile -k order_id -t ts --between 0,15m --compare 'left.amount = right.amount'",
    duckdb=f"{PAID_IN_TIME.duckdb} AND l.amount::DECIMAL(18, 2) = r.amount::DECIMAL(18, 2)",
    polars=f"""{PAID_IN_TIME.polars}
        .filter(pl.col("amount").cast(pl.Float64) == pl.col("amount_right").cast(pl.Float64))
    """,
)

PAID_NEAREST = replace(PAID_IN_FULL, tjoin=f"{PAID_IN_FULL.tjoin} --prefer nearest")

PAID_IN_PARTS = replace(
    PAID_IN_FULL,
    tjoin="reconcile -k order_id -t ts --between 0,15m --many right"
    " --compare 'left.amount = sum(right.amount)'",
)

PAID_NET = Join(
    tjoin=f"{PAID_IN_TIME.tjoin} --select"
    " 'order_id, left.amount * 119 as gross, right.amount + left.amount - 0.35 as net, method'",
    duckdb=PAID_IN_TIME.duckdb.replace(
        "l.*, r.*",
        """l.order_id, l.amount::DECIMAL(12, 2) * 119,
            r.amount::DECIMAL(12, 2) + l.amount::DECIMAL(12, 2) - 0.35, r.method""",
    ),
    polars=f"""{PAID_IN_TIME.polars}
        .with_columns(pl.col("amount", "amount_right").cast(pl.Decimal(12, 2)))
        .select(
            "order_id",
            gross=pl.col("amount") * 119,
            net=pl.col("amount_right") + pl.col("amount") - pl.lit("0.35").cast(pl.Decimal(12, 2)),
            method="method",
        )
    """,
)

# No amount is at the bound, so floating point serves the peers.
LARGE_PAID = Join(
    tjoin=f"{PAID_IN_TIME.tjoin} --where 'amount * 1.19 + 5 > 600'",
    duckdb=f"""{PAID_IN_TIME.duckdb}
        AND l.amount::DOUBLE * 1.19 + 5 > 600 AND r.amount::DOUBLE * 1.19 + 5 > 600
    """,
    polars=f"""
        (lambda l, r: {PAID_IN_TIME.polars})(
            *(f.filter(pl.col("amount").cast(pl.Float64) * 1.19 + 5 > 600) for f in (l, r))
        )
    """,
)

# Polars has no outer join on a range. It joins on the key, and blanks a side that is out of range.
IN_TIME = '(pl.col("paid") - pl.col("ordered")).is_between(0, 900000).fill_null(False)'
ORDER = 'pl.col("order_id", "ts", "user_id", "sku", "amount", "currency")'
PAYMENT = 'pl.col("payment_id", "order_id_right", "ts_right", "amount_right", "method")'
ALL_ORDERS = f"select({ORDER}, pl.when({IN_TIME}).then({PAYMENT}))"
ALL_PAYMENTS = f"select(pl.when({IN_TIME}).then({ORDER}), {PAYMENT})"
POLARS_KINDS = {
    "left": ("left", f"j.{ALL_ORDERS}"),
    "right": ("right", f"j.{ALL_PAYMENTS}"),
    "semi": ("inner", f"j.filter({IN_TIME}).select({ORDER})"),
    "anti": ("left", f"j.filter(~{IN_TIME}).select({ORDER})"),
    "full": (
        "full",
        f"""pl.concat([
            j.drop_nulls("ordered").{ALL_ORDERS},
            j.drop_nulls("paid").filter(~{IN_TIME}).{ALL_PAYMENTS},
        ])""",
    ),
}


def paid_as(kind: str) -> Join:
    how, rows = POLARS_KINDS[kind]
    return Join(
        tjoin=f"{PAID_IN_TIME.tjoin} --join {kind}",
        duckdb=f"""
            SELECT * FROM l {kind} JOIN r ON l.order_id = r.order_id
            AND r.ts::TIMESTAMP >= l.ts::TIMESTAMP
            AND epoch_ms(r.ts::TIMESTAMP) <= epoch_ms(l.ts::TIMESTAMP) + 900000
        """,
        polars=f"""
            (lambda j: {rows})(
                l.with_columns(ordered=iso_ms("ts")).join(
                    r.with_columns(paid=iso_ms("ts")), on="order_id", how="{how}", coalesce=False
                )
            )
        """,
    )


# The peers write one full join, split three ways by the column `part`.
PAID_OR_NOT = Join(
    tjoin=PAID_IN_TIME.tjoin,
    duckdb=paid_as("full").duckdb.replace(
        "SELECT *", "SELECT *, (l.ts IS NULL)::INT - (r.ts IS NULL)::INT AS part"
    ),
    polars=f"""{paid_as("full").polars}
        .with_columns(part=pl.col("ts").is_null().cast(pl.Int8) - pl.col("method").is_null())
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


def duckdb_iso_text(ms: str) -> str:
    return f"strftime(epoch_ms({ms}), '%Y-%m-%dT%H:%M:%S.%gZ')"


def paid_in_windows(options: str, kept: str, start: str, end: str, copies: int = 1) -> Join:
    """Joins on the key, and makes `copies` rows of a pair, numbered `n`. The other arguments are
    arithmetic that both peers read, on `n` and the pair's times `lo` and `hi`."""
    return Join(
        tjoin=f"window -k order_id -t ts {options}",
        duckdb=f"""
            SELECT * EXCLUDE (a, b, lo, hi, n), {duckdb_iso_text(start)}, {duckdb_iso_text(end)}
            FROM (
                SELECT *, {ISO_MS[0].format("l")} AS a, {ISO_MS[0].format("r")} AS b,
                    least(a, b) AS lo, greatest(a, b) AS hi,
                    unnest({list(range(copies))})::BIGINT AS n
                FROM l JOIN r ON l.order_id = r.order_id
            ) WHERE {kept}
        """,
        polars=f"""
            (lambda lo, hi, n:
                l.with_columns(a=iso_ms("ts"))
                .join(r.with_columns(b=iso_ms("ts")), on="order_id", coalesce=False)
                .with_columns(n=pl.lit({list(range(copies))})).explode("n", empty_as_null=False)
                .filter({kept})
                .with_columns(start=iso_text({start}), end=iso_text({end}))
                .drop("a", "b", "n")
            )(pl.min_horizontal("a", "b"), pl.max_horizontal("a", "b"), pl.col("n"))
        """,
    )


HOP_END = "(lo // 900000 - n + 2) * 900000"
HOP_START = f"{HOP_END} - 1800000"
PAID_IN_HOPS = paid_in_windows("--hop 30m,15m", f"hi < {HOP_END}", HOP_START, HOP_END, 2)

STEPS_START = "lo // 1800000 * 1800000"
STEP_END = f"{STEPS_START} + (n + 1) * 900000"
PAID_IN_STEPS = paid_in_windows("--cumulate 30m,15m", f"hi < {STEP_END}", STEPS_START, STEP_END, 2)

PAID_IN_SESSION = paid_in_windows("--session 15m", "hi - lo <= 900000", "lo", "hi + 900000")

COUNTS_BY_MINUTE = Join(
    tjoin="window -k symbol -t ts --tumble 1m --cogroup",
    duckdb=f"""
        SELECT symbol, coalesce(a.n, 0), coalesce(b.n, 0),
            {duckdb_iso_text("w * 60000")}, {duckdb_iso_text("(w + 1) * 60000")}
        FROM (SELECT symbol, ts::BIGINT // 60000 AS w, count(*) AS n FROM l GROUP BY ALL) a
        FULL JOIN (SELECT symbol, ts::BIGINT // 60000 AS w, count(*) AS n FROM r GROUP BY ALL) b
        USING (symbol, w)
    """,
    polars="""
        pl.LazyFrame.join(
            *(f.group_by("symbol", w=pl.col("ts").cast(pl.Int64) // 60000).len() for f in (l, r)),
            on=["symbol", "w"], how="full", coalesce=True,
        )
        .select(
            "symbol", pl.col("len", "len_right").fill_null(0),
            start=iso_text(pl.col("w") * 60000), end=iso_text((pl.col("w") + 1) * 60000),
        )
    """,
)


def quote_at_trade(direction: str) -> Join:
    return Join(
        tjoin=f"temporal -k symbol -t ts --direction {direction}",
        duckdb=f"""
            SELECT l.*, r.* FROM l ASOF JOIN r ON l.symbol = r.symbol
            AND l.ts::BIGINT {">=" if direction == "backward" else "<="} r.ts::BIGINT
        """,
        polars=f"""
            l.with_columns(key="symbol", time=pl.col("ts").cast(pl.Int64))
            .join_asof(
                r.with_columns(key="symbol", time=pl.col("ts").cast(pl.Int64)),
                on="time", by="key", strategy="{direction}", check_sortedness=False,
            )
            .drop_nulls("bid")
            .drop("key", "time")
        """,
    )


# A join on the key alone would be quadratic, so the peers join on buckets of time too.
RECENT_QUOTES = Join(
    tjoin="interval -k symbol -t ts --between -250ms,0",
    duckdb="""
        SELECT l.* EXCLUDE (t, bucket), r.*
        FROM (SELECT *, ts::BIGINT AS t, unnest([t // 250, t // 250 - 1]) AS bucket FROM l) l
        JOIN r ON l.symbol = r.symbol AND l.bucket = r.ts::BIGINT // 250
        WHERE l.t - r.ts::BIGINT BETWEEN 0 AND 250
    """,
    polars="""
        l.with_columns(t=pl.col("ts").cast(pl.Int64), n=pl.lit([0, 1]))
        .explode("n", empty_as_null=False)
        .join(
            r.with_columns(u=pl.col("ts").cast(pl.Int64)),
            left_on=["symbol", pl.col("t") // 250 - pl.col("n")],
            right_on=["symbol", pl.col("u") // 250],
            coalesce=False,
        )
        .filter((pl.col("t") - pl.col("u")).is_between(0, 250))
        .drop("t", "u", "n")
    """,
)

MERGED = Join(
    tjoin="merge -t ts",
    duckdb="FROM l UNION ALL FROM r ORDER BY ts",
    polars='pl.concat([l, r]).sort(iso_ms("ts"))',
    ordered=True,
)

# The peers are spared the disorder, the gaps and the histograms.
INSPECTED = Join(
    tjoin="inspect -k order_id -t ts --output-format ndjson",
    duckdb="""
        SELECT sum(a.n), min(a.lo), max(a.hi), count(a.n), sum(b.n), min(b.lo), max(b.hi),
            count(b.n), count(a.n + b.n)
        FROM (SELECT order_id, count(*) n, min(ts) lo, max(ts) hi FROM l GROUP BY ALL) a
        FULL JOIN (SELECT order_id, count(*) n, min(ts) lo, max(ts) hi FROM r GROUP BY ALL) b
        USING (order_id)
    """,
    polars="""
        pl.LazyFrame.join(
            *(
                f.with_columns(t=iso_ms("ts")).group_by("order_id")
                .agg(n=pl.len(), lo=pl.min("t"), hi=pl.max("t"))
                for f in (l, r)
            ),
            on="order_id", how="full",
        )
        .select(
            a=pl.sum("n"), b=iso_text(pl.min("lo")), c=iso_text(pl.max("hi")), d=pl.count("n"),
            e=pl.sum("n_right"), f=iso_text(pl.min("lo_right")), g=iso_text(pl.max("hi_right")),
            h=pl.count("n_right"), i=(pl.col("n") + pl.col("n_right")).count(),
        )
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


OVER_OWN_RULE = replace(
    over_limit("desk"),
    tjoin="broadcast -k desk --left-time ts --rule-condition rule"
    """ --right-set "rule='left.size > ' || max_size" """,
)
