#!/usr/bin/env bats
# The window mode.

load helpers

WINDOW=(window "${BY_SECOND[@]}")

# panes 'LEFT,RIGHT,START,END ...' ARGUMENT...: with the window as the seconds of its minute.
panes() {
    local -a expected

    read -ra expected <<<"$1"
    succeeds "${WINDOW[@]}" "${@:2}" l.csv r.csv --select 'left.id as l, right.id as r,
        substr(window_start, 18, 2) as s, substr(window_end, 18, 2) as e' &&
        holds_rows stdout l,r,s,e "${expected[@]}"
}

@test "a record on a window's end is in the next one" {
    timed l.csv l1,a,0, l2,a,10,
    timed r.csv r1,a,9.999999999, r2,a,10, r3,a,20,
    panes "l1,r1,00,10 l2,r2,10,20" --tumble 10s
}

@test "a record on the watermark still joins its window" {
    timed l.csv l1,a,11, l2,a,9, l3,a,8.999999999,
    timed r.csv r1,a,0,
    panes "l2,r1,00,10" --tumble 10s --max-delay 2s --left-late late
    holds late id,k,ts,v l3,a,8.999999999,
}

@test "windows before the epoch are aligned to it too" {
    timed l.csv l1,a,-10, l2,a,-11, l3,a,0,
    timed r.csv r1,a,-1,
    succeeds "${WINDOW[@]}" --tumble 10s l.csv r.csv
    holds stdout id,k,ts,v,right.id,right.k,right.ts,right.v,window_start,window_end \
        l1,a,-10,,r1,a,-1,,1969-12-31T23:59:50.000Z,1970-01-01T00:00:00.000Z
}

@test "--offset shifts the windows either way" {
    timed l.csv l1,a,12, l2,a,13,
    timed r.csv r1,a,3,
    panes "l1,r1,03,13" --tumble 10s --offset 3s
    panes "l1,r1,03,13" --tumble 10s --offset -7s
}

@test "a pair is written for each hop window that holds both" {
    timed l.csv l1,a,16,
    timed r.csv r1,a,17, r2,a,21,
    panes "l1,r1,10,20 l1,r1,15,25 l1,r2,15,25" --hop 10s,5s
}

@test "padding is for each window, but a record is never both matched and unmatched" {
    timed l.csv l1,a,16,
    timed r.csv r1,a,21,
    panes "l1,,10,20 l1,r1,15,25 ,r1,20,30" --hop 10s,5s --join full --stats stats
    counts_are stats left "read=1 matched=1"
    counts_are stats right "read=1 matched=1"
    succeeds "${WINDOW[@]}" --hop 10s,5s --join anti l.csv r.csv
    holds stdout id,k,ts,v
}

@test "a record between hop windows is unmatched, with no padded row" {
    timed l.csv l1,a,7,
    timed r.csv r1,a,7,
    panes "" --hop 5s,10s --join full --stats stats
    counts_are stats left "read=1 unmatched=1"
}

@test "cumulating windows grow from one start" {
    timed l.csv l1,a,1,
    timed r.csv r1,a,5, r2,a,15,
    panes "l1,,00,05 l1,r1,00,10 l1,r1,00,15" --cumulate 15s,5s --join left
}

@test "records exactly one gap apart share a session" {
    timed l.csv l1,a,0, l2,a,10, l3,b,0,
    timed r.csv r1,a,5, r2,b,5.000000001,
    panes "l1,r1,00,15 l2,r1,00,15" --session 5s
}

@test "another key does not keep a session open" {
    timed l.csv l1,a,0, l2,b,4,
    timed r.csv r1,a,8,
    panes "l1,,00,05 l2,,04,09 ,r1,08,13" --session 5s --join full
}

@test "a null key is padded in each window, and is a session of its own" {
    timed l.csv l1,,16,
    timed r.csv r1,,17,
    panes "l1,,10,20 l1,,15,25" --hop 10s,5s --join left
    panes "l1,,16,21 ,r1,17,22" --session 5s --join full
}

