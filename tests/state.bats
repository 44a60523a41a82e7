#!/usr/bin/env bats
# --state, as a nightly job meets it. That any series adds up to one long run is for reference/.

load helpers
load live
load shim/fault

BOUNDS=(--within 10s --max-delay 5s)
NIGHT=(reconcile "${BY_SECOND[@]}" "${BOUNDS[@]}" --state job/state)
IDS=(--select 'left.id as l, right.id as r')

# After it l1 has matched, l2 is held, l3 and r2 wait for their turn, and the watermarks are 105.
first_night() {
    mkdir -p job
    timed left1.csv l1,a,100,1 l2,b,101,2 l3,c,110,3
    timed right1.csv r1,a,102,1 r2,z,110,9
    timed left2.csv l4,d,130,4
    timed right2.csv r3,b,108,2 r4,c,112,3 r5,y,130,8
    timed none.csv
    succeeds "${NIGHT[@]}" "$@" -d job/out left1.csv right1.csv
    cp -r job before
}

# refused TEXT ARGUMENT...: with nothing changed.
refused() {
    fails "${@:2}" -d job/out && says "$1" && diff -r before job
}

# ids_are FILE 'ID ...'
ids_are() {
    diff -u <(printf '%s\n' "$2") <(tail -n +2 "$1" | cut -d, -f1 | paste -sd ' ')
}

@test "open items are pending tonight and carried tomorrow" {
    first_night
    holds job/out/left.pending.csv id,k,ts,v l2,b,101,2 l3,c,110,3
    holds job/out/right.pending.csv id,k,ts,v r2,z,110,9
    holds job/out/left.unmatched.csv id,k,ts,v
    json_is job/out/stats.json '.inputs.left | [.read, .carried, .matched, .pending]' '[3,0,1,2]'

    succeeds "${NIGHT[@]}" "${IDS[@]}" -d out left2.csv right2.csv
    holds out/matched.csv l,r l2,r3 l3,r4
    ids_are out/right.unmatched.csv r2
    json_is out/stats.json '.inputs.left | [.read, .carried, .matched, .pending]' '[1,2,2,1]'

    succeeds "${NIGHT[@]}" --drain -d out /dev/null /dev/null
    holds out/left.unmatched.csv id,k,ts,v l4,d,130,4
    holds out/left.pending.csv id,k,ts,v
}

@test "a record that has matched and may match again is neither pending nor carried" {
    timed left.csv l1,a,100,1
    timed right.csv r1,a,101,1
    timed more.csv r2,a,106,1
    run=(interval "${BY_SECOND[@]}" --within 10s --state state --stats stats.json)
    pairs l1,r1 "${run[@]}" --until 1970-01-01T00:01:45Z left.csv right.csv
    json_is stats.json '[.inputs[].pending]' '[0,0]'
    pairs l1,r2 "${run[@]}" --drain /dev/null more.csv
    json_is stats.json '.inputs.left | [.carried, .matched]' '[0,0]'
}

@test "a night with no JSON records is no error" {
    put left.ndjson '{"id":"l1","k":"a","ts":100}'
    mkdir job
    put right.ndjson '{"id":"r1","k":"z","ts":100}'
    succeeds "${NIGHT[@]}" left.ndjson right.ndjson
    succeeds "${NIGHT[@]}" --drain --join left --select id /dev/null /dev/null
    holds stdout '{"id":"l1"}'
    (($(grep -cv empty stderr) == 0))
}

@test "merge carries what its watermark has not passed" {
    timed one.csv a,k,100,1 c,k,110,1
    timed two.csv b,k,107,1
    succeeds merge -t ts --time-format s --max-delay 5s --state state one.csv
    ids_are stdout a
    succeeds merge -t ts --time-format s --drain --state state two.csv
    ids_are stdout "b c"
}

