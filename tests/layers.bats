#!/usr/bin/env bats
# The rules of lib/README that keep the library apart from the command.

load helpers

LAYERS=(base io value record store format expr stream script lookup join output run flink)

@test "a folder of lib/ includes only from itself and those above it" {
    for folder in "$ROOT"/lib/*/; do
        name=$(basename "$folder")
        [[ " ${LAYERS[*]} " == *" $name "* ]] || complain "lib/$name is in no layer"
    done
    grep -rn '^# *include "' "$ROOT/lib" >includes
    allowed=""
    for layer in "${LAYERS[@]}"; do
        allowed+=${allowed:+|}$layer
        grep -F "$ROOT/lib/$layer/" includes | grep -vE "include \"($allowed)/" >>upward || true
    done
    holds upward
}

@test "lib/ never prints or exits" {
    nm --undefined-only --print-file-name "$(dirname "$TJOIN")/libtjoin.a" >symbols
    mentions symbols malloc
    banned='std(out|err)|(__)?v?printf(_chk)?|puts|putchar|perror|error|v?(err|warn)x?|_?exit|_Exit'
    grep -E " ($banned)$" symbols >found || true
    holds found
}
