#!/usr/bin/env bats
# Runs that never see the end of their input. Each step waits for its effect, not for a time.

load helpers
load live

IDS=(--select 'left.id as l, right.id as r' --output-format csv)
NEAR=("${BY_SECOND[@]}" --within 10s --max-delay 0 "${IDS[@]}")
FOLLOW=(regular -k k --left-follow "${IDS[@]}" log table.csv)
HEADER=id,k,ts

follow_log() {
    put table.csv id,k t,a
    put log "$@"
    start "${FOLLOW[@]}"
}

@test "a row is written as soon as both watermarks have passed it" {
    start_piped interval "${NEAR[@]}" left right
    send left $HEADER l1,a,100 l2,b,105
    send right $HEADER r1,a,101 r2,b,106
    appears l1,r1
    holds stdout l,r l1,r1
    hang_up
    ends 0
    holds stdout l,r l1,r1 l2,r2
}

@test "SIGINT and SIGTERM end a live run with the rest pending" {
    for signal in INT TERM; do
        start_piped interval "${NEAR[@]}" --join full --stats stats.json left right
        send left $HEADER l1,a,100 l2,b,105
        send right $HEADER r1,a,101 r2,b,106
        appears l1,r1
        kill -"$signal" "$PID"
        ends 0
        holds stdout l,r l1,r1
        json_is stats.json '[.inputs[] | [.read, .matched, .pending]]' '[[2,1,1],[2,1,1]]'
        hang_up
        rm left right
    done
}

@test "a run that has had no input yet stops cleanly too" {
    start_piped interval "${NEAR[@]}" --stats stats.json left right
    has_read left 0
    stop
    json_is stats.json '[.rows, .inputs[].read]' '[0,0,0]'
}

@test "a run that is not live dies of SIGTERM, and leaves nothing" {
    start_piped interval "${BY_SECOND[@]}" --within 10s -o out.csv left right
    send left $HEADER l1,a,100
    send right $HEADER r1,a,100
    has_read left 1
    kill -TERM "$PID"
    ends 143
    [[ ! -e out.csv ]]
}

@test "SIGUSR1 prints the counts, and the run goes on" {
    start_piped interval "${NEAR[@]}" left right
    send left $HEADER l1,a,100 l2,b,105
    send right $HEADER r1,a,101
    has_read left 2
    says matched unmatched
    send right r2,c,102
    appears l1,r1
    stop
}

@test "--metrics is replaced while the run is quiet, and at its end" {
    start_piped interval "${NEAR[@]}" --metrics run.prom left right
    send left $HEADER l1,a,100 l2,b,105
    send right $HEADER r1,a,101 r2,c,106
    appears 'tjoin_rows_total 1' run.prom
    mentions run.prom 'tjoin_records_read_total{input="left"} 2' \
        'tjoin_state_bytes{input="left"}' 'tjoin_watermark_lag_seconds{input="right"}'
    send left l3,c,107
    hang_up
    ends 0
    mentions run.prom 'tjoin_rows_total 2'
}

@test "--follow takes what is appended, but not half a line" {
    follow_log id,k l1,a
    appears l1,t
    printf 'l2,a\nl3' >>log
    appears l2,t
    printf '3,a\n' >>log
    appears l33,t
    stop
    holds stdout l,r l1,t l2,t l33,t
}

@test "--follow reads a rotated file to its end, then the new one under its own header" {
    follow_log id,k l1,a
    appears l1,t
    mv log log.1
    : >log
    send log.1 l2,a
    appears l2,t
    send log.1 l3,a
    send log k,id a,l4
    appears l4,t
    send log a,l5
    appears l5,t
    stop
    holds stdout l,r l1,t l2,t l3,t l4,t l5,t
}

@test "--follow starts again when the file is truncated, even if it is soon longer" {
    follow_log id,k l1,a l2,a
    appears l2,t
    put log id,k l3,a
    appears l3,t
    put log id,k l4,a l5,a l6,a
    appears l6,t
    stop
    holds stdout l,r l1,t l2,t l3,t l4,t l5,t l6,t
}

@test "--follow waits for the header of an empty file" {
    put table.csv id,k t,a
    : >log
    start "${FOLLOW[@]}"
    has_read left 0
    send log id,k l1,a
    appears l1,t
    stop
}

@test "a rotated file with other columns is an error" {
    follow_log id,k l1,a
    appears l1,t
    put new id,k,extra l2,a,x
    mv new log
    ends 2
    says log:1 extra
}

