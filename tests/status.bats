#!/usr/bin/env bats
# Exit status, failing outputs, and what goes to standard error.

load helpers

# Like succeeds, with standard error on a terminal.
on_terminal() {
    SHELL=$BASH script -qec "$(printf '%q ' "$TJOIN" "$@") >stdout" /dev/null </dev/null >stderr
}

@test "--fail-on gives status 1, with the outputs written" {
    exits 1 "${JOIN[@]}" --fail-on unmatched --join semi --select id -o rows orders.csv payments.csv
    holds rows id o1
}

@test "--fail-on looks only at what it lists" {
    succeeds "${JOIN[@]}" --fail-on late,rejected,mismatched orders.csv payments.csv
    echo "p5,a,${DAY}T10:02:00Z" >>payments.csv
    exits 1 "${JOIN[@]}" --fail-on rejected,late --max-delay 0 -d out orders.csv payments.csv
    succeeds "${JOIN[@]}" --fail-on rejected --max-delay 0 -d out orders.csv payments.csv
    echo p6,a,soon >>payments.csv
    exits 1 "${JOIN[@]}" --fail-on rejected -d out orders.csv payments.csv
}

@test "a full device is an error on every output" {
    printf '%s\n' "p5,a,${DAY}T10:02:00Z" p6,a,soon >>payments.csv
    for full in output unmatched right-unmatched late rejects stats; do
        outputs=()
        for output in output unmatched right-unmatched late rejects stats; do
            [ "$output" = "$full" ] && file=/dev/full || file=$output.out
            outputs+=("--$output" "$file")
        done
        fails "${JOIN[@]}" --max-delay 0 "${outputs[@]}" orders.csv payments.csv
        says /dev/full "No space"
        [ -z "$(find . -name '*.out')" ]
    done
}

@test "a full standard output is an error, for help too" {
    ln -s /dev/full stdout
    fails "${JOIN[@]}" orders.csv payments.csv
    says "No space"
    fails --help
    says "No space"
}

@test "a closed pipe ends the run quietly, and leaves no partial file" {
    many 40000 >many.csv
    tjoin "${JOIN[@]}" --unmatched rest.csv many.csv many.csv 2>stderr | head -n 1 >first
    holds first id,k,ts,right.id,right.k,right.ts
    holds stderr
    [ ! -e rest.csv ]
}

@test "a terminal gets a closing summary, unless -q" {
    many 37 >many.csv
    on_terminal "${JOIN[@]}" many.csv many.csv
    says matched 37
    on_terminal "${JOIN[@]}" -q many.csv many.csv
    holds stderr
}

@test "-v forces the summary, and changes no row" {
    many 37 >many.csv
    succeeds "${JOIN[@]}" -o quiet many.csv many.csv
    holds stderr
    succeeds "${JOIN[@]}" -v many.csv many.csv
    says matched 37
    cmp stdout quiet
}
