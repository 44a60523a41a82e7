#!/usr/bin/env bats
# Expressions, in each option that takes one.

load helpers

PLAIN=(regular -k k l.csv r.csv)

two_sides() {
    timed l.csv l1,a,0,5 l2,a,1,10.50 l3,a,2,
    timed r.csv r1,a,0,10.5
}

@test "--where keeps what is true, and counts false and null as filtered" {
    two_sides
    pairs "l2,r1" "${PLAIN[@]}" --left-where 'v > 6' --stats stats
    counts_are stats left "read=3 matched=1 filtered=2"
    pairs "l1,r1" "${PLAIN[@]}" --left-where 'not v > 6'
}

@test "--where is tested before the time is read" {
    timed l.csv l1,a,0, total,,never,
    pairs "l1,l1" interval "${BY_SECOND[@]}" --within 0 --where "id <> 'total'" l.csv l.csv
}

@test "a --set field serves as a key, and is written only through --select" {
    put l.csv id,amount l1,1000
    put r.csv id,amount 'r1,"1,000.00"'
    succeeds regular --set 'amt=number(amount)' -k amt l.csv r.csv
    holds stdout id,amount,right.id,right.amount 'l1,1000,r1,"1,000.00"'
    succeeds regular --set 'amt=number(amount)' --set 'twice=amt * 2' -k amt l.csv r.csv \
        --select 'amt, twice'
    holds stdout amt,twice 1000,2000
}

@test "--on compares numbers as numbers, and ids as text" {
    two_sides
    pairs "l2,r1" "${PLAIN[@]}" --on 'left.v = right.v'
    timed l.csv l1,a,0,007 l2,a,0,7.0
    timed r.csv r1,a,0,7
    pairs "l2,r1" "${PLAIN[@]}" --on 'left.v = right.v'
}

@test "--select computes exactly, and passes fields through untouched" {
    timed l.csv l1,a,0,0.1
    timed r.csv 007,a,0,0.20
    succeeds "${PLAIN[@]}" --select 'left.v + right.v = 0.3 as exact, right.*'
    holds stdout exact,id,k,ts,v true,007,a,0,0.20
}

@test "--decimal-comma belongs to one input" {
    timed l.csv 'l1,a,0,"1.234,5"'
    timed r.csv r1,a,0,1234.50
    pairs "l1,r1" "${PLAIN[@]}" --left-decimal-comma --on 'left.v = right.v'
    timed l.csv 'l1,a,0,"-12,99"'
    fails "${PLAIN[@]}" --left-where 'v < 0'
    says l.csv:2 --decimal-comma
}

@test "a parse error names the option and points at the column" {
    two_sides
    for option in --where --on --select; do
        fails "${PLAIN[@]}" $option 'v + * 2'
        says $option "column 5"
        tail -n 2 stderr >shown
        holds shown '  v + * 2' '      ^'
    done
    fails "${PLAIN[@]}" --set 'x=(v'
    says --set column
    fails reconcile "${BY_SECOND[@]}" --within 0 --compare 'left.v =' l.csv r.csv
    says --compare column
    fails temporal "${BY_SECOND[@]}" --delete-if "v = 'open" l.csv r.csv
    says --delete-if column
}

@test "an unknown column is an error that lists those there are" {
    two_sides
    for option in --where=nope=1 --on=nope=1 --on=right.nope=1 --select=nope --set=x=nope; do
        fails "${PLAIN[@]}" $option
        says nope id ts
    done
    fails reconcile "${BY_SECOND[@]}" --within 0 --compare 'left.nope = 1' l.csv r.csv
    says nope id ts
    fails temporal "${BY_SECOND[@]}" --delete-if 'nope = 1' l.csv r.csv
    says nope id ts
}

@test "an unknown function, a --set with no name and too deep a nest are refused" {
    two_sides
    fails "${PLAIN[@]}" --where 'frob(v) = 1'
    says frob
    fails "${PLAIN[@]}" --set 'v + 1'
    says --set NAME=
    fails "${PLAIN[@]}" --where "$(printf '(%.0s' {1..300})1$(printf ')%.0s' {1..300}) = 1"
    says 200
}

@test "text where a number is needed makes a bad record" {
    timed l.csv l1,a,0,1
    timed r.csv r1,a,0,1 r2,a,0,lots
    for option in '--right-where=v > 0' '--right-set=x=v + 1' '--delete-if=v < 0'; do
        fails temporal "${BY_SECOND[@]}" "$option" l.csv r.csv
        says r.csv:3 lots --rejects
        pairs "l1,r1" temporal "${BY_SECOND[@]}" "$option" --rejects bad l.csv r.csv
        json_is bad '[.input, .line]' '["right",3]'
    done
}

@test "over a pair it stops the run, --rejects or not" {
    timed l.csv l1,a,0,1
    timed r.csv r1,a,0,lots
    for option in --on --compare --select; do
        fails reconcile "${BY_SECOND[@]}" --within 0 $option 'left.v + right.v > 0' \
            --rejects bad -o rows l.csv r.csv
        says $option lots l.csv:2
        [[ ! -e rows ]]
    done
}