@test "--follow with a time needs --max-delay, and keeps its watermark across a rotation" {
    put log $HEADER l1,a,100
    put right.csv $HEADER r1,a,99
    fails interval "${BY_SECOND[@]}" --within 10s --left-follow log right.csv
    says --max-delay
    start interval "${NEAR[@]}" --left-follow --left-late late.csv log right.csv
    appears l1,r1
    put new $HEADER l2,a,98 l3,a,101
    mv new log
    appears l3,r1
    stop
    holds late.csv $HEADER l2,a,98
}

@test "an idle input stops holding the other back, and is late if behind the clock" {
    start_piped interval "${NEAR[@]}" --join left --right-idle-timeout 50ms --right-late late.csv \
        left right
    send right $HEADER r1,a,100
    has_read right 1
    send left $HEADER l1,a,101 l2,b,102 l3,c,200
    appears l2,
    send right r2,b,103 r3,c,205
    has_read right 3
    hang_up
    ends 0
    holds stdout l,r l1,r1 l2, l3,r3
    holds late.csv $HEADER r2,b,103
}

@test "an input that has never sent a byte can be idle" {
    start_piped interval "${NEAR[@]}" --join left --right-idle-timeout 50ms left right
    send left $HEADER l1,a,100 l2,b,200
    appears l1,
    send right $HEADER r1,b,205
    has_read right 1
    hang_up
    ends 0
    holds stdout l,r l1, l2,r1
}

@test "an idle partition stops holding the others back, as does one never seen" {
    put right.csv $HEADER r1,a,100
    start_piped interval "${NEAR[@]}" --left-partition p --left-partitions 3 --join left \
        --left-idle-timeout 100ms --left-late late.csv left right.csv
    send left $HEADER,p l1,b,100,0
    second=100
    keep_one_busy() {
        send left "busy,c,$((second += 3600)),1"
        grep -qx l1, stdout
    }
    eventually keep_one_busy
    send left l2,a,101,0
    appears l2,a,101,0 late.csv
    stop
}

@test "timeouts fire when every input is quiet" {
    put left $HEADER l1,a,100
    put right $HEADER r1,b,100
    for mode in 'interval --within 50ms' 'reconcile --within 50ms' 'window --tumble 50ms' \
        'window --session 50ms' 'temporal --direction forward --tolerance 50ms'; do
        # shellcheck disable=SC2086 # a list of words
        start $mode "${BY_SECOND[@]}" --max-delay 20ms --follow --idle-timeout 20ms --join left \
            "${IDS[@]}" left right
        appears l1,
        stop
    done
}

@test "the later windows of records that have matched close on a quiet stream too" {
    put left $HEADER l1,a,100
    put right $HEADER r1,a,100
    start window "${BY_SECOND[@]}" --hop 200ms,50ms --max-delay 0 --follow --idle-timeout 20ms \
        "${IDS[@]}" left right
    has_four_rows() {
        (($(grep -c l1,r1 stdout) == 4))
    }
    eventually has_four_rows
    stop
}

@test "a version or rule that arrives behind the clock takes effect from then on" {
    for mode in temporal broadcast; do
        start_piped $mode "${BY_SECOND[@]}" --max-delay 0 --right-idle-timeout 20ms "${IDS[@]}" \
            --stats stats.json left right
        send right $HEADER old,a,100
        has_read right 1
        send left $HEADER l1,a,200 l2,b,300
        appears l1,old
        send right new,a,150
        has_read right 2
        send left l3,a,400
        hang_up
        ends 0
        holds stdout l,r l1,old l3,new
        json_is stats.json .inputs.right.late 0
        rm left right
    done
}

@test "--eager writes a pair before any watermark has passed it" {
    start_piped interval "${BY_SECOND[@]}" --within 10s --max-delay 1h --eager "${IDS[@]}" \
        left right
    send left $HEADER l1,a,100
    send right $HEADER r1,a,105
    appears l1,r1
    send left l2,a,94 l3,a,95
    appears l3,r1
    stop
    holds stdout l,r l1,r1 l3,r1
}

@test "--eager gives the same rows and counts as without" {
    for seed in 1 2; do
        awk -v seed=$seed 'BEGIN { srand(seed); print "id,k,ts"
            for (i = 0; i < 8000; i++) printf "r%d,%s,%d\n", i,
                i % 97 ? int(rand() * 900) : "", 1000 + i - int(rand() * 60) }' >$seed.csv
    done
    for mode in 'interval --between -200s,300s --max-delay 50s --late late.csv' \
        'interval --between 10s,300s --exclusive both' 'regular --ttl 100s --max-delay 1m'; do
        for kind in full semi anti; do
            read -ra words <<<"$mode ${BY_SECOND[*]} --join $kind --stats stats.json 1.csv 2.csv"
            tjoin "${words[@]}" -q | sort >expected
            counts=$(jq -c '[.inputs[] | .matched, .unmatched, .late]' stats.json)
            tjoin "${words[@]}" -q --eager | sort | cmp - expected
            json_is stats.json '[.inputs[] | .matched, .unmatched, .late]' "$counts"
            (($(wc -l <expected) > 100))
        done
    done
}

