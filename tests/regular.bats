#!/usr/bin/env bats
# The regular mode.

load helpers

@test "all records of a key pair, with or without a time" {
    pairs "o1,p1 o1,p3 o2,p4" regular -k k orders.csv payments.csv
    pairs "o1,p1 o1,p3 o2,p4" regular -k k -t ts orders.csv payments.csv
    pairs "o1,p1 o1,p3 o2,p4" regular -k k --left-time ts orders.csv payments.csv
    pairs "o1,p1 o1,p3 o2,p4" regular -k k --right-time ts orders.csv payments.csv
}

@test "outer joins pad the unmatched, null keys among them" {
    put l.csv id,k l1,a l2, l3,b
    put r.csv id,k r1,a r2, r3,c
    pairs "l1,r1 l2, l3," regular -k k --join left l.csv r.csv
    pairs "l1,r1 l2, l3, ,r2 ,r3" regular -k k --join full l.csv r.csv
}

@test "records exactly --ttl apart pair" {
    pairs "o1,p1 o1,p3" regular -k k -t ts --ttl 15m orders.csv payments.csv
    pairs "p1,o1" regular -k k -t ts --ttl 14m59s999ms payments.csv orders.csv
}

@test "--ttl needs a time" {
    fails regular -k k --ttl 1m orders.csv payments.csv
    says --time
}

@test "options of other modes are refused" {
    refuses regular "--within 1m" "--between 0,1m" "--compare v" "--hop 2m,1m" "--delete-if v"
}

@test "a hot key is written once by semi, and never by anti" {
    hot 50000 1 >l.csv
    for mode in regular "regular -t ts" "interval -t ts --within 1d"; do
        read -ra join <<<"$mode -k k --time-format s l.csv l.csv"
        succeeds "${join[@]}" --join semi --stats stats
        cmp stdout l.csv
        counts_are stats right "read=50000 matched=50000"
        succeeds "${join[@]}" --join anti
        holds stdout id,k,ts,v
    done
}
