#!/usr/bin/env bats
# What --print-flink-sql prints and refuses. That Flink runs it is for `make check-flink`.
# shellcheck disable=SC2016 # backticks quote Flink's names

load helpers

FILES=(orders.csv payments.csv)

prints() {
    succeeds "$@" --print-flink-sql -o out
}

# declines TEXT ARGUMENT...: the message has TEXT, and nothing is printed.
declines() {
    fails "${@:2}" --print-flink-sql && says --print-flink-sql "$1" && holds stdout
}

@test "an interval join has a table for each input and one for -o, and writes nothing" {
    prints "${JOIN[@]}" --max-delay 5s --exclusive lower --join left "${FILES[@]}"
    mentions stdout "'streaming'" "'path' = 'file://$(pwd -P)/orders.csv'" \
        "'path' = 'file://$(pwd -P)/out'" '`right.ts` STRING' 'LEFT JOIN right_input' \
        "AS tjoin_stamp - INTERVAL '0 00:00:05.001' DAY TO SECOND(3)" \
        "ON NULLIF(l.\`k\`, '') = r.\`k\`" 'r.tjoin_stamp > l.tjoin_stamp' \
        "r.tjoin_stamp <= l.tjoin_stamp + INTERVAL '15' MINUTE;"
    holds stderr
    [[ ! -e out ]]
}

@test "a join that would retract rows, or has no --max-delay, is a batch job" {
    prints regular -k k -t ts --max-delay 1s --join full "${FILES[@]}"
    mentions stdout "'batch'" 'FULL JOIN'
    prints "${JOIN[@]}" --max-delay 1s --join anti "${FILES[@]}"
    mentions stdout "'batch'" 'NOT EXISTS'
    prints "${JOIN[@]}" "${FILES[@]}"
    mentions stdout "'batch'"
}

@test "windows and versions" {
    prints window -k k -t ts --hop 10m,2m --offset -30s "${FILES[@]}"
    mentions stdout "HOP(TABLE left_input, DESCRIPTOR(tjoin_stamp), INTERVAL '2' MINUTE, \
INTERVAL '10' MINUTE, INTERVAL '90' SECOND)" 'l.window_end = r.window_end'
    prints temporal -k k -t ts "${FILES[@]}"
    mentions stdout "'streaming'" 'PRIMARY KEY (`k`)' 'FOR SYSTEM_TIME AS OF l.tjoin_stamp'
}

@test "the first record gives JSON's columns and the spelling of the time" {
    put us.ndjson '{"k":"a","ts":1798884000000000,"extra":1}'
    prints "${JOIN[@]}" orders.csv us.ndjson
    mentions stdout '`extra` STRING' '* 0.001)' "'format' = 'json'" '`right` ROW<`k` STRING,'
}

@test "names, paths and text are quoted" {
    put "it's.csv" 'k;a`b' 'a;1'
    prints regular -k k --left-where $'"a`b" <> \'x\'\';\n\\\'' "it's.csv" payments.csv
    mentions stdout "/it''s.csv'" '`a``b` STRING' "<> U&'x'';\\000A\\005C'" "delimiter' = ';'"
}

@test "options with no translation are refused by name" {
    for option in --unique=id --null=NA --timezone=Asia/Tokyo --late=late.csv --shard=1/2 \
        --stats=s.json --right-encoding=latin1 --output-format=excel --format=kafka; do
        declines "${option%=*}" "${JOIN[@]}" "$option" -o out "${FILES[@]}"
    done
    for option in --strict --direction=forward --where=true; do
        declines "${option%=*}" temporal -k k -t ts "$option" -o out "${FILES[@]}"
    done
    declines --session window -k k -t ts --session 1m -o out "${FILES[@]}"
    declines --cogroup window -k k -t ts --tumble 1m --cogroup -o out "${FILES[@]}"
    declines milliseconds window -k k -t ts --tumble 500us -o out "${FILES[@]}"
    declines '1000 days' interval -k k -t ts --within 1000d -o out "${FILES[@]}"
    declines "RIGHT's --time" temporal -k k -o out "${FILES[@]}"
    declines "'then'" "${JOIN[@]}" -o out "${FILES[@]}" 'then' regular -k k orders.csv
    declines 'not apply to reconcile' reconcile -k k -t ts --within 1m -o out "${FILES[@]}"
    declines 'with -o' "${JOIN[@]}" "${FILES[@]}"
    declines compress "${JOIN[@]}" -o out.csv.gz "${FILES[@]}"
}

@test "expressions that would mean something else are refused" {
    while IFS='|' read -r cause expression; do
        declines "--select: $cause" "${JOIN[@]}" --select "$expression" -o out "${FILES[@]}"
    done <<'END'
line()|line(left) > 1
time_ms()|time_ms(left) > 1
regexp_matches()|regexp_matches(id, 'o')
division|id / 2 > 1
a product|left.id * right.id > 1
a computed number|id + 1
substr()|substr(id, -1)
'like'|id like k
a comparison|coalesce(id, 'x') = k
END
}

@test "inputs that Flink can't read are refused" {
    zstd -q orders.csv
    gzip <orders.csv >gzipped.csv
    cp orders.csv _orders.csv
    { echo Title && cat orders.csv; } >title.csv
    put spaced.csv 'k, ts' "a,${DAY}T10:00:00Z"
    put twice.csv k,ts,v,v "a,${DAY}T10:00:00Z,1,2"
    put array.json '[{"k":"a","ts":1798884000}]'
    put mail.csv k,ts 'a,2 Jan 2027 10:00:00 +0000'
    put bad.csv k,ts a,soon
    put empty.csv k,ts
    for case in orders.csv.zst:zstd gzipped.csv:'*.gz' _orders.csv:skips title.csv:header \
        spaced.csv:spaces twice.csv:'two columns' array.json:'one object' mail.csv:--time-format \
        bad.csv:bad.csv:2 empty.csv:'no record' 'pay*.csv:pattern' /dev/null:'regular file'; do
        declines "${case#*:}" "${JOIN[@]}" -o out "${case%%:*}" payments.csv
    done
    put nested.ndjson '{"a":{"k":1}}'
    declines "'a.k'" regular -k a.k -o out nested.ndjson nested.ndjson
}
