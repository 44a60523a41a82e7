#!/usr/bin/env bats
# Dumps of Kafka topics, and Debezium's change events.

load helpers

T=$'\t'

# kcat PARTITION OFFSET MILLISECONDS KEY PAYLOAD: the last two as JSON.
kcat() {
    printf '{"topic":"t","partition":%d,"offset":%d,"tstype":"create","ts":%d,"broker":1,' "${@:1:3}"
    printf '"headers":["h",null],"key":%s,"payload":%s}\n' "${@:4}"
}

# string TEXT: as a JSON string.
string() {
    jq -n --arg text "$1" '$text'
}

# change OP MILLISECONDS BEFORE AFTER
change() {
    printf '{"before":%s,"after":%s,"source":{"ts_ms":%d},"op":"%s","ts_ms":9}\n' "$3" "$4" "$2" "$1"
}

# reads FILE OPTION...: leaves the file's records in `records`, whatever the size of a read.
reads() {
    put any.csv x 1
    set -- regular --no-key --right-format csv --left-format kafka "${@:2}" "$1" any.csv
    TJOIN_READ_SIZE=1 succeeds "$@"
    mv stdout bytewise
    succeeds "$@"
    cmp stdout bytewise
    holds stderr
    jq -c .left stdout >records
}

# probes FILE OPTION...: the version in force for key 7 at 1.5, 2.5 and 3.5 seconds, in `stdout`.
probes() {
    put probes.csv id,at 7,1.5 7,2.5 7,3.5
    succeeds temporal --join left --left-key id --left-time at --time-format s "${@:2}" \
        --select right.v --output-format csv --stats stats.json probes.csv "$1"
}

@test "kcat and rpk, compact or pretty, give the same records" {
    {
        kcat 0 5 1000 '"a"' "$(string '{"n":1.10,"s":"é\"\n"}')"
        kcat 1 6 2000 null '"plain text"'
        kcat 1 7 3000 '"a"' null
    } >lines
    jq '{topic, key, value: .payload, timestamp: .ts, partition, offset} | del(.[] | nulls)' \
        lines >pretty
    jq -c . pretty >compact
    for dump in lines pretty compact; do
        reads "$dump"
        mentions stdout '{"n":1.10,"s":"é\"\n","kafka.topic":"t","kafka.partition":0,"kafka.offset":5,"kafka.time":1000,"kafka.key":"a"}'
        json_is records '[.[]][-6:]' '["é\"\n","t",0,5,1000,"a"]
["plain text","t",1,6,2000,null]
["t",1,7,3000,"a"]'
    done
}

@test "key and time default to the message's, and its time is always milliseconds" {
    kcat 0 0 1000 '"a"' '{"id":"o"}' >left
    { kcat 0 0 2000 '"a"' '{"id":"p"}' && kcat 0 1 2001 '"a"' '{"id":"q"}' &&
        kcat 0 2 1000 '"b"' '{"id":"r"}'; } >right
    pairs o,p interval --format kafka --time-format s --within 1s left right
    pairs "o,p o,r" interval --format kafka --no-key --within 1s left right
}

@test "a value spread over lines is written on one" {
    kcat 0 0 1000 '"a"' "$(string $'{\n "a": [1,\r\n 2], "b": "x y"\n}\n')" >dump
    reads dump
    mentions stdout '{"a":[1,2],"b":"x y","kafka.topic"'
}

@test "what kcat could not decode is a bad record, not a tombstone" {
    { kcat 0 0 1000 '"a"' 'null,"payload_error":"no schema"' && echo '{"topic":"t","par' &&
        echo '{"id":1}'; } >dump
    fails merge --format kafka dump
    says dump:1 "no schema"
    succeeds merge --format kafka --rejects rejects dump
    json_is rejects .line $'1\n2\n3'
}

@test "the console consumer may print any of its columns" {
    columns=(Partition:2 Offset:9 Delivery:1 Epoch:NOT_PRESENT "h:1,i:null")
    for ((chosen = 0; chosen < 32; chosen++)); do
        printf 'CreateTime:1000\t'
        for i in "${!columns[@]}"; do
            ((chosen >> i & 1)) && printf '%s\t' "${columns[i]}"
        done
        printf 'user:7\t{"v":\t%d}\n' "$chosen"
    done | split -l 1 - dump.
    reads 'dump.*'
    jq -s . records >all
    json_is all 'map(select(."kafka.key" == "user:7" and ."kafka.time" == 1000
        and ."kafka.partition" == [null, 2][.v % 2]
        and ."kafka.offset" == [null, 9][.v / 2 | floor % 2])) | length' 32
}

@test "the console consumer's nulls, tabs in a value, and closing count" {
    put dump "LogAppendTime:1${T}NO_HEADERS${T}null${T}a${T}b" "LogAppendTime:2${T}h:1${T}k${T}null" \
        "Processed a total of 2 messages"
    reads dump
    json_is records '[.value, ."kafka.key"]' '["a\tb",null]'$'\n''[null,"k"]'
}