@test "--on decides pairs and padding" {
    timed l.csv l1,a,0,1 l2,a,1,5
    timed r.csv r1,a,2,3 r2,a,3,9
    panes "l1,,00,10 l2,r1,00,10 ,r2,00,10" --tumble 10s --on 'left.v > right.v' --join full
}

@test "semi writes a record once, with no window" {
    timed l.csv l1,a,16, l2,b,16,
    timed r.csv r1,a,17, r2,a,18,
    succeeds "${WINDOW[@]}" --hop 10s,5s --join semi l.csv r.csv
    holds stdout id,k,ts,v l1,a,16,
}

@test "--cogroup counts every key and window, unless --join narrows them" {
    timed l.csv l1,a,0,x l2,a,1,x l3,b,2,y
    timed r.csv r1,a,3,x r2,c,4,z
    header=key,left_count,right_count,window_start,window_end
    span=1970-01-01T00:00:00.000Z,1970-01-01T00:00:10.000Z
    succeeds "${WINDOW[@]}" --tumble 10s --cogroup l.csv r.csv
    holds_rows stdout $header a,2,1,$span b,1,0,$span c,0,1,$span
    succeeds window -k k,v -t ts --time-format s --tumble 10s --cogroup --join inner l.csv r.csv
    holds stdout $header "\"a,x\",2,1,$span"
}

@test "--cogroup has the records in NDJSON" {
    timed l.csv l1,a,0, l2,a,1,
    timed r.csv r1,a,3, r2,a,14,
    succeeds "${WINDOW[@]}" --tumble 10s --cogroup --output-format ndjson l.csv r.csv
    json_is stdout '[.key, .left_count, .right_count, [.left[].id], [.right[].id]]' \
        $'["a",2,1,["l1","l2"],["r1"]]\n["a",0,1,[],["r2"]]'
}

@test "impossible windows are refused" {
    while IFS='|' read -r options cause; do
        read -ra words <<<"$options"
        fails window -k k -t ts "${words[@]}" orders.csv payments.csv
        says "$cause"
    done <<'END'
--join left|--tumble
--tumble 1s --session 1s|one of
--tumble 0|more than 0
--tumble inf|less than inf
--hop 5s|--hop
--cumulate 10s,3s|STEP
--hop 2d,1s|100,000
--session 1s --offset 1s|--offset
--tumble 1s --cogroup --join semi|not apply to --cogroup
--tumble 1s --cogroup --on true|not apply to --cogroup
END
}

@test "options of other modes are refused" {
    refuses window "--within 1m" "--compare v" "--tolerance 1m" "--ttl 1m" "--exclusive both"
}

@test "a hot key fills one session of 100,000 records" {
    hot 50000 1 >l.csv
    succeeds "${WINDOW[@]}" --session 1s --cogroup l.csv l.csv
    holds stdout key,left_count,right_count,window_start,window_end \
        a,50000,50000,1970-01-01T00:00:00.000Z,1970-01-01T13:53:20.000Z
}

@test "a hot key is written once by semi, and never by anti" {
    hot 50000 1 >l.csv
    for windows in --session=1s --tumble=1d --hop=1d,6h; do
        succeeds "${WINDOW[@]}" $windows --join semi l.csv l.csv
        cmp stdout l.csv
        succeeds "${WINDOW[@]}" $windows --join anti l.csv l.csv
        holds stdout id,k,ts,v
    done
}

@test "example: impressions and clicks by window" {
    put shown.csv ad,ts "x,${DAY}T10:00:05Z" "x,${DAY}T10:00:50Z" "x,${DAY}T10:01:10Z"
    put clicks.csv ad,ts "x,${DAY}T10:00:55Z"
    succeeds window -k ad -t ts --tumble 1m --cogroup shown.csv clicks.csv \
        --select 'key, window_start, right_count / left_count as rate'
    holds stdout key,window_start,rate "x,${DAY}T10:00:00.000Z,0.5" "x,${DAY}T10:01:00.000Z,0"
}
