#!/usr/bin/env bats
# Naming fields, comparing keys, and reading times.

load helpers

@test "a sided option wins, wherever it stands" {
    sed '1s/.*/id,ref,paid/' payments.csv >renamed.csv
    pairs "o1,p1 o1,p3" "${JOIN[@]}" --right-key ref --right-time paid orders.csv renamed.csv
    pairs "o1,p1 o1,p3" interval --right-key ref --right-time paid "${JOIN[@]:1}" \
        orders.csv renamed.csv
}

@test "keys are compared as text, after unquoting" {
    put l.csv id,k,ts l1,42,1798884000 'l2,"42",1798884000' l3,042,1798884000 l4,42.0,1798884000
    put r.ndjson '{"id":"r1","k":42,"ts":1798884000}' '{"id":"r2","k":"\u00342","ts":1798884000}'
    pairs "l1,r1 l1,r2 l2,r1 l2,r2" "${JOIN[@]}" l.csv r.ndjson
}

@test "the parts of a composite key don't run together" {
    put l.csv id,x,y,ts l1,a,bc,1798884000 l2,ab,c,1798884000 'l3,"a,b",c,1798884000'
    put r.csv id,y,x,ts r1,bc,a,1798884000 'r2,"b,c",a,1798884000'
    pairs "l1,r1" interval -k x,y -t ts --within 0 l.csv r.csv
}

@test "a key with an empty, null or missing part matches nothing" {
    put both.ndjson '{"id":1,"x":"a","y":"","ts":1798884000}' \
        '{"id":2,"x":"a","y":null,"ts":1798884000}' '{"id":3,"x":"a","ts":1798884000}'
    pairs "1, 2, 3, ,1 ,2 ,3" interval -k x,y -t ts --within 0 --join full both.ndjson both.ndjson
}

@test "JSON paths go through objects, arrays and names with dots" {
    put r.ndjson '{"id":"r1","k":"b","order":{"refs":["c","a"]},"meta":{"a.b":1798884060}}'
    pairs "o1,r1" "${JOIN[@]}" --right-key order.refs.1 --right-time meta.a.b orders.csv r.ndjson
}

@test "an exact name wins over one in another case" {
    put r.csv id,K,k,TS r1,b,a,1798884060
    pairs "o1,r1" "${JOIN[@]}" orders.csv r.csv
}

@test "ISO and epoch spellings of one instant are equal" {
    put r.csv id,k,ts "1,a,$DAY 10:00:00Z" "2,a,${DAY}T18:00:00+08:00" "3,a,${DAY}T10:00:00.000Z" \
        4,a,1798884000 5,a,1798884000000 6,a,1798884000000000 7,a,1798884000000000000 \
        8,a,1798884000000000001 "9,a,${DAY}T09:59:59.999999999Z"
    pairs "o1,1 o1,2 o1,3 o1,4 o1,5 o1,6 o1,7" interval -k k -t ts --within 0 orders.csv r.csv
}

@test "a number that is no epoch time needs --time-format" {
    put l.csv id,k,ts l1,a,1000
    put r.csv id,k,ts r1,a,1900 r2,a,1901
    fails "${JOIN[@]}" l.csv r.csv
    says .csv:2: --time-format
    pairs "l1,r1" "${JOIN[@]}" --time-format s l.csv r.csv
}

@test "times with and without a zone mix only under --timezone" {
    put r.csv id,k,ts "r1,a,$DAY 18:05:00"
    fails "${JOIN[@]}" orders.csv r.csv
    says --timezone
    pairs "o1,r1" "${JOIN[@]}" --right-timezone +08:00 orders.csv r.csv
}

@test "several time fields are joined with a space" {
    put r.csv id,k,day,clock "r1,a,$DAY,10:15:00Z" "r2,a,$DAY,10:15:01Z"
    pairs "o1,r1" "${JOIN[@]}" --right-time day,clock orders.csv r.csv
}
