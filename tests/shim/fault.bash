# shellcheck shell=bash
# Runs whose system calls fail. `make check` builds fault.c beside the program.

SHIM=${TJOIN_SHIM:-${TJOIN%/*}/tests/shim/fault.so}

# with_file_limit KIB COMMAND...
with_file_limit() (
    ulimit -f "$1" && "${@:2}"
)

needs_shim() {
    [[ -e $SHIM ]] || skip "$SHIM is not built"
    ! grep -qa '__[at]san_init' "$TJOIN" || skip "a sanitizer takes over the same calls"
}

# spoiled fail|kill 'CALL...' N ARGUMENT...: runs tjoin into the files stdout and stderr, and sets
# `status`. False if it made fewer than N such calls, so that a loop can try each in turn.
# shellcheck disable=SC2034 # for the tests
spoiled() {
    local mark=$BATS_TEST_TMPDIR/spoiled

    status=0
    timeout -k 5 120 env LD_PRELOAD="$SHIM" FAULT_ACTION="$1" FAULT_CALLS="$2" FAULT_AT="$3" \
        FAULT_MARK="$mark" "$TJOIN" "${@:4}" >stdout 2>stderr || status=$?
    [[ -d $mark ]] && rmdir "$mark"
}
