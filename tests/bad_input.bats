#!/usr/bin/env bats
# Bad input is named by file and line, with the option that mends it.

load helpers

# is_bad FILE RAW: as the last line of FILE, it stops the run, or else goes to --rejects.
is_bad() {
    local line

    { cat "$1" && printf '%s\n' "$2"; } >"bad-$1"
    line=$(wc -l <"bad-$1")
    fails "${JOIN[@]}" orders.csv "bad-$1"
    says "tjoin: bad-$1:$line: " --rejects
    pairs "o1,p1 o1,p3" "${JOIN[@]}" --rejects rejects orders.csv "bad-$1"
    json_is rejects '[.line, .error != ""]' "[$line,true]"
    [ "$(jq -r .raw rejects)" = "$2" ]
    says rejected
}

@test "a CSV row with too few or too many fields is bad" {
    is_bad payments.csv p9,a
    is_bad payments.csv p9,a,1798884000,extra
}

@test "text after a closing quote is bad" {
    is_bad payments.csv '"p9"x,a,1798884000'
}

@test "a time that is empty, impossible or out of range is bad" {
    for time in "" soon 2027-02-30T10:00:00Z 2300-01-01T00:00:00Z; do
        is_bad payments.csv "p9,a,$time"
    done
}

@test "a line that is no JSON object, or has no time, is bad" {
    as_ndjson payments.csv >payments.ndjson
    for raw in '{"k":"a","ts":1798884000' '{"k":"a","ts":1798884000,"x":01}' 42 '{"k":"a"}'; do
        is_bad payments.ndjson "$raw"
    done
}

@test "an unclosed quote stops the run, even with --rejects" {
    printf '%s\n' '"p9,a,1798884000' p10,a,1798884000 >>payments.csv
    fails "${JOIN[@]}" --rejects rejects orders.csv payments.csv
    says payments.csv:6: quote
}

@test "bytes that are not UTF-8 get a message naming --encoding" {
    printf 'caf\xe9,a,1798884000\n' >>payments.csv
    fails "${JOIN[@]}" orders.csv payments.csv
    says payments.csv:6: --encoding
}

@test "bytes that are not of the --encoding get a message naming it" {
    printf 'caf\x81,a,1798884000\n' >>payments.csv
    fails "${JOIN[@]}" --encoding CP1252 orders.csv payments.csv
    says payments.csv:6: "not text in 'CP1252'"
}

@test "a JSON line is checked in full, however like the lines around it" {
    local -a odd=('"v":01}' '"v":"a	b"}' '"v":"\q"}' '"v":tru}' '"v":1}}' '"v":1' '"v":[1,}' '"v":"x}'
        '"v":}' $'"v":"\xff"}' '"v":1.}')
    local ending

    for ending in "${odd[@]}"; do
        printf '{"id":"r","k":"a","v":%s}\n' 1 '"two"' null
        printf '{"id":"r","k":"a",%s\n' "$ending"
    done >r.ndjson
    succeeds regular -k k --rejects rejects --stats stats orders.csv r.ndjson
    json_is stats '.inputs.right | [.matched, .rejected]' '[33,11]'
    diff <(seq 4 4 44) <(jq .line rejects)
}

@test "a JSON line gives its own fields, however like the lines around it" {
    put r.ndjson '{"id":"r1","k":"a"}' '{"id":"r2","k":"b"}' '{"id":"r3","k":"\u0061"}' \
        '{"id":"r4","k":"b","k":"a"}' '{"id":"r5","k":"c","k":"b"}' '{"k":"c","id":"r6"}' \
        '{"k": "a","id":7}' $'{"k":"b","id":"r8"}\r' '{"k":null,"id":"r9"}' '{"K":"c","id":"r10"}'
    pairs 'o1,r1 o2,r2 o1,r3 o1,r4 o2,r5 o3,r6 o1,7 o2,r8 o3,r10' regular -k k orders.csv r.ndjson
}

@test "line numbers count blank lines and the lines inside quotes" {
    put r.csv id,k,ts '"three' short 'lines",a,1798884000' "" r2,a,soon
    fails "${JOIN[@]}" orders.csv r.csv
    says r.csv:6: soon
}

@test "the first error is the same for any threads and read sizes" {
    many 30000 | sed '20000s/$/,extra/; 29000s/$/,extra/' >l.csv
    many 30000 | sed '20010s/$/x/' >r.csv
    fails "${JOIN[@]}" --max-delay 0 --threads 1 l.csv r.csv
    says l.csv:20000:
    mv stderr first
    for size in 1000 70000; do
        TJOIN_READ_SIZE=$size fails "${JOIN[@]}" --max-delay 0 --threads 4 l.csv r.csv
        cmp stderr first
    done
}

@test "a field that does not exist is an error that lists those there are" {
    put r.csv id,reference,ts r1,a,1798884000
    as_ndjson r.csv >r.ndjson
    for file in r.csv r.ndjson; do
        fails "${JOIN[@]}" --right-key refrence orders.csv "$file"
        says "$file" refrence reference
    done
}

@test "a selected JSON field that is never seen gets a warning" {
    as_ndjson payments.csv >payments.ndjson
    succeeds "${JOIN[@]}" --select right.amount orders.csv payments.ndjson
    says amount
}

@test "a missing file is named" {
    fails "${JOIN[@]}" orders.csv absent.csv
    says absent.csv "No such file"
}
