#!/usr/bin/env bats
# The completions, by pressing Tab in real shells.

load helpers

# completes 'TYPED>RESULT'...: in both shells, Tab after `tjoin TYPED` leaves `tjoin RESULT`.
completes() {
    local shell

    mkdir -p bin folder
    ln -sf "$TJOIN" bin/tjoin
    for shell in bash zsh; do
        PATH=$PWD/bin:$PATH timeout 120 python3 -B "$ROOT/tests/press_tab.py" \
            "$shell" "$ROOT/cmd/completion" "${@%%>*}" >"$shell.lines"
        holds "$shell.lines" "${@#*>}"
    done
}

@test "modes are completed at the start and after then" {
    completes 'rec>reconcile' '--vers>--version' 'temporal a b th>temporal a b then' \
        'temporal a b then win>temporal a b then window'
}

@test "options are those of the stage's mode, with their sided spellings" {
    completes 'window --cog>window --cogroup' 'interval --cog>interval --cog' \
        'interval --right-deb>interval --right-debezium' 'merge --right-deb>merge --right-deb' \
        'window a b then temporal --stri>window a b then temporal --strict' \
        'window a b then temporal --cog>window a b then temporal --cog'
}

@test "values are completed from their list, or as files or folders, or not at all" {
    completes 'interval --join se>interval --join semi' 'interval --join=an>interval --join=anti' \
        'interval -o pay>interval -o payments.csv' 'interval -d pay>interval -d pay' \
        'interval --temp-dir fo>interval --temp-dir folder' 'interval -k ord>interval -k ord' \
        'interval -q ord>interval -q orders.csv'
}

@test "--list-options has all that each mode's help has" {
    succeeds --list-options
    mentions stdout 'merge::write the inputs'
    cut -d: -f1 stdout >modes
    while read -r mode; do
        succeeds "$mode" --list-options
        cut -d: -f1 stdout | sort >listed
        tjoin "$mode" --help | grep -oE '^  (-., |    )--[a-z-]+' | grep -oE -- '-[a-z-]+' |
            sort -u | comm -23 - listed >missing
        holds missing
    done <modes
}
