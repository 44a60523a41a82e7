#!/usr/bin/env bats
# The interval mode.

load helpers

@test "both bounds are inclusive, and apply to right minus left" {
    pairs "o1,p1 o1,p3" interval -k k -t ts --between 1m,15m orders.csv payments.csv
    pairs "p1,o1 p3,o1" interval -k k -t ts --between -15m,-1m payments.csv orders.csv
    pairs "" interval -k k -t ts --between 1m1ns,14m59s999ms orders.csv payments.csv
}

@test "--exclusive opens a bound" {
    bounds=(interval -k k -t ts --between "1m,16m")
    pairs "o1,p3 o2,p4" "${bounds[@]}" --exclusive lower orders.csv payments.csv
    pairs "o1,p1 o1,p3" "${bounds[@]}" --exclusive upper orders.csv payments.csv
    pairs "o1,p3" "${bounds[@]}" --exclusive both orders.csv payments.csv
}

@test "--within reaches both ways" {
    pairs "o1,p1" interval -k k -t ts --within 1m orders.csv payments.csv
    pairs "p1,o1" interval -k k -t ts --within 1m payments.csv orders.csv
}

@test "a bound may be infinite" {
    pairs "o1,p3 o2,p4" interval -k k -t ts --between 2m,inf orders.csv payments.csv
    pairs "o1,p1" interval -k k -t ts --between -inf,2m orders.csv payments.csv
}

@test "--no-key joins on time alone" {
    pairs "o2,p1 o1,p1 o3,p2" interval --no-key -t ts --between 0,1m orders.csv payments.csv
}

@test "outer joins pad the unmatched" {
    pairs "o1,p1 o1,p3 o2, o3," "${JOIN[@]}" --join left orders.csv payments.csv
    pairs "o1,p1 o1,p3 ,p2 ,p4" "${JOIN[@]}" --join right orders.csv payments.csv
    pairs "o1,p1 o1,p3 o2, o3, ,p2 ,p4" "${JOIN[@]}" --join full orders.csv payments.csv
}

@test "semi writes a matched record once, and anti the others" {
    succeeds "${JOIN[@]}" --join semi orders.csv payments.csv
    holds stdout id,k,ts "o1,a,${DAY}T10:00:00Z"
    succeeds "${JOIN[@]}" --join anti orders.csv payments.csv
    holds_rows stdout id,k,ts "o2,b,${DAY}T10:01:00Z" "o3,c,${DAY}T10:02:00Z"
}

@test "the demo shows matched, unmatched and late records" {
    "$ROOT/testdata/demo" "$TJOIN" >shown
    sed -n '/^Matched/,$p' shown |
        sed -nE 's/^(Matched|Unmatched|Late).*/\1/p; s/^ *(\{"order_id":)?([0-9]+).*/\2/p' >ids
    holds ids Matched 1001 1003 1003 1002 1007 Unmatched 1004 1005 Unmatched 1004 Late 1006
}
