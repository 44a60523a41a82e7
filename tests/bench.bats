#!/usr/bin/env bats
# The benchmark suite still runs: on a few rows, with no peers, and with no regard to the times.

load helpers

bench() {
    python3 -B "$ROOT/tests/bench/bench.py" --tjoin "$TJOIN" --dir data --runs 1 --no-serial \
        --generate "${TJOIN%/*}/tests/bench/generate" "$@" >stdout 2>stderr
}

# A DuckDB that answers every query with the file `answer`, and no Polars.
pretend_duckdb() {
    mkdir bin
    put bin/duckdb '#!/bin/sh' 'case $* in --version) echo v0 ;; *) cat answer ;; esac'
    chmod +x bin/duckdb
    export PATH=$PWD/bin:$PATH PYTHON=false
}

@test "every case of the table writes rows" {
    local cases=(--rows 300) count

    has_lua || cases+=(--skip process)
    bench "${cases[@]}" --print-command
    count=$(wc -l <stdout)
    ((count >= 50))
    bench "${cases[@]}" --no-peers || complain "$(<stderr)"
    [ "$(grep -Ec ': [1-9][0-9,]* rows$' stderr)" = "$count" ] || complain "$(<stderr)"
}

@test "the cases without a peer run" {
    bench --scale 0.0001 --no-peers --discard memory start-up state 'spill-*' 'one-key-*' ||
        complain "$(<stderr)"
    [ "$(grep -c 'x at most$' stdout)" = 9 ]
    [ -z "$(ls data)" ]
}

@test "a peer's rows must agree, and its saved results are marked when reused" {
    bench --rows 10 --print-command csv
    sed 's|>/dev/null$||' stdout | sh >answer
    pretend_duckdb
    bench --rows 10 csv
    grep -q '^bench: csv: [1-9][0-9]* rows agree' stderr
    [ "$(grep -c '\*' stdout)" = 0 ]

    sed -i '2s/^o/O/' answer
    bench --rows 10 --reuse-peers csv
    grep -Eq '^csv .* \*[0-9.]+ ' stdout
    if bench --rows 10 csv; then complain 'rows that differ were accepted'; fi
    grep -q 'csv: the rows differ' stderr
}
