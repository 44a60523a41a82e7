#!/usr/bin/env bats
# Side outputs, counts, and files that appear whole or not at all.

load helpers

spoil_payments() {
    printf '%s\n' "p5,a,${DAY}T10:02:00Z" p6,a,soon >>payments.csv
}

@test "unmatched records come out as they were read" {
    put l.csv 'id;"k";ts' "\"o9\"; z ;${DAY}T10:00:00Z"
    put r.ndjson '{ "k" : "\u0061", "ts": 1798884000, "n": 1.50 }'
    succeeds "${JOIN[@]}" --left-unmatched l.rest --right-unmatched r.rest l.csv r.ndjson
    cmp l.rest l.csv
    cmp r.rest r.ndjson
}

@test "--unmatched holds both sides, as padded rows" {
    succeeds "${JOIN[@]}" --unmatched rest.csv orders.csv payments.csv
    holds_rows rest.csv id,k,ts,right.id,right.k,right.ts \
        "o2,b,${DAY}T10:01:00Z,,," "o3,c,${DAY}T10:02:00Z,,," \
        ",,,p2,d,${DAY}T10:03:00Z" ",,,p4,b,${DAY}T10:17:00Z"
}

@test "-d makes a directory in which every record is accounted for" {
    spoil_payments
    succeeds "${JOIN[@]}" --max-delay 5s -d out/today orders.csv payments.csv
    holds stdout
    cd out/today
    [ "$(cut -d, -f1,4 matched.csv)" = $'id,right.id\no1,p1\no1,p3' ]
    holds_rows left.unmatched.csv id,k,ts "o2,b,${DAY}T10:01:00Z" "o3,c,${DAY}T10:02:00Z"
    holds_rows right.unmatched.csv id,k,ts "p2,d,${DAY}T10:03:00Z" "p4,b,${DAY}T10:17:00Z"
    holds left.late.csv id,k,ts
    holds right.late.csv id,k,ts "p5,a,${DAY}T10:02:00Z"
    json_is rejects.ndjson '[.input, .file, .line, .raw]' '["right","payments.csv",7,"p6,a,soon"]'
    json_is stats.json '[.rows, (.inputs[] | [.read, .matched, .unmatched, .late, .rejected])]' \
        '[2,[3,1,2,0,0],[6,2,2,1,1]]'
    json_is stats.json '[.inputs[] | .carried, .mismatched, .filtered, .pending] | unique' '[0]'
}

@test "late records can be fed back in" {
    spoil_payments
    succeeds "${JOIN[@]}" --max-delay 5s -d out orders.csv payments.csv
    pairs "o1,p5" "${JOIN[@]}" orders.csv out/right.late.csv
}

@test "a failed run leaves old files as they were, and makes no new ones" {
    spoil_payments
    mkdir out
    put out/rows.csv old
    fails "${JOIN[@]}" -o out/rows.csv --unmatched out/rest.csv --stats out/stats.json \
        orders.csv payments.csv
    holds out/rows.csv old
    [ "$(ls -A out)" = rows.csv ]
}

@test "so does a killed run" {
    mkdir out
    put out/rows.csv old
    mkfifo right
    for signal in TERM KILL; do
        "$TJOIN" "${JOIN[@]}" -o out/rows.csv --unmatched out/rest.csv orders.csv right 3>&- &
        # More than a pipe holds, so tjoin is at work by the time it is written.
        { many 20000 && kill -s "$signal" $!; } >right
        wait $! && complain "status 0 after SIG$signal"
        holds out/rows.csv old
        [ "$(ls -A out)" = rows.csv ]
    done
}

@test "a run that succeeds replaces the old file" {
    many 100 >rows.csv
    succeeds "${JOIN[@]}" --join semi --select id -o rows.csv orders.csv payments.csv
    holds rows.csv id o1
}

@test "a FIFO is written in place" {
    mkfifo rows
    timeout 120 cat rows >copy 3>&- &
    succeeds "${JOIN[@]}" --join semi --select id -o rows orders.csv payments.csv
    wait $!
    holds copy id o1
    [ -p rows ]
}

@test "an output that is also an input is refused, under any name" {
    cp orders.csv before
    ln -s orders.csv link.csv
    for name in orders.csv ./orders.csv link.csv; do
        fails "${JOIN[@]}" -o "$name" orders.csv payments.csv
        says "$name"
        cmp orders.csv before
    done
}

@test "two outputs can't be one file" {
    fails "${JOIN[@]}" -o same.csv --unmatched ./same.csv orders.csv payments.csv
    says same.csv
    [ ! -e same.csv ]
}

@test "an output that can't be made is named" {
    fails "${JOIN[@]}" -o nowhere/rows.csv orders.csv payments.csv
    says nowhere/rows.csv
}
