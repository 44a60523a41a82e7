#!/usr/bin/env bats
# The real kcat, as producer and consumer, with librdkafka's mock cluster on loopback.

load helpers
load live

# The cluster lives inside a producer that is never given anything to send, and has four partitions
# to a topic. It replaces the list of brokers, and its own address is in the log.
start_cluster() {
    mkfifo nothing
    kcat -P -b 127.0.0.1:1 -X test.mock.num.brokers=1 -d mock -t unused <>nothing \
        >cluster.log 2>&1 3>&- &
    eventually grep -qs 'bootstrap.servers=127' cluster.log
    BROKER=$(grep -om 1 'bootstrap.servers=[0-9.:]*' cluster.log | cut -d= -f2)
}

# produce TOPIC PARTITION KEY:VALUE...
produce() {
    printf '%s\n' "${@:3}" | timeout 60 kcat -P -b "$BROKER" -t "$1" -p "$2" -K :
}

# consume TOPIC FIFO
consume() {
    kcat -C -b "$BROKER" -t "$1" -J -u -q -o beginning -X fetch.wait.max.ms=10 \
        >"$2" 3>&- 7>&- 8>&- &
}

@test "two topics of several partitions are joined as they are produced" {
    command -v kcat >/dev/null || skip "kcat is not installed"
    start_cluster
    # Each partition is in order, but they are far apart, as are the partners' partitions.
    for p in 0 1 2 3; do
        produce orders $p "a$p:{\"id\":\"o$p\",\"ts\":$((1000 - 100 * p))}" \
            "b$p:{\"id\":\"unpaid$p\",\"ts\":$((1010 - 100 * p))}"
        produce payments $((3 - p)) "a$p:{\"id\":\"p$p\",\"ts\":$((1005 - 100 * p))}"
    done
    start_piped reconcile --format kafka --partitions 4 -t ts --time-format s --max-delay 0 \
        --between 0,1m --join left --stats stats.json --output-format csv \
        --select 'left.id as l, right.id as r, left.kafka.partition as p' left right
    consume orders left
    consume payments right
    has_read left 8
    for p in 0 1 2 3; do
        for topic in orders payments; do
            produce $topic $p "$topic:{\"id\":\"open\",\"ts\":2000}"
        done
    done
    appears unpaid0,,0
    stop
    holds stdout l,r,p o3,p3,3 unpaid3,,3 o2,p2,2 unpaid2,,2 o1,p1,1 unpaid1,,1 o0,p0,0 unpaid0,,0
    json_is stats.json '[.inputs[] | [.read, .matched, .unmatched, .late, .pending]]' \
        '[[12,4,4,0,4],[8,4,0,0,4]]'
}
