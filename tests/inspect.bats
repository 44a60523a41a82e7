#!/usr/bin/env bats

load helpers

report() {
    succeeds inspect --output-format ndjson "$@"
}

@test "the report gives format, fields, range, overlap and gaps" {
    report -k k -t ts orders.csv payments.csv
    json_is stdout '.inputs.left | [.format, .fields, .read, .keys, .first, .last]' \
        "[\"csv\",[\"id\",\"k\",\"ts\"],3,3,\"${DAY}T10:00:00.000Z\",\"${DAY}T10:02:00.000Z\"]"
    json_is stdout '[.common_keys, .gaps.least, .gaps.median, .gaps.greatest]' '[2,60,900,960]'
    json_is stdout .gaps.histogram '{"1m":1,"1h":2}'
}

@test "the suggested command runs, and no record is late under it" {
    put 'odd name.csv' id,k,ts "o1,a,${DAY}T10:00:07Z" "o2,b,${DAY}T10:00:00Z"
    report -k k -t ts 'odd name.csv' payments.csv
    json_is stdout '.inputs.left | [.disorder.greatest, .max_delay]' '[7,"10s"]'
    eval "$(jq -r .command stdout)" >rows
    [[ $(wc -l <rows) == 4 ]]
}

@test "with no options it suggests a key and the times" {
    put a.csv note,order_id,at "x,1,${DAY}T10:00:00Z"
    put b.ndjson '{"note":"y","order_id":1,"ms":1798884000000}'
    succeeds inspect a.csv b.ndjson
    mentions stdout 'tjoin inspect --key order_id --left-time at --right-time ms a.csv b.ndjson'
}

@test "it says why nothing matches" {
    put upper.csv id,k,ts "p1,A,${DAY}T10:01:00Z"
    succeeds inspect -k k -t ts orders.csv upper.csv
    mentions stdout '0 in common' 'letter case'
    put shifted.csv id,k,ts "p1,a,${DAY}T18:01:00Z" "p2,b,${DAY}T18:03:00Z"
    succeeds inspect -k k -t ts --within 5m orders.csv shifted.csv
    mentions stdout 'outside the bounds' -timezone
}

@test "--trace gives each record of a key its verdict" {
    report -k k -t ts --between 0,10m --trace a orders.csv payments.csv
    json_is stdout '[.trace[] | [.input, .line, .partners]]' \
        '[["left",2,1],["right",2,1],["right",4,0]]'
    succeeds inspect -k k -t ts --trace c orders.csv payments.csv
    mentions stdout orders.csv:4 'no record with this key'
}

@test "bad records are counted and shown, with control characters escaped" {
    put bad.csv $'id,k\033[2J,ts' "1,a,${DAY}T10:00:00Z" 2,b
    succeeds inspect -t ts bad.csv
    mentions stdout '1 rejected' bad.csv:3 'k\x1b[2J'
}
