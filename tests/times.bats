#!/usr/bin/env bats
# Spellings of times, zones, and clocks that jump.

load helpers

# instants 'TIME ...' OPTION...: the records of t.csv are at these times, which are in UTC.
instants() {
    local time
    local -a expected=()

    for time in $1; do
        expected+=("$(date -u -d "$time" +%s%3N)")
    done
    succeeds interval -k id --within 0 "${@:2}" t.csv t.csv --select 'time_ms(left) as ms' &&
        holds stdout ms "${expected[@]}"
}

@test "auto reads mail and web server times" {
    put t.csv id,ts 'a,"Sat, 02 Jan 2027 11:00:00 +0100"' 'b,[02/Jan/2027:03:00:01 -0700]'
    instants "${DAY}T10:00:00 ${DAY}T10:00:01" -t ts
}

@test "several fields make one time, whatever TZ says" {
    put t.csv id,day,clock,zone 'a,02.01.27,7:00 PM,Asia/Tokyo' 'b,02.01.27,12:00 PM,CET'
    TZ=America/Lima instants "${DAY}T10:00 ${DAY}T11:00" -t day,clock,zone \
        --time-format '%d.%m.%y %I:%M %p %Z'
}

@test "hour 24 is the end of the day" {
    put t.csv id,day,hour a,02/01/2027,23 b,02/01/2027,24
    instants "${DAY}T23:00 2027-01-03T00:00" -t day,hour --time-format '%d/%m/%Y %H'
}

@test "a repeated local time takes the reading nearer the record before it" {
    put t.csv id,ts 'a,2027-10-31 02:20' 'b,2027-10-31 02:50' 'c,2027-10-31 02:05' \
        'd,2027-10-31 02:30' 'e,2027-10-31 03:00'
    for size in 7 65536; do
        TJOIN_READ_SIZE=$size instants "$(echo 2027-10-31T{00:20,00:50,01:05,01:30,02:00})" \
            -t ts --timezone Europe/Berlin --max-delay 0
    done
}

@test "a skipped local time takes the offset from before the change" {
    put t.csv id,ts 'a,2027-03-28 01:59' 'b,2027-03-28 02:30' 'c,2027-03-28 03:45'
    instants "$(echo 2027-03-28T{00:59,01:30,01:45})" -t ts --timezone Europe/Berlin
}

@test "an ambiguous date is refused with the formats that fit it" {
    put t.csv id,k,ts a,a,01/02/2027
    fails "${JOIN[@]}" t.csv t.csv
    says t.csv:2: "--time-format '%d/%m/%Y' or '%m/%d/%Y'"
}

@test "an ambiguous abbreviation needs its zone" {
    put t.csv id,ts "a,$DAY 18:00 CST"
    fails interval -k id --within 0 -t ts --time-format '%F %R %Z' t.csv t.csv
    says t.csv:2: --timezone
    instants "${DAY}T10:00" -t ts --time-format '%F %R %Z' --timezone Asia/Shanghai
}

@test "a bad format or zone is refused before any record" {
    put t.csv id,k,ts
    fails "${JOIN[@]}" --time-format '%b %d %T' t.csv t.csv
    says --time-format "no year"
    fails "${JOIN[@]}" --timezone Europe/Berlim t.csv t.csv
    says --timezone Europe/Berlim
}

@test "a format with no year takes it from a computed field" {
    put t.csv id,ts 'a,Jan  2 10:00:00'
    instants "${DAY}T10:00" --set year=2027 --time year,ts --time-format '%Y %b %e %T'
}

@test "--max-jump rejects a lone record, and keeps a real gap and the last record" {
    timed l.csv a,a,10, bad,a,9000, b,a,20, gap,a,500, c,a,510, edge,a,570, d,a,510, last,a,9000,
    timed r.csv r,a,0,
    jumpy=(interval "${BY_SECOND[@]}" --within inf --max-delay 1m --max-jump 1m l.csv r.csv)
    fails "${jumpy[@]}"
    says l.csv:3: --max-jump
    pairs "a,r b,r gap,r c,r edge,r d,r last,r" "${jumpy[@]}" --rejects rejects.ndjson
    json_is rejects.ndjson .line 3
}
