#!/usr/bin/env bats
# What rows look like.

load helpers

one_each() {
    put l.csv k,ts,code a,1798884000,007 b,1798884000,1.10
    put r.ndjson '{"k":"a","ts":1798884001,"big":12345678901234567890,"x":{"y":[1.10,null]}}'
}

@test "CSV has LEFT's columns, then RIGHT's, with a taken name qualified" {
    put r.csv k,ts,total "a,${DAY}T10:01:00Z,1.10"
    succeeds "${JOIN[@]}" --join left orders.csv r.csv
    holds_rows stdout id,k,ts,right.k,right.ts,total \
        "o1,a,${DAY}T10:00:00Z,a,${DAY}T10:01:00Z,1.10" \
        "o2,b,${DAY}T10:01:00Z,,," "o3,c,${DAY}T10:02:00Z,,,"
    holds stderr
}

@test "NDJSON nests each side, with CSV values as strings and numbers untouched" {
    one_each
    succeeds "${JOIN[@]}" --join left l.csv r.ndjson
    holds stdout '{"left":{"k":"a","ts":"1798884000","code":"007"},"right":'"$(<r.ndjson)}" \
        '{"left":{"k":"b","ts":"1798884000","code":"1.10"},"right":null}'
}

@test "JSON input takes its CSV columns from its first record" {
    one_each
    echo '{"big":"x,y","ts":1798884002,"k":"b"}' >>r.ndjson
    succeeds "${JOIN[@]}" --output-format csv l.csv r.ndjson
    holds_rows stdout k,ts,code,right.k,right.ts,big,x \
        'a,1798884000,007,a,1798884001,12345678901234567890,"{""y"":[1.10,null]}"' \
        'b,1798884000,1.10,b,1798884002,"x,y",'
}

@test "a JSON field that CSV has no column for is an error" {
    one_each
    echo '{"k":"b","ts":1798884002,"surprise":1}' >>r.ndjson
    fails "${JOIN[@]}" --output-format csv l.csv r.ndjson
    says r.ndjson:2: surprise --select
}

@test "--name names columns, members and counts" {
    names=(--left-name order --right-name paid)
    succeeds "${JOIN[@]}" "${names[@]}" --stats stats.json orders.csv payments.csv
    mentions stdout id,k,ts,paid.id,paid.k,paid.ts
    json_is stats.json '.inputs | keys' '["order","paid"]'
    succeeds "${JOIN[@]}" "${names[@]}" --output-format ndjson orders.csv payments.csv
    json_is stdout '.order.id + .paid.id' $'"o1p1"\n"o1p3"'
}

@test "--select makes flat rows" {
    one_each
    succeeds "${JOIN[@]}" --join left --select 'code, right.x.y.0 as first, big' l.csv r.ndjson
    holds stdout '{"code":"007","first":1.10,"big":12345678901234567890}' \
        '{"code":"1.10","first":null,"big":null}'
}

@test "--select takes a whole side" {
    succeeds "${JOIN[@]}" --select 'left.id as order, right.*' orders.csv payments.csv
    holds_rows stdout order,id,k,ts "o1,p1,a,${DAY}T10:01:00Z" "o1,p3,a,${DAY}T10:15:00Z"
}

@test "the extension picks the layout, unless --output-format does" {
    ids=("${JOIN[@]}" --join semi --select "id,k" orders.csv payments.csv)
    succeeds "${ids[@]}" -o rows.tsv
    holds rows.tsv $'id\tk' $'o1\ta'
    holds stdout
    succeeds "${ids[@]}" -o rows.ndjson
    holds rows.ndjson '{"id":"o1","k":"a"}'
    succeeds "${ids[@]}" -o rows.ndjson --output-format csv
    holds rows.ndjson id,k o1,a
}

@test "a name ending in .zst or .gz is compressed" {
    succeeds "${JOIN[@]}" --join semi --select id -o rows.ndjson.zst --left-unmatched rest.csv.gz \
        orders.csv payments.csv
    zstd -q -d rows.ndjson.zst
    gzip -d rest.csv.gz
    holds rows.ndjson '{"id":"o1"}'
    holds_rows rest.csv id,k,ts "o2,b,${DAY}T10:01:00Z" "o3,c,${DAY}T10:02:00Z"
}

@test "escaped quotes in a key, a field and a whole row are read as one quote" {
    put l.csv id,k '"l""1","a""b"' 'l2,""""' 'l3,""' 'l4,"a"'
    put r.ndjson '{"id":"r1","k":"a\"b"}' '{"id":"r2","k":"\""}' '{"id":"r4","k":"a"}'
    pairs '"l""1",r1 l2,r2 l4,r4' regular -k k l.csv r.ndjson
    succeeds regular -k k l.csv r.ndjson
    json_is stdout .left $'{"id":"l\\"1","k":"a\\"b"}\n{"id":"l2","k":"\\""}\n{"id":"l4","k":"a"}'
}
