# shellcheck shell=bash
# Each test starts in a directory of its own, which holds two small inputs:
#
#   a is paid after 1 minute and again after exactly 15, b after 16, c never, and d has no order.

ROOT=$(realpath "$BATS_TEST_DIRNAME/..")
TJOIN=$(realpath "${TJOIN:-$ROOT/build/tjoin}")
DAY=2027-01-02
# shellcheck disable=SC2034 # for the tests
JOIN=(interval -k k -t ts --between "0,15m")

setup() {
    enter_with_samples
}

enter_with_samples() {
    cd "$BATS_TEST_TMPDIR" || return
    put orders.csv id,k,ts "o1,a,${DAY}T10:00:00Z" "o2,b,${DAY}T10:01:00Z" "o3,c,${DAY}T10:02:00Z"
    put payments.csv id,k,ts "p1,a,${DAY}T10:01:00Z" "p2,d,${DAY}T10:03:00Z" \
        "p3,a,${DAY}T10:15:00Z" "p4,b,${DAY}T10:17:00Z"
}

# put FILE LINE...
put() {
    printf '%s\n' "${@:2}" >"$1"
}

# as_ndjson FILE: simple CSV, with every value a string.
as_ndjson() {
    awk -F, 'NR == 1 { split($0, names); next }
        { for (i = 1; i <= NF; i++) printf "%s\"%s\":\"%s\"", i == 1 ? "{" : ",", names[i], $i
          print "}" }' "$1"
}

# many COUNT: CSV records with a key each, a second apart.
many() {
    awk -v count="$1" 'BEGIN { print "id,k,ts"
        for (i = 1; i <= count; i++) printf "r%d,k%d,%d\n", i, i, 1798884000 + i }'
}

# The program, under a limit that turns a hang into a failure.
tjoin() {
    timeout -k 5 120 "$TJOIN" "$@"
}

# exits STATUS ARGUMENT...: runs tjoin, into the files stdout and stderr.
exits() {
    local actual=0

    tjoin "${@:2}" >stdout 2>stderr || actual=$?
    ((actual == $1)) || complain "tjoin ${*:2}: status $actual, not $1" "$(<stderr)"
}

succeeds() {
    exits 0 "$@"
}

fails() {
    exits 2 "$@"
}

complain() {
    printf '%s\n' "$@" >&2
    return 1
}

# holds FILE LINE...: exactly these lines.
holds() {
    diff -u <((($# == 1)) || printf '%s\n' "${@:2}") "$1"
}

# holds_rows FILE HEADER ROW...: the rows in any order.
holds_rows() {
    diff -u <(printf '%s\n' "${@:2}" | sort_rows) <(sort_rows <"$1")
}

sort_rows() {
    local header

    IFS= read -r header && printf '%s\n' "$header" && LC_ALL=C sort
}

# pairs 'LEFT,RIGHT ...' ARGUMENT...: the join yields just these pairs of ids.
pairs() {
    local -a expected

    read -ra expected <<<"$1"
    succeeds "${@:2}" --select 'left.id as l, right.id as r' --output-format csv &&
        holds_rows stdout l,r "${expected[@]}"
}

# mentions FILE TEXT...
mentions() {
    local text

    for text in "${@:2}"; do
        grep -qF -- "$text" "$1" || complain "$1 lacks '$text':" "$(<"$1")" || return
    done
}

says() {
    mentions stderr "$@"
}

# json_is FILE FILTER VALUE
json_is() {
    diff -u <(printf '%s\n' "$3") <(jq -c "$2" "$1")
}

# eventually COMMAND...: waits for another process to make it true.
eventually() {
    local deadline=$((SECONDS + 60))

    until "$@"; do
        ((SECONDS < deadline)) || complain "never true: $*" || return
        sleep 0.02
    done
}

# Times in the files that `timed` writes are seconds since the epoch.
# shellcheck disable=SC2034 # for the tests
BY_SECOND=(-k k -t ts --time-format s)

# timed FILE 'ID,KEY,SECONDS,VALUE'...
timed() {
    put "$1" id,k,ts,v "${@:2}"
}

# hot COUNT STRIDE: records of one key, a second apart. With a STRIDE that shares no factor with
# COUNT, the values are a shuffle of 0 to COUNT - 1.
hot() {
    awk -v count="$1" -v stride="$2" 'BEGIN { print "id,k,ts,v"
        for (i = 0; i < count; i++) printf "r%d,a,%d,%d\n", i, i, i * stride % count }'
}

# scattered SEED [COUNT]: records of 12 keys, a little out of order. Some are late, bad or have no key, and
# some have the id and time of the record before them under another key.
scattered() {
    awk -v seed="$1" -v count="${2:-150}" '
        function draw(n) { seed = seed * 16807 % 2147483647; return seed % n }
        BEGIN { print "id,k,ts,v"
            for (i = 1; i <= count; i++) {
                if (i % 10) { id = i; time = 100 + i - draw(4) - (i % 23 ? 0 : 30) }
                printf "r%d,%s,%s,%d\n", id, i % 17 ? "k" draw(12) : "", i % 41 ? time : "soon", draw(5)
            } }'
}

has_lua() {
    [[ $(tjoin process --script /dev/null /dev/null 2>&1) != *'built without'* ]]
}

# Not for setup_file, where bats 1.8 takes a skip for a failure.
needs_lua() {
    has_lua || skip "tjoin was built without Lua"
}

# counts_are FILE INPUT 'OUTCOME=COUNT ...': those that are not 0, in the order of the statistics.
counts_are() {
    json_is "$1" ".inputs.$2 | {read, matched, mismatched, unmatched, late, rejected, filtered}
        | to_entries | map(select(.value > 0) | \"\(.key)=\(.value)\") | join(\" \")" "\"$3\""
}

# refuses MODE 'OPTION VALUE'...: each is an error that says it does not apply.
refuses() {
    local option
    local -a words

    for option in "${@:2}"; do
        read -ra words <<<"$option"
        fails "$1" -k k -t ts "${words[@]}" orders.csv payments.csv &&
            says "${words[0]}" "not apply to $1" || return
    done
}