@test "--delimiter names the console consumer's key.separator" {
    put dump 'CreateTime:1|k|x|y'
    reads dump --left-delimiter '|'
    json_is records '[."kafka.key", .value]' '["k","x|y"]'
}

@test "a console line that lacks a column is bad, and so is a message with no time" {
    put dump "CreateTime:1${T}k${T}two" lines "NO_TIMESTAMP${T}k${T}v"
    succeeds merge --format kafka --rejects rejects dump
    mentions rejects "no timestamp column" "'kafka.time' is empty"
}

@test "a dump with no keys says so" {
    put dump "CreateTime:1${T}{}"
    fails regular --format kafka dump dump
    says "no record has the field 'kafka.key'"
}

@test "Connect's schema comes off values and keys" {
    put dump '{"schema":{},"payload":"k"}'"$T"'{"schema":{"type":"struct"},"payload":{"at":1}}' \
        "k$T"'{"schema":"public","payload":2,"at":2}'
    reads dump --left-time at --time-format s
    json_is records '[."kafka.key", .at, .payload]' '["k",1,null]'$'\n''["k",2,2]'
}

@test "Avro's unions come off, and objects that only resemble them stay" {
    kcat 0 0 1 '"k"' '{"a":{"string": "x"},"b":{"long":5},"c":{"shop.Item":{"n":1}},"d":{"long":1,"lat":2},"e":{"string":1},"f":{"example.com":1}}' >dump
    reads dump --left-where 'b = 5 and c.n = 1'
    json_is records '[.a, .b, .c, .d, .e, .f]' '["x",5,{"n":1},{"long":1,"lat":2},{"string":1},{"example.com":1}]'
}

@test "each partition has a watermark" {
    { kcat 0 0 1000 '"a"' '{}' && kcat 0 1 9000 '"a"' '{}' && kcat 1 0 2000 '"a"' '{}' &&
        kcat 0 2 3000 '"a"' '{}'; } >dump
    succeeds merge --format kafka --max-delay 1s --late late dump
    json_is stdout .ts $'1000\n2000\n9000'
    mentions late 3000
    fails merge --format kafka --max-delay 1s - < <(cat dump)
    says --partitions
}

@test "a tombstone deletes, with the message's key and time for the fields'" {
    for key in '"7"' "$(string '{"id":7,"shard":1}')" '{"other":{"long":7}}'; do
        { kcat 0 0 9000 "$key" '{"id":7,"at":1,"v":"x"}' && kcat 0 1 2000 "$key" null &&
            kcat 0 2 9000 "$key" '{"id":7,"at":3,"v":"y"}'; } >dump
        probes dump --right-format kafka --right-key id --right-time at
        holds stdout v x '""' y
    done
}

@test "a tombstone removes a rule" {
    { kcat 0 0 1000 '"r"' '{"id":"r"}' && kcat 0 1 2000 '"r"' null; } >rules
    timed events.csv e1,a,1,0 e2,a,2,0
    pairs e1,r broadcast --no-key --left-time ts --time-format s --right-format kafka --rule-id id \
        events.csv rules
}

@test "Debezium's events are versions, bare, with a schema, in Avro or in a dump" {
    row='{"id":7,"v":"x"}'
    { change c 1000 null "$row" && change d 2000 "$row" null && echo null &&
        change u 3000 "$row" '{"id":7,"v":"y"}'; } >bare
    jq -c 'if . then {schema: {}, payload: .} else . end' bare >schema
    jq -c '(.before, .after | objects) |= {"db.t.Value": (.v |= {string: .})}' bare >avro
    while read -r event; do kcat 0 0 9000 '"7"' "$(string "$event")"; done <schema >dump
    for file in bare schema avro "dump --right-format=kafka"; do
        read -ra words <<<"$file"
        probes "${words[@]}" --right-debezium --right-key id
        holds stdout v x '""' y
        json_is stats.json '.inputs.right | [.read, .filtered]' '[4,1]'
    done
}

@test "a delete takes effect when it happened, not at the time in its row" {
    row='{"id":7,"at":1,"v":"x"}'
    { change c 1000 null "$row" && change d 3000 "$row" null; } >events
    probes events --right-debezium --right-key id --right-time at
    holds stdout v x x '""'
}

@test "an event's record is its row, with the operation and the time" {
    change r 1000 null '{"id":7}' >events
    succeeds regular --debezium -k id events events
    json_is stdout .left '{"id":7,"debezium.op":"r","debezium.time":1000}'
}

@test "--debezium refuses what is no change event" {
    put events '{"id":7}'
    fails merge --debezium events
    says events:1 "not a Debezium"
    fails merge --debezium --format csv events
    says --debezium
}

@test "side outputs hold the messages as they were read" {
    put left "CreateTime:1${T}a${T}{\"n\": 1}" "CreateTime:2${T}${T}"
    kcat 0 0 1000 '"b"' '"x"' >right
    succeeds regular --format kafka --left-unmatched l --right-unmatched r left right
    LC_ALL=C sort l | cmp - left
    cmp r right
}
