#!/usr/bin/env bats
# --shard: the shards together are the whole job.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    scattered 1 >l.csv
    scattered 2 >r.csv
    scattered 3 >s.csv
}

STREAMED=("${BY_SECOND[@]}" --max-delay 5s)

records_of() {
    if [[ $1 == *.csv ]]; then tail -q -n +2 "$@"; else cat "$@"; fi | LC_ALL=C sort
}

# adds_up ARGUMENT...: in every output and count, and no shard has all the rows.
adds_up() {
    local file outcomes='[.[].inputs | to_entries[]] | group_by(.key) | map(map(.value) | [
        map(.matched), map(.mismatched), map(.unmatched), map(.late), map(.rejected), map(.pending)
        | add])'

    rm -rf whole shard?
    succeeds "$@" -d whole
    for i in 1 2 3; do
        succeeds "$@" -d "shard$i" --shard "$i/3"
        (($(wc -l <"shard$i/matched.csv") < $(wc -l <whole/matched.csv)))
        json_is "shard$i/stats.json" '[.inputs[] | .read - .matched - .mismatched - .unmatched
            - .late - .rejected - .filtered - .pending] | unique' '[0]'
    done
    for file in whole/*.csv whole/*.ndjson; do
        diff -u <(records_of "$file") <(records_of shard?/"${file#*/}")
    done
    diff -u <(jq -cs "$outcomes" whole/stats.json) <(jq -cs "$outcomes" shard?/stats.json)
}

@test "interval, with late and bad records" {
    adds_up interval "${STREAMED[@]}" --within 9s --join full l.csv r.csv
    json_is whole/stats.json '[.inputs[] | .late, .rejected, .unmatched] | min > 0' true
    diff whole/rejects.ndjson shard1/rejects.ndjson
}

@test "reconcile" {
    for options in --prefer=oldest --prefer=nearest --many=left; do
        adds_up reconcile "${STREAMED[@]}" --within 9s --compare 'right.v < 3' "$options" l.csv r.csv
    done
}

@test "window" {
    adds_up window "${STREAMED[@]}" --hop 20s,5s --join left l.csv r.csv
    adds_up window "${STREAMED[@]}" --session 9s l.csv r.csv
    adds_up window "${STREAMED[@]}" --tumble 20s --cogroup l.csv r.csv
}

@test "temporal and regular" {
    adds_up temporal "${STREAMED[@]}" --delete-if 'v = 0' l.csv r.csv
    adds_up regular -k k --on 'left.v = right.v' --join full l.csv r.csv
}

@test "broadcast, where a rule may replace one of another shard" {
    adds_up broadcast "${STREAMED[@]}" l.csv r.csv
    adds_up broadcast "${STREAMED[@]}" --rule-id v l.csv r.csv
    adds_up broadcast "${STREAMED[@]}" --rule-id v --unique id l.csv r.csv
}

@test "process" {
    needs_lua
    adds_up process --script "$ROOT/testdata/scripts/left-join.lua" "${STREAMED[@]}" l.csv r.csv
}

@test "--unique drops a copy of a record of another shard" {
    adds_up interval "${STREAMED[@]}" --within 9s --unique id l.csv r.csv
    json_is whole/stats.json '.inputs.left.filtered > 0' true
}

@test "a chain with one key" {
    adds_up interval "${STREAMED[@]}" --within 9s --join full l.csv r.csv \
        'then' temporal "${STREAMED[@]}" s.csv
}

@test "a late record with nowhere to go stops only its own shard" {
    timed l.csv l1,a,100,0 l2,b,50,0
    timed r.csv
    succeeds interval "${STREAMED[@]}" --within 1s --shard 1/2 l.csv r.csv
    fails interval "${STREAMED[@]}" --within 1s --shard 2/2 l.csv r.csv
    says l.csv:3 'late record'
}

@test "a key's shard is the same in every run and format" {
    put keys.csv k 1 2 3 4 5 '"6"' 7 8
    printf '{"k":%s}\n' 1 '"2"' 3 '"\u0034"' 5 6 7 8 >keys.ndjson
    for file in keys.csv keys.ndjson; do
        for i in 1 2 3; do
            tjoin regular -k k --select k --output-format csv --shard "$i/3" "$file" keys.csv |
                paste -sd' '
        done >shards
        holds shards 'k 1 3 4' 'k 6 7 8' 'k 2 5'
    done
}

@test "a state file belongs to its shard" {
    series=(interval "${STREAMED[@]}" --within 9s --state open -d out)
    succeeds "${series[@]}" --shard 1/3 l.csv r.csv
    timed empty.csv
    fails "${series[@]}" --shard 2/3 --drain empty.csv empty.csv
    says 'shard 1/3'
    succeeds "${series[@]}" --shard 1/3 --drain empty.csv empty.csv
}

@test "a bad shard, no key, and a chain with two keys are refused" {
    for shard in 0/3 4/3 1 1/0 1/ /3 a/b 1/3x -1/3 ''; do
        fails regular -k k --shard "$shard" l.csv r.csv
        says --shard I/N
    done
    fails regular --no-key --shard 1/2 l.csv r.csv
    says --shard --key
    fails merge -t ts --shard 1/2 l.csv
    says '--shard does not apply'
    fails regular -k k --shard 1/2 l.csv r.csv 'then' regular -k id s.csv
    says 'different keys'
}

@test "a chain is refused when the key's name comes to mean another field" {
    fails regular --left-key v --right-key k --join left --shard 1/2 l.csv r.csv \
        'then' regular -k k s.csv
    says l.csv: 'different keys'
    fails regular -k k --shard 1/2 l.csv r.csv 'then' regular --set k=id -k k s.csv
    says 'different keys'
}
