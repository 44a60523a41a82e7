#!/usr/bin/env bats
# Help, the manual, and mistakes in the command.

load helpers

# refused TEXT ARGUMENT...: the message has TEXT, and nothing is written.
refused() {
    fails "${@:2}" orders.csv payments.csv
    says "$1"
    holds stdout
}

long_options() {
    grep -oE -- '--[a-z][a-z-]*[a-z]' | sort -u
}

@test "--version gives the name and number" {
    succeeds --version
    grep -qE '^tjoin [0-9]+\.[0-9]+' stdout
}

@test "--help lists the modes, and a mode's help has its options and an example" {
    succeeds --help
    mentions stdout interval
    holds stderr
    succeeds interval --help
    mentions stdout --between --within --exclusive --join
    grep -qE 'tjoin interval .*--(between|within) [-0-9]' stdout
}

@test "the manual has every option that help has" {
    { tjoin --help && tjoin interval --help; } | long_options >in_help
    sed 's/\\-/-/g' "$ROOT"/man/*.1 | long_options >in_manual
    mentions in_help --max-delay
    comm -23 in_help in_manual >undocumented
    holds undocumented
}

@test "no arguments, or the wrong number of inputs, is trouble" {
    fails
    says --help
    fails "${JOIN[@]}" orders.csv
    fails "${JOIN[@]}" orders.csv payments.csv payments.csv
}

@test "an unknown mode or option is named" {
    refused intervall intervall
    refused --bogus "${JOIN[@]}" --bogus
}

@test "a missing option is named" {
    refused --no-key interval -t ts --within 1m
    refused time interval -k k --within 1m
    refused --between interval -k k -t ts
}

@test "a bad value is refused with its option" {
    for bounds in 0,15 1m 5m,1m; do
        refused --between interval -k k -t ts --between "$bounds"
    done
    for option in --max-delay=-1s --max-delay=5 --join=outer --exclusive=left --threads=0 \
        --output-format=xml --format=xml --fail-on=everything; do
        refused "${option%=*}" "${JOIN[@]}" "$option"
    done
}

@test "keys of different lengths are refused" {
    refused key "${JOIN[@]}" --right-key k,id
}

@test "a column that --select names must exist" {
    refused amount "${JOIN[@]}" --select left.amount
}
