#!/usr/bin/env bats
# reconcile --many and --prefer nearest, --unique, and files that are safe to open in a spreadsheet.

load helpers

RECONCILE=(reconcile "${BY_SECOND[@]}" --within 10s)
BOM=$'\xef\xbb\xbf'

@test "--many judges a payout against the sum of its transactions" {
    timed sales.csv s1,a,1,0.1 s2,a,2,0.2 s3,b,3,5 s4,b,4,5 s5,c,5,1
    timed payouts.csv p1,a,6,0.30 p2,b,7,9 p3,d,8,1
    pairs "s1,p1 s2,p1" "${RECONCILE[@]}" --many left --compare 'sum(left.v) = right.v' \
        --mismatched differ.csv --stats stats.json sales.csv payouts.csv
    holds differ.csv l,r s3,p2 s4,p2
    counts_are stats.json left "read=5 matched=2 mismatched=2 unmatched=1"
    counts_are stats.json right "read=3 matched=1 mismatched=1 unmatched=1"
}

@test "--many gives each record to the oldest partner that passes --on" {
    timed left.csv l1,a,1,1 l2,a,2,2
    timed right.csv r1,a,3,1 r2,a,4,2 r3,a,5,1 r4,a,12,1
    pairs "l1,r1 l1,r3 l2,r2 l2,r4" "${RECONCILE[@]}" --many right --on 'right.v <= left.v' \
        left.csv right.csv
}

@test "what --compare says of the many side outside sum() and count() holds for each member" {
    timed left.csv l1,a,1,1 l2,a,2,-1 l3,b,3,1 l4,b,4,1
    timed right.csv r1,a,5,2 r2,b,6,2
    pairs "l3,r2 l4,r2" "${RECONCILE[@]}" --many left --compare 'count() = right.v and left.v > 0' \
        --mismatched differ.csv left.csv right.csv
    holds differ.csv l,r l1,r1 l2,r1
}

@test "sum() needs --many, and --many excludes --prefer nearest" {
    fails reconcile -k k -t ts --within 1m --compare 'sum(left.id) = 1' orders.csv payments.csv
    says sum --many
    fails reconcile -k k -t ts --within 1m --many left --prefer nearest orders.csv payments.csv
    says --prefer --many
}

@test "--prefer nearest pairs by rising distance, and the older first among equals" {
    timed left.csv l1,a,1,1 l2,a,7,1 l3,b,1,1 l4,b,5,1
    timed right.csv r1,a,6,1 r2,a,10,1 r3,b,3,1
    pairs "l2,r1 l1,r2 l3,r3" "${RECONCILE[@]}" --prefer nearest left.csv right.csv
}

@test "--prefer nearest makes the pairs that pass --compare first" {
    timed left.csv l1,a,1,1 l2,a,7,2
    timed right.csv r1,a,7,1 r2,a,9,3
    pairs l1,r1 "${RECONCILE[@]}" --prefer nearest --compare 'left.v = right.v' \
        --mismatched differ.csv left.csv right.csv
    holds differ.csv l,r l2,r2
}

@test "--prefer nearest copes with a hot key whose partners all come later" {
    hot 100000 1 >left.csv
    awk -F, -v OFS=, 'NR > 1 { $3 += 100000 } 1' left.csv >right.csv
    succeeds reconcile "${BY_SECOND[@]}" --within 1w --prefer nearest \
        --select 'left.v + right.v as total' left.csv right.csv
    uniq -c stdout | awk '{ print $1, $2 }' >totals
    holds totals "1 total" "100000 99999"
}

@test "--unique filters records equal in its fields and in time, unless those are empty" {
    timed left.csv l1,a,1,x l2,a,2,x l3,a,1,x l4,a,1, l5,a,1,
    timed right.csv r1,a,3,x
    pairs "l1,r1 l2,r1 l4,r1 l5,r1" interval "${BY_SECOND[@]}" --within 10s --unique v \
        --stats stats.json left.csv right.csv
    counts_are stats.json left "read=5 matched=4 filtered=1"
}

# as_excel VALUE...: each is a record's `v`, and comes out alone on a line of stdout.
as_excel() {
    local value

    for value; do
        jq -nc --arg v "$value" '{ts: "2027-01-02", v: $v}'
    done >values.ndjson
    succeeds merge -t ts --select v --output-format excel values.ndjson
}

@test "excel disarms formulas" {
    as_excel '=1+1' +A1 -A1 @SUM -2+3 ＝1 'a;=1;@b' '=A1,B1'
    holds stdout "${BOM}v" "'=1+1" "'+A1" "'-A1" "'@SUM" "'-2+3" "'＝1" "a;'=1;'@b" "\"'=A1,B1\""
}

@test "excel disarms a formula behind white space" {
    as_excel ' =1' $'\t=1' $'\r=1' $'\n=1'
    (($(grep -c "^\"\?'" stdout) == 4))
}

@test "excel leaves numbers and plain text alone" {
    as_excel -12.50 +3 -1e3 007 a=b a-b
    holds stdout "${BOM}v" -12.50 +3 -1e3 007 a=b a-b
}

@test "excel disarms headers, and the side files of --output-dir" {
    put left.csv k,ts,=x a,1,=1 b,2,=2 c,3,=3 d,0,=4 e,99,=5
    put right.csv 'k;ts;v' 'a;1;=1' 'b;2;-12.50' 'z;3;@z' 'y;99;1'
    succeeds "${RECONCILE[@]}" --compare '"=x" = right.v' --max-delay 1s --state state \
        --output-format excel -d out left.csv right.csv
    header="${BOM}k,ts,'=x"
    holds out/matched.csv "$header,right.k,right.ts,v" "a,1,'=1,a,1,'=1"
    holds out/mismatched.csv "$header,right.k,right.ts,v" "b,2,'=2,b,2,-12.50"
    holds out/left.unmatched.csv "$header" "c,3,'=3"
    holds out/left.late.csv "$header" "d,0,'=4"
    holds out/left.pending.csv "$header" "e,99,'=5"
    holds out/right.unmatched.csv "${BOM}k,ts,v" "z,3,'@z"
}