@test "--eager joins two streams that have no time" {
    start_piped regular -k k --eager "${IDS[@]}" left right
    send left id,k l1,a
    send right id,k r1,a
    appears l1,r1
    send left l2,a
    appears l2,r1
    send right r2,a
    appears l2,r2
    stop
    holds stdout l,r l1,r1 l2,r1 l1,r2 l2,r2
}

@test "--time now pairs records by when they are read" {
    start_piped reconcile -k k -t now --between 0,1h "${IDS[@]}" left right
    send left id,k l1,a
    send right id,k
    has_read left 1
    send right r1,a
    appears l1,r1
    stop
}

@test "--time now times records out, though the other input has not begun" {
    start_piped reconcile -k k -t now --within 50ms --join left --right-format ndjson "${IDS[@]}" \
        left right
    send left id,k l1,a
    appears l1,
    send right '{"id":"r1","k":"a"}'
    has_read right 1
    hang_up
    ends 0
    holds stdout l,r l1,
}

@test "followed rules with no time apply from when they are read, and the run ends with LEFT" {
    for mode in temporal broadcast; do
        put rules.csv id,k old,a
        start_piped $mode -k k --left-time ts --time-format s --left-max-delay 0 --right-follow \
            "${IDS[@]}" left rules.csv
        send left $HEADER l1,a,100
        appears l1,old
        send rules.csv new,a
        has_read right 2
        send left l2,a,101
        appears l2,new
        hang_up
        ends 0
        holds stdout l,r l1,old l2,new
        rm left right
    done
}

@test "a chain streams through every stage, and its timeouts fire on a quiet stream" {
    put users.csv k,name a,Ann b,Bob
    put left $HEADER l1,a,100 l2,b,5000
    put right $HEADER r1,a,100
    start temporal -k k --left-time ts --time-format s --left-max-delay 0 --left-follow \
        --left-idle-timeout 20ms left users.csv \
        'then' interval "${BY_SECOND[@]}" --within 50ms --right-max-delay 0 --right-follow \
        --right-idle-timeout 20ms --join left right \
        --select 'left.id as l, right.name as name, right2.id as r' --output-format csv
    appears l1,Ann,r1
    appears l2,Bob,
    stop
}

@test "rows pass through zstd and gzip, in and out, without waiting for more" {
    put table.csv id,k t,a
    unpacks_to() {
        [[ $("$1" -dc <"$2" 2>/dev/null) == *"$3" ]]
    }
    for tool in zstd:zst gzip:gz; do
        out=out.${tool#*:} tool=${tool%:*}
        start_piped regular -k k --eager "${IDS[@]}" -o "$out" left table.csv
        # All but the checksum, so that the frame is still open.
        printf 'id,k\nl1,a\n' | "$tool" >packed
        head -c -4 packed >left
        eventually unpacks_to "$tool" "$out" l1,t
        { tail -c 4 packed && echo l2,a | "$tool"; } >left
        eventually unpacks_to "$tool" "$out" l2,t
        stop
        "$tool" -dc "$out" >unpacked
        holds unpacked l,r l1,t l2,t
        hang_up
        rm left right
    done
}

@test "zstd and gzip may pause inside a frame, however busy the other pipe is" {
    for tool in zstd gzip; do
        start_piped regular -k k --eager "${IDS[@]}" left right
        printf 'id,k\nl1,a\n' | "$tool" >packed
        head -c -4 packed >left
        send right id,k
        for i in $(seq 40); do
            send right "r$i,a"
            appears "l1,r$i"
        done
        tail -c 4 packed >left
        hang_up
        ends 0
        rm left right
    done
}

@test "a bad record stops a live run though the other pipe is silent" {
    start_piped interval "${NEAR[@]}" left right
    send right $HEADER
    send left $HEADER l1,a,100 l2,a,soon
    ends 2
    says left:3 --rejects
}

@test "a terminal is told that --max-delay would stream a pipe" {
    mkfifo left
    script -qefc "$(printf '%q ' "$TJOIN" "${JOIN[@]}" left payments.csv)" screen \
        </dev/null >/dev/null 3>&- &
    PID=$!
    exec 7<>left
    cat orders.csv >left
    eventually grep -qs -- '--max-delay DUR would stream' screen
    hang_up
    ends 0
    mentions screen "2 rows"
}