@test "--state must be told how far the inputs are complete" {
    fails "${JOIN[@]}" --state state orders.csv payments.csv
    says --max-delay --until --drain
    fails "${JOIN[@]}" --drain orders.csv payments.csv
    says "needs --state"
    fails "${JOIN[@]}" --state state --until "$DAY" --drain orders.csv payments.csv
    says "exclude each other"
    fails "${JOIN[@]}" --state state --until tomorrow orders.csv payments.csv
    says --until tomorrow
    [[ ! -e state ]]
}

@test "a second run is refused while the first has the state" {
    first_night
    start_piped "${NIGHT[@]}" "${IDS[@]}" left right
    send left id,k,ts,v l4,d,130,4
    send right id,k,ts,v r3,b,108,2 r5,y,130,8
    appears l2,r3
    ln -s job/state alias
    for name in job/state alias; do
        run tjoin reconcile "${BY_SECOND[@]}" "${BOUNDS[@]}" --state $name -d job/out none.csv none.csv
        [[ $status == 2 && $output == *"another run"* ]]
    done
    diff -r -x .state.lock before job
    hang_up
    ends 0
    succeeds "${NIGHT[@]}" none.csv none.csv
}

@test "a file already taken is refused, however it comes" {
    first_night
    cp left1.csv renamed.csv
    gzip -k left1.csv
    zstd -q left1.csv
    for file in left1.csv renamed.csv left1.csv.gz left1.csv.zst; do
        refused "$file: an earlier run" "${NIGHT[@]}" $file right2.csv
    done
    refused "already taken this file" reconcile "${BY_SECOND[@]}" --within 10s --state job/state \
        --drain - right2.csv < <(cat left1.csv.gz)
}

@test "a live run does not save after a pipe that was already taken" {
    first_night
    fails "${NIGHT[@]}" --late late.csv - right2.csv < <(cat left1.csv)
    says "already taken this file"
    diff -r before job
}

@test "a file with no records may come every night" {
    first_night
    succeeds "${NIGHT[@]}" none.csv none.csv
    succeeds "${NIGHT[@]}" none.csv none.csv
    pairs "l2,r3 l3,r4" "${NIGHT[@]}" left2.csv right2.csv
}

@test "a file that has grown is refused, unless --unique tells its records apart" {
    first_night --unique id
    send left1.csv l4,d,130,4
    refused --unique "${NIGHT[@]}" left1.csv right2.csv
    pairs "l2,r3 l3,r4" "${NIGHT[@]}" --unique id --stats stats.json left1.csv right2.csv
    counts_are stats.json left "read=4 matched=2 filtered=3"
}

@test "--unique is no help with a grown file whose start was taken without it" {
    first_night
    send left1.csv l4,d,130,4
    refused "already taken the start" "${NIGHT[@]}" --unique id left1.csv right2.csv
}

@test "another mode or key is refused" {
    first_night
    rest=(-t ts --time-format s "${BOUNDS[@]}" --state job/state left2.csv right2.csv)
    refused "another mode or key" interval -k k "${rest[@]}"
    refused "another mode or key" reconcile -k id "${rest[@]}"
    refused "another mode or key" reconcile --left-key k --right-key v "${rest[@]}"
    refused "another mode or key" reconcile --no-key "${rest[@]}"
    refused "another mode or key" reconcile -k k "${rest[@]}" "then" regular -k k none.csv
}

# spoil OFFSET: flips a bit of the state file.
spoil() {
    perl -0777 -pe "vec(\$_, $1, 8) ^= 4" good >job/state
    cp job/state before
}

@test "damage anywhere in the state file is refused" {
    first_night --unique id
    cp job/state good
    size=$(wc -c <good)
    for offset in $(seq 0 11 "$((size - 1))") $((size - 9)) $((size - 1)); do
        spoil "$offset"
        refused damaged "${NIGHT[@]}" left2.csv right2.csv
    done
}

