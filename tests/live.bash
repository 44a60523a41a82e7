# shellcheck shell=bash
# A run in the background, and the pipes that feed it.

teardown() {
    local job

    for job in $(jobs -pr); do
        kill -KILL "$job" || continue
        wait "$job" || true
    done 2>/dev/null
}

# start ARGUMENT...: runs tjoin into the files stdout and stderr, as the process $PID.
start() {
    : >stdout 2>stderr
    "$TJOIN" "$@" >stdout 2>stderr 3>&- &
    PID=$!
}

# start_piped ARGUMENT...: with the FIFOs `left` and `right` to hand, which `send` writes to.
start_piped() {
    mkfifo left right
    start "$@"
    exec 7<>left 8<>right
}

# send FILE LINE...
send() {
    printf '%s\n' "${@:2}" >>"$1"
}

# The run must have opened the FIFOs, or what they hold is lost.
hang_up() {
    exec 7>&- 8>&-
}

has_ended() {
    ! kill -0 "$1" 2>/dev/null
}

# ends STATUS
ends() {
    local actual=0

    eventually has_ended "$PID" || return
    wait "$PID" || actual=$?
    ((actual == $1)) || complain "status $actual, not $1" "$(<stderr)"
}

stop() {
    kill -TERM "$PID" && ends 0
}

# appears LINE [FILE]
appears() {
    eventually grep -qsxF -- "$1" "${2:-stdout}"
}

catches_usr1() {
    local mask

    mask=$(awk '$1 == "SigCgt:" { print $2 }' "/proc/$PID/status")
    [[ /proc/$PID/exe -ef $TJOIN ]] && ((0x$mask >> ($(kill -l USR1) - 1) & 1))
}

reports_read() {
    catches_usr1 && kill -USR1 "$PID" && grep -qE "^  $1 +$2 " stderr
}

# has_read INPUT COUNT: waits until SIGUSR1 gets that answer.
has_read() {
    eventually reports_read "$@"
}
