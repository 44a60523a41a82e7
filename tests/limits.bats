#!/usr/bin/env bats
# More data than --memory, and the stated limits.

load helpers
load shim/fault

# shuffled COUNT SEED: a record a second, in no order, about three to a key.
shuffled() {
    awk -v count="$1" -v seed="$2" 'BEGIN { srand(seed); print "id,k,ts,v"
        for (i = 0; i < count; i++) printf "r%d,k%d,%d,%d\n", i, rand() * count / 3,
            i * 7919 % count, rand() * 4 }'
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    for seed in 1 2; do
        shuffled 40000 $seed >$seed.csv
        { head -n 1 $seed.csv && tail -n +2 $seed.csv | sort -t, -k3,3n; } >$seed.sorted.csv
    done
}

A=$BATS_FILE_TMPDIR/1.csv
B=$BATS_FILE_TMPDIR/2.csv
SORTED=(--max-delay 0 "$BATS_FILE_TMPDIR"/{1,2}.sorted.csv)

# spills_alike ARGUMENT...: it needs the temporary folder under --memory 1M, gives the same bytes,
# and leaves the folder empty.
spills_alike() {
    mkdir temp
    succeeds "$@" -o roomy.csv
    (($(wc -l <roomy.csv) > 10000))
    with_file_limit 1 fails "$@" --memory 1M --temp-dir temp -o /dev/null
    says "cannot spill"
    succeeds "$@" --memory 1M --temp-dir temp -o tight.csv
    cmp roomy.csv tight.csv
    rmdir temp
}

# Shuffled input spills while it is sorted; streamed input has only the join's state to spill.
mode_spills_alike() {
    spills_alike "$@" "${BY_SECOND[@]}" "$A" "$B"
    spills_alike "$@" "${BY_SECOND[@]}" "${SORTED[@]}"
}

@test "--memory changes no byte of interval" {
    mode_spills_alike interval --within 6h --join full
}

@test "--memory changes no byte of reconcile" {
    mode_spills_alike reconcile --within 6h --join full --compare 'left.v = right.v' \
        --mismatched /dev/null
}

@test "--memory changes no byte of window" {
    spills_alike window "${BY_SECOND[@]}" --tumble 8h --cogroup "$A" "$B"
    for window in --hop=8h,4h --cumulate=8h,4h --session=4h; do
        spills_alike window "${BY_SECOND[@]}" "$window" --join full "${SORTED[@]}"
    done
}

@test "--memory changes no byte of temporal" {
    spills_alike temporal "${BY_SECOND[@]}" --join left "$A" "$B"
    for direction in backward forward nearest; do
        spills_alike temporal "${BY_SECOND[@]}" --direction "$direction" --join left "${SORTED[@]}"
    done
}

@test "--memory changes no byte of broadcast" {
    mode_spills_alike broadcast --rule-id id --delete-if 'v = 0' --join left
}

@test "--memory changes no byte of regular" {
    spills_alike regular "${BY_SECOND[@]}" --join full "${SORTED[@]}"
    spills_alike regular -k k --join full "$A" "$B"
}

@test "--memory changes no byte of merge" {
    spills_alike merge -t ts --time-format s "$A" "$B"
}

@test "--memory changes no byte of a chain" {
    spills_alike temporal "${BY_SECOND[@]}" --join left "$A" "$B" \
        'then' interval "${BY_SECOND[@]}" --within 2h --join full "$B" \
        'then' reconcile "${BY_SECOND[@]}" --within 6h --join left "$A"
}

# repeat TEXT COUNT
repeat() {
    printf '%*s' "$2" '' | sed "s/ /$1/g"
}

@test "a record over --max-record-size is refused, and one within it is not" {
    put long.csv id,k,ts "$(repeat x 3000),a,${DAY}T10:01:00Z"
    as_ndjson long.csv >long.ndjson
    for file in long.csv:2 long.ndjson:1; do
        succeeds "${JOIN[@]}" --max-record-size 4K orders.csv "${file%:*}"
        fails "${JOIN[@]}" --max-record-size 2K orders.csv "${file%:*}"
        says "$file" --max-record-size
    done
}

@test "a record that never ends is refused" {
    for start in '' 'id,k,ts\n' 'id,k,ts\n"' '{"id":"' '[{"id":"'; do
        fails "${JOIN[@]}" --max-record-size 1M orders.csv - \
            < <(printf '%b' "$start" && tr '\0' x </dev/zero)
        says --max-record-size
    done
}

@test "the limit on a record is 64 MiB by default" {
    put huge.csv id,k,ts
    truncate -s 1G huge.csv
    fails "${JOIN[@]}" orders.csv huge.csv
    says 67108864 --max-record-size
}

@test "JSON may be nested 1,000 deep and no more" {
    nested() {
        printf '{"k":"a","ts":"%s","v":%s%s}\n' "${DAY}T10:01:00Z" "$(repeat '[' "$1")" \
            "$(repeat ']' "$1")" >deep.ndjson
    }
    nested 999
    succeeds "${JOIN[@]}" orders.csv deep.ndjson
    mentions stdout '[[[]]]'
    for depth in 1000 200000; do
        nested $depth
        fails "${JOIN[@]}" orders.csv deep.ndjson
        says deep.ndjson:1 1,000
    done
}

@test "an expression over 200 deep is refused, however it nests" {
    pairs "o1,p1 o1,p3" "${JOIN[@]}" --on "$(repeat '(' 150)1 = 1$(repeat ')' 150)" \
        orders.csv payments.csv
    for depth in 201 10000; do
        for deep in "$(repeat '(' $depth)1$(repeat ')' $depth)" "$(repeat 'not ' $depth)1" \
            "$(repeat 'abs(' $depth)1$(repeat ')' $depth)" "$(repeat '- ' $depth)k"; do
            fails "${JOIN[@]}" --on "$deep = 1" orders.csv payments.csv
            says 200 deep
        done
    done
}

@test "a record may be in 100,000 windows and no more" {
    timed one.csv r,a,1000000,1
    succeeds window "${BY_SECOND[@]}" --hop 100000s,1s --stats stats.json one.csv one.csv
    json_is stats.json .rows 100000
    for window in --hop --cumulate; do
        fails window "${BY_SECOND[@]}" $window 100001s,1s one.csv one.csv
        says 100,000
    done
}

@test "times run from 1678 to 2261" {
    put ends.csv id,k,ts first,a,1678-01-01T00:00:00Z last,a,2261-12-31T23:59:59.999999999Z
    pairs "first,first first,last last,first last,last" interval -k k -t ts --within inf \
        ends.csv ends.csv
    for time in 1677-12-31T23:59:59Z 2262-01-01T00:00:00Z 9999999999; do
        put beyond.csv id,k,ts "r,a,$time"
        fails "${JOIN[@]}" orders.csv beyond.csv
        says beyond.csv:2 "1678 to 2261"
    done
}
