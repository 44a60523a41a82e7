#!/usr/bin/env bats
# The reconcile mode.

load helpers

RECONCILE=(reconcile "${BY_SECOND[@]}")
SAME=(--compare 'left.v = right.v')

@test "a record takes the oldest that waits, and only one" {
    timed l.csv l1,a,0, l2,a,1, l3,a,2,
    timed r.csv r1,a,3, r2,a,4,
    pairs "l1,r1 l2,r2" "${RECONCILE[@]}" --within 10s l.csv r.csv
    pairs "r1,l1 r2,l2" "${RECONCILE[@]}" --within 10s r.csv l.csv
}

@test "records of one time are taken in file order" {
    timed l.csv l1,a,5, l2,a,5,
    timed r.csv r1,a,5, r2,a,5, r3,a,5,
    pairs "l1,r1 l2,r2" "${RECONCILE[@]}" --within 0 l.csv r.csv
}

@test "a record exactly on a bound pairs, unless the bound is exclusive" {
    timed l.csv l1,a,0, l2,b,0, l3,c,0, l4,d,0,
    timed r.csv r1,a,2, r2,b,5, r3,c,1.999999999, r4,d,5.000000001,
    pairs "l1,r1 l2,r2" "${RECONCILE[@]}" --between 2s,5s l.csv r.csv
    pairs "r1,l1 r2,l2" "${RECONCILE[@]}" --between -5s,-2s r.csv l.csv
    pairs "l2,r2" "${RECONCILE[@]}" --between 2s,5s --exclusive lower l.csv r.csv
    pairs "l1,r1" "${RECONCILE[@]}" --between 2s,5s --exclusive upper l.csv r.csv
}

@test "a record exactly on the watermark takes part, and one before it is late" {
    timed l.csv l1,a,10, l2,b,8, l3,c,7.999999999,
    timed r.csv r3,c,8, r2,b,9, r1,a,10,
    pairs "l1,r1 l2,r2" "${RECONCILE[@]}" --within 5s --max-delay 2s --left-late late l.csv r.csv
    holds late id,k,ts,v l3,c,7.999999999,
}

@test "times may be negative" {
    timed l.csv l1,a,-7, l2,a,-2,
    timed r.csv r1,a,-4, r2,a,1,
    pairs "l1,r1 l2,r2" "${RECONCILE[@]}" --between 0,3s l.csv r.csv
}

@test "null keys match nothing, not even each other" {
    timed l.csv l1,,0,
    timed r.csv r1,,0,
    pairs "l1, ,r1" "${RECONCILE[@]}" --within 1s --join full l.csv r.csv
}

@test "every kind of join" {
    join=(reconcile -k k -t ts --between "0,15m" orders.csv payments.csv)
    pairs "o1,p1 o2, o3," "${join[@]}" --join left
    pairs "o1,p1 ,p2 ,p3 ,p4" "${join[@]}" --join right
    pairs "o1,p1 o2, o3, ,p2 ,p3 ,p4" "${join[@]}" --join full
    succeeds "${join[@]}" --join semi --select id
    holds stdout id o1
    succeeds "${join[@]}" --join anti --select id
    holds stdout id o2 o3
}

@test "--on passes over a waiting record, which goes on waiting" {
    timed l.csv l1,a,0,1 l2,a,1,2
    timed r.csv r1,a,2,2 r2,a,3,3 r3,a,4,1
    pairs "l2,r1 l1,r3" "${RECONCILE[@]}" --within 9s --on 'left.v = right.v' l.csv r.csv
}

@test "--compare takes the oldest that agrees, else the oldest as a mismatch" {
    timed l.csv l1,a,0,1 l2,a,1,2 l3,a,2,2.0
    timed r.csv r1,a,3,2.00 r2,a,4,9
    pairs "l2,r1" "${RECONCILE[@]}" --within 9s "${SAME[@]}" --mismatched odd.csv l.csv r.csv
    holds odd.csv l,r l1,r2
}

