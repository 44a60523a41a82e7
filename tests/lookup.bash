# shellcheck shell=bash
# Stores for the tests of `lookup`. Each kind of server is started once, when a test first needs it.

SERVER=$ROOT/tests/server

setup_file() {
    SERVERS=$(mktemp -d)
    chmod 711 "$SERVERS"
    export SERVERS
}

teardown_file() {
    local pid_file

    for pid_file in "$SERVERS"/*.pid; do
        [[ ! -e $pid_file ]] || stop_server "$(basename "$pid_file" .pid)"
    done
    rm -rf "$SERVERS"
}

# A server outlives the test that started it, so it may be left a zombie.
is_gone() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# stop_server KIND: with no farewell to its clients. PostgreSQL has children to end.
stop_server() {
    local pid signal=KILL

    pid=$(<"$SERVERS/$1.pid")
    rm "$SERVERS/$1.pid"
    [[ $1 != postgresql ]] || signal=QUIT
    is_gone "$pid" || kill -"$signal" "$pid"
    eventually is_gone "$pid"
}

is_up_or_gone() {
    local probe='SELECT 1'

    [[ $KIND != redis ]] || probe=PING
    ask <<<"$probe" 2>/dev/null | grep -qxE '1|PONG' || is_gone "$(<"$SERVERS/$KIND.pid")"
}

start_server() {
    ("$SERVER" run "$KIND" "$SERVERS/$KIND" "$PORT" </dev/null &>"$SERVERS/$KIND.log" 3>&- 4>&- \
        7>&- 8>&- &
    echo $! >"$SERVERS/$KIND.pid")
    eventually is_up_or_gone
    ! is_gone "$(<"$SERVERS/$KIND.pid")" || complain "$(<"$SERVERS/$KIND.log")"
}

skip_if_not_built() {
    put probe.csv k
    tjoin lookup -k k --lookup-retries 0 "$@" 2>&1 >/dev/null | grep 'built without' >why || return 0
    skip "$(<why)"
}

# use KIND: makes $STORE its address, and `ask` its client. No setting of the user's is seen.
use() {
    local -a request=(--query none)

    KIND=$1
    unset "${!PG@}" "${!MYSQL_@}" "${!MARIADB_@}" REDISCLI_AUTH
    export HOME=$PWD
    STORE=sqlite:shop.db
    if [[ $KIND != sqlite ]]; then
        "$SERVER" has "$KIND" || skip "no $KIND server is installed"
        [[ -e $SERVERS/$KIND.port ]] || "$SERVER" port >"$SERVERS/$KIND.port"
        PORT=$(<"$SERVERS/$KIND.port")
        [[ -e $SERVERS/$KIND.pid ]] || start_server
        STORE=$KIND://tester:s3cret@127.0.0.1:$PORT/shop
    fi
    if [[ $KIND == redis ]]; then
        STORE=redis://:s3cret@127.0.0.1:$PORT
        request=()
    fi
    skip_if_not_built "${request[@]}" probe.csv "$STORE"
}

ask() {
    if [[ $KIND == sqlite ]]; then
        sqlite3 -bail shop.db
    else
        "$SERVER" ask "$KIND" "$PORT"
    fi
}

# table NAME 'COLUMNS' 'ROWS'
table() {
    ask <<<"DROP TABLE IF EXISTS $1; CREATE TABLE $1 ($2); INSERT INTO $1 VALUES $3;" 2>stderr ||
        complain "$(<stderr)"
}

# In any store, a is Ann and b is Bo; ${USERS[@]} are the words that look them up.
# shellcheck disable=SC2034 # for the tests
add_users() {
    if [[ $KIND == redis ]]; then
        printf '%s\n' 'HSET user:a name Ann' 'HSET user:b name Bo' SAVE | ask >/dev/null
        USERS=(--key-prefix user: "$STORE")
    else
        table users 'k varchar(9) PRIMARY KEY, name text' "('a', 'Ann'), ('b', 'Bo')"
        USERS=(--table users "$STORE")
    fi
}

# A command for exec: that adds each key to the file `asked`. Key c has no rows, and d has two.
# shellcheck disable=SC2016,SC2034 # for the tests, and for their shell
ECHO='exec:while read -r key; do echo "$key" >>asked; case $key in
    *c*) echo "[]" ;; *d*) echo "[{\"n\":1},{\"n\":2}]" ;; *) echo "[{\"n\":0}]" ;; esac; done'

# keys KEY...: into keys.csv.
keys() {
    put keys.csv k "$@"
}

# was_asked 'KEY...'
was_asked() {
    diff -u <(echo "$1") <(jq -r '.[0]' asked | paste -sd ' ') && rm asked
}
