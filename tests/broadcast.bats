#!/usr/bin/env bats
# The broadcast mode.

load helpers

KEYED=(broadcast "${BY_SECOND[@]}" l.csv r.csv)
KEYLESS=(broadcast -t ts --time-format s l.csv r.csv)

@test "a rule is in force from exactly its time, until the next of its key" {
    timed l.csv l1,a,-1.000000001, l2,a,-1, l3,a,5, l4,b,5,
    timed r.csv r1,a,-1, r2,a,5, r3,a,5,
    pairs "l1, l2,r1 l3,r3 l4," "${KEYED[@]}" --join left
}

@test "with neither key nor id, rules add up" {
    timed l.csv l1,a,1, l2,b,3,
    timed r.csv r1,a,0, r2,a,2,
    pairs "l1,r1 l2,r1 l2,r2" "${KEYLESS[@]}"
}

@test "--rule-id lets a key have several rules, and a rule change its key" {
    timed l.csv l1,a,1, l2,a,3, l3,b,3,
    timed r.csv r1,a,0,x r2,a,0,y r3,b,2,x
    pairs "l1,r1 l1,r2 l2,r2 l3,r3" "${KEYED[@]}" --rule-id v
}

@test "--delete-if removes a rule" {
    timed l.csv l1,a,1, l2,a,2, l3,a,3,
    timed r.csv r1,a,0,on r2,a,2,off r3,a,3,on
    pairs "l1,r1 l3,r3" "${KEYED[@]}" --delete-if "v = 'off'" --stats stats
    counts_are stats right "read=3 matched=2 unmatched=1"
}

@test "null keys match nothing" {
    timed l.csv l1,,1,
    timed r.csv r1,,0,
    pairs "l1," "${KEYED[@]}" --join left
}

@test "a rule has its own condition, besides --on" {
    timed l.csv l1,a,1,5 l2,b,2,50
    timed r.csv "r1,,0,v > 10" "r2,,0,left.k = 'a'" "r3,,0,v > 0"
    pairs "l1,r2 l1,r3 l2,r1 l2,r3" "${KEYLESS[@]}" --rule-condition v
    pairs "l1,r2 l2,r1" "${KEYLESS[@]}" --rule-condition v --on "right.id <> 'r3'"
}

@test "a condition that is empty or does not parse is a bad record" {
    timed l.csv l1,a,3,5
    timed r.csv "r1,a,0,v > 1" "r2,a,1,v >" r3,a,2,
    fails "${KEYED[@]}" --rule-condition v
    says r.csv:3 --rejects
    pairs "l1,r1" "${KEYED[@]}" --rule-condition v --rejects bad
    json_is bad .line $'3\n4'
}

@test "rules with no time are in force from the start" {
    put rules.csv id,k t1,a t2,c
    pairs "o1,t1 o3,t2" broadcast -k k --left-time ts orders.csv rules.csv
}

@test "semi writes a record once, however many rules it meets" {
    timed l.csv l1,a,0, l2,a,2,
    timed r.csv r1,a,1, r2,a,1,
    succeeds "${KEYLESS[@]}" --join semi
    holds stdout id,k,ts,v l2,a,2,
    succeeds "${KEYLESS[@]}" --join anti
    holds stdout id,k,ts,v l1,a,0,
}

@test "an old rule outlives 50,000 replacements of another" {
    hot 50000 1 >l.csv
    echo last,b,50000,0 >>l.csv
    { echo id,k,ts,v && echo old,b,0,v = 0 && hot 50000 1 | sed '1d; s/[0-9]*$/v = &/'; } >r.csv
    succeeds "${KEYED[@]}" --rule-id k --rule-condition v --join semi
    cmp stdout l.csv
}

@test "options of other modes are refused" {
    refuses broadcast "--within 1m" "--join right" "--join full" --strict "--direction forward"
}

@test "example: alerts from changing thresholds" {
    put readings.csv sensor,ts,value "s,${DAY}T10:00:00Z,70" "s,${DAY}T11:00:00Z,70"
    put limits.csv sensor,ts,threshold "s,${DAY}T09:00:00Z,80" "s,${DAY}T10:30:00Z,65.5"
    succeeds broadcast -k sensor -t ts --on 'left.value > right.threshold' \
        --select 'ts, value, threshold' readings.csv limits.csv
    holds stdout ts,value,threshold "${DAY}T11:00:00Z,70,65.5"
}
