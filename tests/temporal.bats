#!/usr/bin/env bats
# The temporal mode.

load helpers

TEMPORAL=(temporal "${BY_SECOND[@]}" --join left l.csv r.csv)

@test "a version is in force from exactly its time, unless --strict" {
    timed l.csv l1,a,9.999999999, l2,a,10, l3,a,20,
    timed r.csv r1,a,10, r2,a,20,
    pairs "l1, l2,r1 l3,r2" "${TEMPORAL[@]}"
    pairs "l1, l2, l3,r1" "${TEMPORAL[@]}" --strict
}

@test "forward takes the first version at or after" {
    timed l.csv l1,a,5, l2,a,10, l3,a,21,
    timed r.csv r1,a,10, r2,a,20,
    pairs "l1,r1 l2,r1 l3," "${TEMPORAL[@]}" --direction forward
    pairs "l1,r1 l2,r2 l3," "${TEMPORAL[@]}" --direction forward --strict
}

@test "nearest goes backward on a tie" {
    timed l.csv l1,a,0, l2,a,15, l3,a,15.000000001, l4,a,99,
    timed r.csv r1,a,10, r2,a,20,
    pairs "l1,r1 l2,r1 l3,r2 l4,r2" "${TEMPORAL[@]}" --direction nearest
}

@test "of tied versions the last counts, and looking forward the first" {
    timed l.csv l1,a,9, l2,a,10, l3,a,11,
    timed r.csv r1,a,10, r2,a,10, r3,a,10,
    pairs "l1, l2,r3 l3,r3" "${TEMPORAL[@]}"
    pairs "l1,r1 l2,r1 l3," "${TEMPORAL[@]}" --direction forward
    pairs "l1,r1 l2,r3 l3,r3" "${TEMPORAL[@]}" --direction nearest
}

@test "a version exactly at the tolerance is near enough" {
    timed l.csv l1,a,6.999999999, l2,a,7, l3,a,13, l4,a,13.000000001,
    timed r.csv r1,a,10,
    pairs "l1, l2, l3,r1 l4," "${TEMPORAL[@]}" --tolerance 3s
    pairs "l1, l2,r1 l3, l4," "${TEMPORAL[@]}" --tolerance 3s --direction forward
    pairs "l1, l2,r1 l3,r1 l4," "${TEMPORAL[@]}" --tolerance 3s --direction nearest
}

@test "a version on the watermark counts, and a late one does not" {
    timed l.csv l1,a,9, l2,b,9,
    timed r.csv r1,c,10, r2,a,8, r3,b,7,
    pairs "l1,r2 l2," "${TEMPORAL[@]}" --max-delay 2s --right-late late
    holds late id,k,ts,v r3,b,7,
}

@test "times may be negative, and null keys match nothing" {
    timed l.csv l1,a,-5, l2,a,0, l3,,0,
    timed r.csv r1,a,-9, r2,a,-1, r3,,-1,
    pairs "l1,r1 l2,r2 l3," "${TEMPORAL[@]}"
}

@test "a deleted key has no match until its next version" {
    timed l.csv l1,a,1, l2,a,2, l3,a,4,
    timed r.csv r1,a,0,x r2,a,2,gone r3,a,4,y
    pairs "l1,r1 l2, l3,r3" "${TEMPORAL[@]}" --delete-if "v = 'gone'"
    pairs "l1, l2, l3,r3" "${TEMPORAL[@]}" --delete-if "v = 'gone'" --direction forward
}

@test "a version that fails --on does not uncover an older one" {
    timed l.csv l1,a,5,1
    timed r.csv r1,a,0,1 r2,a,1,2
    pairs "l1," "${TEMPORAL[@]}" --on 'left.v = right.v'
}

@test "a version is matched if any record used it, else unmatched, never both" {
    timed l.csv l1,a,2, l2,a,3,
    timed r.csv r1,a,0, r2,a,1, r3,a,4,
    pairs "l1,r2 l2,r2" "${TEMPORAL[@]}" --right-unmatched unused --stats stats
    holds unused id,k,ts,v r1,a,0, r3,a,4,
    counts_are stats right "read=3 matched=1 unmatched=2"
}

@test "a RIGHT with no time is a table, whose last record of a key counts" {
    put table.csv id,k t1,a t2,b t3,a
    pairs "o1,t3 o2,t2" temporal -k k --left-time ts orders.csv table.csv
    fails temporal -k k --left-time ts --direction forward orders.csv table.csv
    says --right-time
}

@test "options of other modes are refused" {
    refuses temporal "--within 1m" "--join right" "--join full" "--rule-id id" "--session 1m"
}

@test "a hot key gives each of 50,000 records its own version" {
    hot 50000 1 >r.csv
    awk -F, -v OFS=, 'NR > 1 { $3 = $3 ".25" } 1' r.csv >l.csv
    for direction in backward nearest; do
        succeeds "${TEMPORAL[@]}" --direction $direction --select 'right.*'
        cmp stdout r.csv
    done
}

@test "example: an amount converted at the rate in force" {
    put sales.csv id,currency,ts,amount "s1,USD,${DAY}T10:00:00Z,19.99" "s2,USD,${DAY}T12:00:00Z,3"
    put rates.csv currency,ts,rate "USD,${DAY}T09:00:00Z,0.9" "USD,${DAY}T11:00:00Z,0.91"
    succeeds temporal -k currency -t ts --select 'id, amount * rate as eur' sales.csv rates.csv
    holds stdout id,eur s1,17.991 s2,2.73
}
