#!/usr/bin/env bats
# Order, watermarks and late records.

load helpers

# Records of the key a, at these seconds after 10:00, each named for its second.
at_seconds() {
    echo id,k,ts
    for second; do echo "$second,a,$((1798884000 + second))"; done
}

@test "without --max-delay any order will do" {
    at_seconds 9000 900 5 901 0 >r.csv
    pairs "o1,0 o1,5 o1,900" "${JOIN[@]}" orders.csv r.csv
    holds stderr
}

@test "a record at the watermark is on time, and one before it is late" {
    at_seconds 10 5 4 11 5 6 >r.csv
    pairs "o1,5 o1,6 o1,10 o1,11" "${JOIN[@]}" --max-delay 5s --right-late late.csv orders.csv r.csv
    holds late.csv id,k,ts 4,a,1798884004 5,a,1798884005
    [ "$(wc -l <stderr)" = 1 ]
    says late
}

@test "the other input has no say in what is late" {
    at_seconds 0 90000 >l.csv
    at_seconds 1 2 >r.csv
    pairs "0,1 0,2" "${JOIN[@]}" --max-delay 0 l.csv r.csv
}

@test "--max-delay may be given for one side" {
    at_seconds 10 0 >both.csv
    pairs "0,10 10,10" "${JOIN[@]}" --right-max-delay 1s --late late.csv both.csv both.csv
    holds late.csv l,r ,0
}

@test "a late record is not padded, and not unmatched" {
    at_seconds 5000 0 >l.csv
    pairs "5000," "${JOIN[@]}" --join left --max-delay 1s --late late.csv --stats stats.json \
        l.csv payments.csv
    json_is stats.json '.inputs.left | [.read, .unmatched, .late]' '[2,1,1]'
}

@test "a late record with nowhere to go stops the run" {
    at_seconds 10 11 4 >r.csv
    fails "${JOIN[@]}" --max-delay 5s --left-late late.csv orders.csv r.csv
    says r.csv:4: --max-delay -late
}

@test "the join sees records in event-time order" {
    at_seconds 2 0 1 5 3 >l.csv
    at_seconds 0 1 2 3 5 >sorted.csv
    for delay in 2s inf; do
        succeeds "${JOIN[@]}" --max-delay "$delay" l.csv l.csv
        mv stdout shuffled.out
        succeeds "${JOIN[@]}" sorted.csv sorted.csv
        cmp stdout shuffled.out
    done
}

@test "a live run writes a row once it is decided, before its input ends" {
    mkfifo right
    tjoin "${JOIN[@]}" --max-delay 0 orders.csv right >rows 3>&- &
    {
        at_seconds 1 2000
        eventually grep -q '^o1,.*,1,a,' rows
    } >right
    wait $!
}

@test "threads and read sizes change no byte of a join of many blocks" {
    many 40000 >many.csv
    as_ndjson many.csv >many.ndjson
    succeeds "${JOIN[@]}" --max-delay 3s --threads 1 -o one many.csv many.ndjson
    TJOIN_READ_SIZE=4099 succeeds "${JOIN[@]}" --max-delay 3s --threads 4 many.csv many.ndjson
    [ "$(wc -l <one)" = 40000 ]
    cmp one stdout
}