@test "a state file with the right checksum and an unsound record is refused" {
    for file in "$ROOT"/testdata/state/unsound/*.state; do
        cp "$file" state
        fails interval "${BY_SECOND[@]}" --within 10s --state state --drain /dev/null /dev/null
        says damaged
    done
}

@test "a truncated, empty or lengthened state file is refused" {
    first_night
    cp job/state good
    for size in 0 5 16 31 32 200 -16 -8 -1 +1 +16; do
        cp good job/state
        truncate -s "$size" job/state
        cp job/state before
        refused job/state "${NIGHT[@]}" left2.csv right2.csv
        says truncated
    done
}

@test "a newer state file is refused" {
    first_night
    cp job/state good
    spoil 12
    refused "version 5, which is newer" "${NIGHT[@]}" left2.csv right2.csv
}

@test "bounds may change between runs" {
    first_night
    rest=("${BY_SECOND[@]}" --drain left2.csv right2.csv)
    pairs l3,r4 reconcile --within 2s --state job/state "${rest[@]}"
    timed right2.csv r3,b,150,2
    pairs l2,r3 reconcile --within 1m --state before/state "${rest[@]}"
}

@test "a later run may use fields that the earlier did not name" {
    first_night
    succeeds "${NIGHT[@]}" --compare 'left.v = right.v' --select 'left.v * 2 as twice' left2.csv right2.csv
    holds stdout twice 4 6
}

@test "a table is read afresh each run" {
    timed left1.csv l1,a,100,1 l2,a,110,1
    timed left2.csv l3,a,120,1
    run=(temporal -k k --left-time ts --time-format s --left-max-delay 5s --state state)
    put table.csv id,k old,a
    pairs l1,old "${run[@]}" left1.csv table.csv
    put table.csv id,k new,a
    pairs l2,new "${run[@]}" left2.csv table.csv
    pairs l3,new "${run[@]}" --drain --stats stats.json /dev/null table.csv
    json_is stats.json '.inputs.right | [.read, .carried]' '[1,0]'
}

@test "a record behind the saved watermark is late" {
    first_night
    timed left2.csv l4,d,104,4 l5,e,105,5
    fails "${NIGHT[@]}" left2.csv right2.csv
    says "left2.csv:2: late record"
    diff -r before job
    succeeds "${NIGHT[@]}" -d out left2.csv right2.csv
    ids_are out/left.late.csv l4
}

@test "--unique filters what overlapping exports repeat, even behind the watermark" {
    first_night --unique id
    timed left2.csv l2,b,101,2 l9,x,102,9 l3,c,110,3 l4,d,130,4
    timed right2.csv r1,a,102,1 r3,b,108,2 r2,z,110,9 r4,c,112,3 r5,y,130,8
    succeeds "${NIGHT[@]}" --unique id "${IDS[@]}" -d out left2.csv right2.csv
    holds out/matched.csv l,r l2,r3 l3,r4
    counts_are out/stats.json left "read=4 matched=2 late=1 filtered=2"
    counts_are out/stats.json right "read=5 matched=2 unmatched=1 filtered=2"
}

@test "--unique knows what is redelivered on time after a live run" {
    timed 1.csv a,k,100,1 b,k,105,1
    timed 2.csv b,k,105,1 a,k,100,1 c,k,120,1
    run=(merge -t ts --time-format s --max-delay 5s --unique id --state state)
    succeeds "${run[@]}" - < <(cat 1.csv)
    ids_are stdout a
    succeeds "${run[@]}" - < <(cat 2.csv)
    ids_are stdout b
}

@test "--unique remembers all that could still be on time" {
    timed 1.csv a,k,100,1 b,k,105,1
    timed 2.csv c,k,102,1
    timed 3.csv a,k,100,1
    for night in 1 2 3; do
        tjoin merge -t ts --time-format s --max-delay 5s --unique id --state state $night.csv >>all
    done
    (($(grep -c ^a, all) == 1))
}

@test "a closed pipe leaves the state alone" {
    mkdir job
    succeeds "${JOIN[@]}" --until 2027-01-01 --state job/state orders.csv payments.csv
    cp -r job before
    many 50000 >many.csv
    tjoin "${JOIN[@]}" --drain --state job/state many.csv many.csv 2>stderr | head -n 1 >first
    holds stderr
    cmp before/state job/state
    succeeds "${JOIN[@]}" --drain --state job/state many.csv many.csv
    (($(wc -l <stdout) == 50003))
}

@test "a live run saves when it is stopped, and --follow goes on from there" {
    mkdir job
    timed left.csv l1,a,100,1 l2,b,101,2 l3,c,110,3
    timed right.csv r1,a,102,1 r2,z,110,9
    run=("${NIGHT[@]}" "${IDS[@]}" --follow --stats stats.json left.csv right.csv)
    start "${run[@]}"
    appears l1,r1
    stop
    json_is stats.json '[.inputs[].pending]' '[2,1]'

    send left.csv l4,d,130,4
    send right.csv r3,b,108,2 r4,c,112,3 r5,y,130,8
    start "${run[@]}"
    appears l3,r4
    stop
    holds stdout l,r l2,r3 l3,r4
    json_is stats.json '[.inputs[] | .read, .carried]' '[1,2,3,1]'
}

@test "a kill at any step, and the same command again, loses and doubles nothing" {
    needs_shim
    first_night
    second=("${NIGHT[@]}" -d job/out left2.csv right2.csv)
    third=("${NIGHT[@]}" --drain -d job/last none.csv none.csv)
    succeeds "${second[@]}"
    succeeds "${third[@]}"
    mv job expected
    redone=0 refusals=0
    for ((n = 1; ; n++)); do
        rm -rf job && cp -r before job
        spoiled kill 'write fsync linkat rename unlink' $n "${second[@]}" || break
        if cmp -s before/state job/state; then
            succeeds "${second[@]}" && ((++redone))
        else
            fails "${second[@]}" && says "already taken" && ((++refusals))
        fi
        succeeds "${third[@]}"
        diff -r -x state -x stats.json -x '.*' expected job
        json_is job/out/stats.json '[.rows, .inputs[].pending]' '[2,1,1]'
    done
    ((redone > 20 && refusals > 0))
}

@test "version 1 opens: a reconcile" {
    cp --no-preserve=mode "$ROOT/testdata/state/reconcile-1.state" state
    timed right.csv r3,b,108,2 r4,c,112,4
    succeeds reconcile "${BY_SECOND[@]}" --within 10s --compare 'left.v = right.v' --state state \
        --drain -d out /dev/null right.csv
    holds out/matched.csv id,k,ts,v,right.id,right.k,right.ts,right.v l2,b,101,2,r3,b,108,2
    ids_are out/mismatched.csv l3
    holds out/right.unmatched.csv id,k,ts,v r2,z,110,9

    timed right.csv r1,a,102,1 r2,z,110,9
    cp --no-preserve=mode "$ROOT/testdata/state/reconcile-1.state" state
    fails reconcile "${BY_SECOND[@]}" --within 10s --state state --drain /dev/null right.csv
    says "already taken"
}

@test "version 1 opens: a chain with --unique" {
    cp --no-preserve=mode "$ROOT/testdata/state/chain-1.state" state
    timed left.csv l1,a,100,1 l3,c,110,3
    timed right.csv r3,b,108,2
    put third.ndjson '{"id":"s2","k":"a","ts":109}' '{"id":"s3","k":"b","ts":111}'
    succeeds interval "${BY_SECOND[@]}" --within 10s --unique id left.csv right.csv \
        "then" reconcile -k k --right-time ts --right-time-format s --within 10s --join full third.ndjson \
        --state state --drain --stats stats.json --output-format csv \
        --select 'left.id as l, right.id as r, right2.id as s'
    holds_rows stdout l,r,s l1,r1,s2 l2,r3,s3 ,,s1
    counts_are stats.json left "read=2 matched=1 unmatched=1 filtered=2"
}
