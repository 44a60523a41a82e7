#!/usr/bin/env bats
# Stages joined by `then`.

load helpers

THEN="then"
IDS=(--select 'left.id as a, right.id as b, right2.id as c')

@test "a row has the time of its leftmost record" {
    timed a.csv a1,x,0,
    timed b.csv b1,x,5, b2,y,7,
    timed c.csv c1,x,0, c2,x,5, c3,y,7,
    succeeds interval "${BY_SECOND[@]}" --within 9s --join full a.csv b.csv \
        $THEN interval "${BY_SECOND[@]}" --within 0 c.csv "${IDS[@]}"
    holds stdout a,b,c a1,b1,c1 ,b2,c3
}

@test "a row is never late, however long its stage held it" {
    timed a.csv a1,x,0, a2,y,50, a3,z,200,
    timed b.csv b2,y,51, b1,x,100,
    timed c.csv c1,x,0, c2,y,50,
    succeeds reconcile "${BY_SECOND[@]}" --within 100s --max-delay 0 a.csv b.csv \
        $THEN interval "${BY_SECOND[@]}" --within 0 --max-delay 0 c.csv "${IDS[@]}"
    holds stdout a,b,c a1,b1,c1 a2,b2,c2
}

@test "rows of equal time keep the order in which they were made" {
    timed a.csv a1,x,0,k a2,y,0,k
    timed b.csv b2,y,1, b1,x,2,
    timed c.csv c1,,3,k
    succeeds interval "${BY_SECOND[@]}" --within 9s a.csv b.csv \
        $THEN reconcile -k v -t ts --time-format s --within 9s c.csv "${IDS[@]}"
    holds stdout a,b,c a2,b2,c1
}

@test "a key may come from any earlier input, and is null where that is padded" {
    timed a.csv a1,x,0,p a2,y,0,p
    timed b.csv b1,x,0,q
    put c.csv id,v c1,p c2,q
    succeeds regular -k k --join left a.csv b.csv \
        $THEN regular --left-key right.v --right-key v --join left c.csv "${IDS[@]}"
    holds_rows stdout a,b,c a1,b1,c2 a2,,
}

@test "in --on, left and right are the two sides of that stage" {
    put a.csv id,k a1,x
    put b.csv id,k,v b1,x,1 b2,x,2
    put c.csv id,k,v c1,x,2
    succeeds regular -k k a.csv b.csv $THEN regular -k k --on 'left.v = right.v' c.csv "${IDS[@]}"
    holds stdout a,b,c a1,b2,c1
}

@test "columns and members are named after their inputs" {
    put a.csv id,k a1,x
    succeeds regular -k k a.csv a.csv $THEN regular -k k --right-name third a.csv
    holds stdout id,k,right.id,right.k,third.id,third.k a1,x,a1,x,a1,x
    succeeds regular -k k a.csv a.csv $THEN regular -k k a.csv --output-format ndjson
    json_is stdout keys_unsorted '["left","right","right2"]'
}

@test "after semi, a row has LEFT alone" {
    put c.csv id,k c1,a c2,b
    succeeds "${JOIN[@]}" --join semi orders.csv payments.csv $THEN regular -k k c.csv
    holds stdout id,k,ts,right2.id,right2.k "o1,a,${DAY}T10:00:00Z,c1,a"
}

@test "a semi or anti window stage leaves a row the window that it had" {
    timed a.csv a1,x,5, a2,y,5,
    timed c.csv c1,x,5,
    chain=(window "${BY_SECOND[@]}" --tumble 1m a.csv a.csv
        "$THEN" window "${BY_SECOND[@]}" --tumble 1s c.csv --select 'id, window_end')
    succeeds "${chain[@]}" --join semi
    holds stdout id,window_end a1,1970-01-01T00:01:00.000Z
    succeeds "${chain[@]}" --join anti
    holds stdout id,window_end a2,1970-01-01T00:01:00.000Z
}