@test "a comparison with null is a mismatch" {
    timed l.csv l1,a,0,
    timed r.csv r1,a,0,
    exits 1 "${RECONCILE[@]}" --within 0 "${SAME[@]}" -d out --fail-on mismatched l.csv r.csv
    counts_are out/stats.json left "read=1 mismatched=1"
}

@test "a record is never both matched and unmatched" {
    timed l.csv l1,a,0,1 l2,a,1,2 l3,a,20,3
    timed r.csv r1,a,5,1 r2,a,6,7 r3,a,7,1
    pairs "l1,r1 l3, ,r3" "${RECONCILE[@]}" --within 5s "${SAME[@]}" --join full \
        --unmatched alone.csv --mismatched odd.csv --stats stats l.csv r.csv
    holds_rows alone.csv l,r l3, ,r3
    holds odd.csv l,r l2,r2
    counts_are stats left "read=3 matched=1 mismatched=1 unmatched=1"
    counts_are stats right "read=3 matched=1 mismatched=1 unmatched=1"
}

@test "options of other modes are refused" {
    refuses reconcile "--tumble 1m" --strict "--ttl 1m" "--delete-if v" "--rule-id id" --cogroup
    refuses interval "--compare v" "--mismatched odd.csv"
}

@test "bounds are required" {
    fails reconcile -k k -t ts orders.csv payments.csv
    says --between --within
}

@test "a hot key finds its equal among 50,000 shuffled amounts" {
    hot 50000 7919 >l.csv
    hot 50000 104729 | awk -F, -v OFS=, 'NR > 1 { $3 += 50000; $4 = $4 ".00" } 1' >r.csv
    for option in --compare --on; do
        succeeds "${RECONCILE[@]}" --within inf $option 'left.v = right.v' --stats stats \
            --select 'left.v as l, right.v as r' l.csv r.csv
        counts_are stats left "read=50000 matched=50000"
        awk -F, 'NR > 1 { print $4 + 0 "," $4 }' r.csv | cmp - <(tail -n +2 stdout)
    done
}

@test "a hot key with no equal amounts is mismatched in order of age" {
    hot 50000 1 >l.csv
    awk -F, -v OFS=, 'NR > 1 { $3 += 50000; $4 += 0.5 } 1' l.csv >r.csv
    pairs "" "${RECONCILE[@]}" --within inf "${SAME[@]}" --mismatched odd.csv l.csv r.csv
    awk -F, 'NR > 1 { print $1 "," $1 }' l.csv | cmp - <(tail -n +2 odd.csv)
}

@test "example: each order with its payment and the delay" {
    succeeds reconcile -k k -t ts --between 0,20m orders.csv payments.csv \
        --select 'left.id, (time_ms(right) - time_ms(left)) / 1000 as seconds'
    tail -n +2 stdout >rows
    holds rows o1,60 o2,960
}

@test "example: orders still unpaid after a timeout" {
    succeeds reconcile -k k -t ts --between 0,15m --max-delay 0 --join anti orders.csv payments.csv
    holds stdout id,k,ts "o2,b,${DAY}T10:01:00Z" "o3,c,${DAY}T10:02:00Z"
}

@test "example: a two-sided bank reconciliation" {
    put ledger.csv ref,booked,amount A,2027-01-02,1000 B,2027-01-02,20.50 C,2027-01-03,5
    put bank.csv ref,booked,amount 'A,2027-01-04,"1,000.00"' B,2027-01-01,20.05 D,2027-01-03,7
    exits 1 reconcile -k ref -t booked --within 2d --compare 'left.amount = right.amount' \
        -d out --fail-on mismatched ledger.csv bank.csv
    header=ref,booked,amount,right.ref,right.booked,right.amount
    holds out/matched.csv $header 'A,2027-01-02,1000,A,2027-01-04,"1,000.00"'
    holds out/mismatched.csv $header B,2027-01-02,20.50,B,2027-01-01,20.05
    holds out/left.unmatched.csv ref,booked,amount C,2027-01-03,5
    holds out/right.unmatched.csv ref,booked,amount D,2027-01-03,7
}