@test "each stage has its own side outputs and counts" {
    timed a.csv a1,x,0,1 a2,y,0,2 a3,z,0,3 a4,w,0,4 a5,u,0,5
    timed b.csv b1,x,0,1 b2,y,0,2 b3,z,0,3 b4,w,0,0
    timed c.csv c1,x,0,1 c2,y,0,0 c3,t,0,0
    stage=(reconcile "${BY_SECOND[@]}" --within 0 --compare 'left.v = right.v')
    succeeds "${stage[@]}" a.csv b.csv $THEN "${stage[@]}" c.csv -d out
    counts_are out/stats.json left "read=5 matched=3 mismatched=1 unmatched=1"
    counts_are out/stats.json left2 "read=3 matched=1 mismatched=1 unmatched=1"
    counts_are out/stats.json right2 "read=3 matched=1 mismatched=1 unmatched=1"
    tail -qn +2 out/{matched,mismatched,mismatched2,left.unmatched,left2.unmatched}.csv >rows
    holds rows a1,x,0,1,b1,x,0,1,c1,x,0,1 a4,w,0,4,b4,w,0,0 a2,y,0,2,b2,y,0,2,c2,y,0,0 \
        a5,u,0,5 a3,z,0,3,b3,z,0,3
}

@test "rows can be filtered, and keyed by a computed field" {
    put c.csv id,k c1,A c2,B
    succeeds regular -k k orders.csv payments.csv $THEN regular --left-set 'big=upper(k)' \
        --left-where "right.id <> 'p1'" --left-key big --right-key k c.csv "${IDS[@]}" --stats stats
    holds_rows stdout a,b,c o1,p3,c1 o2,p4,c2
    counts_are stats left2 "read=3 matched=2 filtered=1"
}

@test "a chain writes rows while its input is still open" {
    mkfifo feed
    exec {writer}<>feed
    tjoin "${JOIN[@]}" --max-delay 0 feed payments.csv \
        $THEN temporal -k k -t ts orders.csv "${IDS[@]}" >rows {writer}>&- &
    put feed id,k,ts "o1,a,${DAY}T10:00:00Z" "o9,z,${DAY}T11:00:00Z"
    eventually grep -q o1,p3,o1 rows
    exec {writer}>&-
    wait $!
    holds rows a,b,c o1,p1,o1 o1,p3,o1
}

@test "mistakes in a chain are named" {
    first=("${JOIN[@]}" orders.csv payments.csv "$THEN")
    fails "${first[@]}"
    says mode
    fails "${first[@]}" regular -k k orders.csv payments.csv
    says RIGHT "2 operands"
    fails "${first[@]}" regular -k k --within 1m orders.csv
    says "--within does not apply to regular"
    fails "${first[@]}" regular -k k --left-max-delay 1m orders.csv
    says --left-max-delay
    fails "${first[@]}" regular -k k --right-name right orders.csv
    says "two inputs are named"
    fails "${first[@]}" regular --left-key nope --right-key k orders.csv
    says nope
    fails regular -k k orders.csv payments.csv $THEN "${JOIN[@]}" orders.csv
    says "need a time"
    fails window -k k -t ts --tumble 1m --cogroup orders.csv orders.csv \
        $THEN regular -k k orders.csv
    says "last stage"
}

@test "example: orders with the profile of their moment, then their payments" {
    put o.csv order_id,user_id,ts "1,u,${DAY}T09:00:00Z" "2,u,${DAY}T10:00:00Z" \
        "3,u,${DAY}T12:00:00Z" "4,u,${DAY}T13:00:00Z"
    put profiles.csv user_id,ts,tier "u,${DAY}T09:30:00Z,silver" "u,${DAY}T11:00:00Z,gold"
    put p.csv order_id,ts,paid "1,${DAY}T09:01:00Z,5" "2,${DAY}T10:05:00Z,6" "3,${DAY}T12:00:00Z,7"
    succeeds temporal -k user_id -t ts --join left o.csv profiles.csv \
        $THEN interval -k order_id -t ts --between 0,5m p.csv \
        --select 'order_id, tier, paid' --output-format ndjson
    json_is stdout '[.[]]' $'["1",null,"5"]\n["2","silver","6"]\n["3","gold","7"]'
}
