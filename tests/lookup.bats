#!/usr/bin/env bats
# lookup, against real stores. The servers are started here, on loopback; see tests/server.

load helpers
load live
load lookup

NAMES=(--select 'left.k, name' --output-format csv)
LIVE=(lookup -k k --max-delay 0 --columns k)

# lacks FILE REGEX
lacks() {
    ! grep -E -- "$2" "$1" || complain "$1 has '$2'"
}

# What is the same in every SQL store.

joins_a_table() {
    table plans 'k varchar(9), plan text, seats integer' \
        "('a', 'pro, yearly', 3), ('b', NULL, 1), ('b', 'zero', NULL), ('z', 'unused', 0)"
    keys b c a '""' b
    succeeds lookup -k k --table plans --join left keys.csv "$STORE" --stats stats
    holds_rows stdout k,right.k,plan,seats b,b,,1 b,b,zero, c,,, 'a,a,"pro, yearly",3' b,b,,1 b,b,zero,
    cut -c 1 stdout | paste -sd '' >order
    holds order kbbcabb
    counts_are stats right 'read=5 matched=5'
    succeeds lookup -k k --query 'SELECT plan, seats FROM plans WHERE k = ? ORDER BY plan IS NULL;' \
        keys.csv "$STORE" -o rows.ndjson
    json_is <(jq -s . rows.ndjson) 'map(.right)[:3]' \
        '[{"plan":"zero","seats":null},{"plan":null,"seats":1},{"plan":"pro, yearly","seats":3}]'
}

compares_keys_as_text() {
    table numbers 'k bigint PRIMARY KEY, name text' \
        "(0, 'zero'), (7, 'seven'), (9007199254740992, 'even'), (9007199254740993, 'odd')"
    table words 'k varchar(30), name text' "('ab', 'lower'), ('x''y\"{,}', 'marks'), ('é', 'acute')"
    for batch in 1 3 1000; do
        keys abc 007 7 7.0 99999999999999999999999 9007199254740993 "' OR ''='" 7x
        succeeds lookup -k k --table numbers --lookup-batch $batch keys.csv "$STORE" "${NAMES[@]}"
        holds stdout k,name 7,seven 9007199254740993,odd
        keys AB '"ab "' ab "\"x'y\"\"{,}\"" e é NULL "\\" % "'; DROP TABLE words; --"
        succeeds lookup -k k --table words --lookup-batch $batch keys.csv "$STORE" --select name
        holds stdout name lower marks acute
    done
    put keys.ndjson '{"k":"ab\u0000c"}' '{"k":null}'
    succeeds lookup -k k --table words keys.ndjson "$STORE"
    holds stdout
}

takes_keys_of_two_parts() {
    table stock 'shop varchar(9), item integer, name text' \
        "('a', 1, 'a1'), ('a', 2, 'a2'), ('b', 1, 'b1'), ('b', 2, 'b2'), (NULL, 1, 'none')"
    put keys.csv k,n b,1 a,2 a,x ,1 a,3
    succeeds lookup --left-key k,n --right-key SHOP,item --table stock keys.csv "$STORE" "${NAMES[@]}"
    holds stdout k,name b,b1 a,a2
    sed -i /x/d keys.csv
    succeeds lookup -k k,n --query "SELECT name, '?' AS mark FROM stock WHERE shop = ? AND item = ?" \
        keys.csv "$STORE"
    holds stdout k,n,name,mark 'b,1,b1,?' 'a,2,a2,?'
}

agrees_with_regular() {
    table big 'k varchar(9), n integer' \
        "$(seq 2000 | awk '{ printf "%s('\''k%d'\'', %d)", (NR > 1 ? "," : ""), $1 * 7 % 1500, $1 }')"
    ask <<<'CREATE INDEX big_k ON big (k);'
    seq 2000 | awk 'BEGIN { print "k,n" } { print "k" $1 * 7 % 1500 "," $1 }' >big.csv
    many 2500 >keys.csv
    tjoin regular -k k --join left keys.csv big.csv | sort_rows >expected
    succeeds lookup -k k --table big --join left keys.csv "$STORE"
    sort_rows <stdout | diff - expected
    mv stdout batched
    succeeds lookup -k k --table big --join left --lookup-batch 7 --cache-rows 5 keys.csv "$STORE"
    cmp stdout batched
    succeeds lookup -k k --query 'SELECT * FROM big WHERE k = ?' --join left keys.csv "$STORE"
    sort_rows <stdout | diff - expected
}

names_mistakes() {
    add_users
    fails lookup -k k --table 'users; DROP TABLE users' orders.csv "$STORE"
    says 'users; DROP'
    fails lookup -k id orders.csv "${USERS[@]}"
    says "no column 'id'" "'name'"
    for field in right.nmae nmae; do
        fails lookup -k k orders.csv "${USERS[@]}" --select $field
        says "did you mean 'name'"
    done
    fails lookup -k k --query 'SELECT name FROM users' orders.csv "$STORE"
    says '1, not 0'
    fails lookup -k k --query 'SELECT name, name FROM users WHERE k = ?' orders.csv "$STORE"
    says "two columns are named 'name'"
    fails lookup -k k --query 'DELETE FROM users WHERE k = ?' orders.csv "$STORE"
    says 'no columns'
}

# quotes_names MARK
quotes_names() {
    table "$1order $1$1by$1" "$1from$1 varchar(9), $1a$1$1b$1 text" "('a', 'odd')"
    succeeds lookup --left-key k --right-key from --table "order $1by" orders.csv "$STORE" \
        --select 'right.*' --output-format ndjson
    json_is stdout '[.[]]' '["a","odd"]'
}

is_like_any_sql_store() {
    joins_a_table
    compares_keys_as_text
    takes_keys_of_two_parts
    agrees_with_regular
    names_mistakes
    quotes_names "$1"
}

# What is the same in every server.

start_live() {
    start_piped "${LIVE[@]}" left "${NAMES[@]}" "$@"
    send left a
    appears a,Ann
}

outlives_a_restart_but_not_a_death() {
    add_users
    start_live "${USERS[@]}" --lookup-retries 20
    stop_server "$KIND"
    send left b
    start_server
    appears b,Bo
    stop
    rm left right
    start_live "${USERS[@]}" --lookup-retries 1 --join left
    stop_server "$KIND"
    send left a b
    ends 2
    holds stdout k,name a,Ann a,Ann
    says 'left:3: the lookup failed' '2 tries'
    lacks stderr s3cret
}

# keeps_passwords VARIABLE
keeps_passwords() {
    add_users
    local -a bare=("${USERS[@]/:s3cret/}" --lookup-retries 0)

    succeeds lookup -k k orders.csv "${USERS[@]}" -v -d out --metrics out/metrics
    cat stderr out/* >written
    lacks written s3cret
    fails lookup -k k orders.csv "${bare[@]}"
    for password in hunter2 hunter2%zz hunter2/hunter2 hunter2@hunter2 'hunter2?hunter2'; do
        fails lookup -k k orders.csv "${USERS[@]/s3cret/$password}"
        lacks stderr hunter2
        lacks stderr tries
    done
    succeeds lookup -k k orders.csv "${USERS[@]/s3cret/s%33cret}"
    export "$1=s3cret"
    succeeds lookup -k k orders.csv "${bare[@]}" "${NAMES[@]}"
    holds stdout k,name a,Ann b,Bo
    unset "$1"
}

# times_out ARGUMENT...
times_out() {
    fails lookup -k k --join left --lookup-timeout 200ms --lookup-retries 0 orders.csv "$@"
    says orders.csv:2 --lookup-timeout
    holds stdout
}

@test "SQLite: tables, queries, keys and mistakes" {
    use sqlite
    is_like_any_sql_store '"'
}

@test "SQLite: values keep their types and digits, and a key is found in a column with no type" {
    use sqlite
    table things 'k, v' "(1, 0.1 + 0.2), ('2', x'00ff'), (3, 9e999), (4, ''), (5, x''), (6, '007')"
    keys 1 2 3 4 5 6
    succeeds lookup -k k --table things keys.csv "$STORE" --select v --output-format ndjson
    holds stdout '{"v":0.30000000000000004}' '{"v":"\\x00ff"}' '{"v":"Inf"}' '{"v":""}' '{"v":""}' \
        '{"v":"007"}'
}

@test "SQLite: the file is never made, changed or replaced" {
    use sqlite
    fails lookup -k k --table users orders.csv "$STORE"
    says sqlite:shop.db 'unable to open'
    [ ! -e shop.db ]
    add_users
    cp shop.db before
    fails lookup -k k orders.csv "${USERS[@]}" -o shop.db
    says 'also the input'
    fails lookup -k k --query 'DELETE FROM users WHERE k = ? RETURNING name' orders.csv "$STORE"
    says readonly
    fails lookup -k k --query 'SELECT ?; SELECT 2' orders.csv "$STORE"
    says 'more than one statement'
    cmp shop.db before
}

@test "SQLite: an endless query times out" {
    use sqlite
    add_users
    times_out "$STORE" --query \
        'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n WHERE i = ?'
}

@test "every kind of join, --on and the options of RIGHT" {
    keys a c d
    succeeds lookup -k k --on 'n < 2' --right-where 'n > 0' --right-set 'twice=n * 2' --join left \
        keys.csv "$ECHO" --select k,twice --output-format csv -d out
    holds out/matched.csv k,twice a, c, d,2
    holds out/left.unmatched.csv k a c
    counts_are out/stats.json left 'read=3 matched=1 unmatched=2'
    counts_are out/stats.json right 'read=3 matched=1 unmatched=1 filtered=1'
    [ ! -e out/right.unmatched.ndjson ]
    succeeds lookup -k k --join semi --where "k <> 'a'" keys.csv "$ECHO" --output-format csv
    holds stdout k d
    exits 1 lookup -k k --join anti --fail-on unmatched keys.csv "$ECHO" --output-format csv
    holds stdout k c
    succeeds lookup -k k keys.csv "$ECHO" --select right.m
    says "no record has the field 'm'"
}

@test "a lookup goes before and after then, and into a state file" {
    use sqlite
    add_users
    chain=(lookup -k k -t ts orders.csv "${USERS[@]}" --right-name user
        "then" "${JOIN[@]}" payments.csv --name paid
        "then" lookup -k paid.k "$ECHO" --name more --select 'left.id, name, paid.id as p, n'
        --output-format csv)
    succeeds "${chain[@]}"
    holds stdout id,name,p,n o1,Ann,p1,0 o1,Ann,p3,0
    cp payments.csv all.csv
    head -n 2 all.csv >payments.csv
    succeeds "${chain[@]}" --state state --until "${DAY}T10:02:30Z"
    holds stdout id,name,p,n o1,Ann,p1,0
    sed 2d all.csv >payments.csv
    put orders.csv id,k,ts
    succeeds "${chain[@]}" --state state --drain
    holds stdout id,name,p,n o1,Ann,p3,0
}

@test "shards ask only for their own keys" {
    keys a b e f g h
    for shard in 1/2 2/2; do
        tjoin lookup -k k --shard $shard keys.csv "$ECHO" | jq -r .left.k
    done | sort | paste -sd ' ' >found
    holds found 'a b e f g h'
    sort -o asked asked
    was_asked 'a b e f g h'
}

@test "the cache keeps rows and misses, and drops what was read longest ago" {
    keys a c a c b a e a b
    one=(lookup -k k --lookup-batch 1 keys.csv "$ECHO")
    succeeds lookup -k k keys.csv "$ECHO"
    was_asked 'a c b e'
    mv stdout expected
    while IFS=: read -r option asked; do
        succeeds "${one[@]}" "$option" </dev/null
        was_asked "$asked"
        cmp stdout expected
    done <<'END'
--cache-ttl=inf:a c b e
--no-cache-missing:a c c b e
--cache-rows=2:a c b a e b
--cache-rows=0:a c a c b a e a b
--cache-ttl=0:a c a c b a e a b
--cache-idle=0:a c a c b a e a b
END
    keys d d
    succeeds "${one[@]}" --cache-rows 1
    was_asked 'd d'
}

@test "a live run answers each record as it comes, and sees a change once the cache has aged" {
    use sqlite
    for option in --cache-ttl --cache-idle; do
        add_users
        start_live "${USERS[@]}" $option 50ms
        ask <<<"UPDATE users SET name = 'Anne';"
        sleep 0.06
        send left a
        appears a,Anne
        stop
        rm left right
    done
}

@test "exec: keys and answers larger than a pipe go through" {
    many 20000 >keys.csv
    succeeds lookup -k id,k --lookup-batch 100000 keys.csv \
        'exec:jq -c --unbuffered "{parts: ., filler: (\"x\" * 100)}"'
    jq -c 'select([.left.id, .left.k] == .right.parts)' stdout | wc -l >count
    holds count 20000
}

@test "exec: a command that ends is started again, and asked for the rest" {
    keys a b e
    # shellcheck disable=SC2016 # for its own shell
    succeeds lookup -k k keys.csv 'exec:for i in 1 2; do read -r key && echo "{\"got\":$key}"; done'
    json_is stdout '.left.k + .right.got[0]' $'"aa"\n"bb"\n"ee"'
}

@test "exec: a bad, missing or extra answer is an error, never a miss" {
    keys a b
    while IFS='|' read -r command message; do
        fails lookup -k k --join left --lookup-retries 0 --max-record-size 1K keys.csv \
            "exec:$command # s3cret" -o rows </dev/null
        says "$message"
        lacks stderr s3cret
        [ ! -e rows ]
    done <<'END'
printf 'null\nnonsense\n'; cat >/dev/null|keys.csv:3: the lookup failed: exec: the answer is not
printf '[1]\n[]\n'; cat >/dev/null|keys.csv:2: the lookup failed: exec: the answer is not
printf '\n\n'; cat >/dev/null|the answer is not
printf '{"a":"\377"}\n[]\n'; cat >/dev/null|the answer is not
printf '[]\n[]\n[]\n'; cat >/dev/null|more than one line
echo '[]'; exit 3|keys.csv:3: the lookup failed: exec: the command ended with status 3
./absent|status 127
cat /dev/zero|--max-record-size
END
}

@test "exec: a command that hangs is killed, with its children" {
    times_out 'exec:sleep 100 & echo $! >child; wait'
    [ ! -s child ] || eventually is_gone "$(<child)"
}

@test "options that do not suit the store are refused" {
    while IFS='|' read -r words message; do
        read -ra words <<<"$words"
        fails lookup "${words[@]}"
        says "$message"
        lacks stderr s3cret
    done <<'END'
orders.csv exec:cat|--key
-k k orders.csv payments.csv|sqlite:PATH
-k k orders.csv oracle://me:s3cret@127.0.0.1|sqlite:PATH
-k k redis://me:s3cret@127.0.0.1 exec:cat|a file for LEFT
-k k orders.csv sqlite:|must follow
-k k orders.csv sqlite:x|either --table
-k k orders.csv sqlite:x --table a --query b|either --table
-k k orders.csv sqlite:x --table a --right-key a,b|as many
-k k orders.csv exec:cat --table a|do not apply to exec
-k k orders.csv exec:cat --key-prefix a|--key-prefix
-k k orders.csv exec:cat --right-key a|--right-key
-k k orders.csv exec:cat --right-time ts|--right-time
-k k orders.csv exec:cat --right-unmatched x|--right-unmatched
-k k orders.csv exec:cat --join full|--join full
-k k orders.csv exec:cat --lookup-batch 0|--lookup-batch
-k k orders.csv exec:cat --lookup-timeout 0|--lookup-timeout
END
}

@test "no client library is linked" {
    ldd "$TJOIN" >libraries
    mentions libraries libc.
    lacks libraries 'lib(sqlite|pq|mariadb|hiredis)'
}

@test "PostgreSQL: tables, queries, keys and mistakes" {
    use postgresql
    is_like_any_sql_store '"'
}

@test "PostgreSQL: values keep their types and digits" {
    use postgresql
    table things 'k char(4), n numeric, f float8, b bool, j json, x bytea, d date' \
        "('a', 1.10, 'NaN', true, E'{\"p\":\\n[1, 2]}', '\\x00ff', '2027-01-02')"
    succeeds lookup -k k --table public.things orders.csv "$STORE" --select 'right.*, j.p.1 as p' \
        --output-format ndjson
    holds stdout \
        '{"k":"a","n":1.10,"f":"NaN","b":true,"j":{"p":[1,2]},"x":"\\x00ff","d":"2027-01-02","p":2}'
}

@test "PostgreSQL: a ? in quotes or a comment is no parameter, and ?? is the operator" {
    use postgresql
    keys a b
    succeeds lookup -k k keys.csv "$STORE" --query "SELECT E'\\'?' || \$x\$?\$x\$ AS \"q?\" -- ?
        /* ? /* ? */ ? */ WHERE '{\"a\":1}'::jsonb ?? ?"
    holds stdout 'k,q?' "a,'??"
}

@test "PostgreSQL: a fault in a query or a view is an error at its record, never a miss" {
    use postgresql
    table raw 'k integer, v text' "(1, '1'), (2, 'two')"
    ask <<<'CREATE VIEW cooked AS SELECT k, v::integer AS n FROM raw'
    keys 1 2 1
    for request in --table=cooked '--query=SELECT * FROM cooked WHERE k = ?'; do
        fails lookup -k k --join left "$request" keys.csv "$STORE"
        says keys.csv:3 '"two"'
        holds stdout k,right.k,n 1,1,1
    done
    put keys.ndjson '{"k":"1\u0000"}'
    fails lookup -k k "$request" keys.ndjson "$STORE"
    says NUL
    times_out "$STORE" --query 'SELECT ? AS k, pg_sleep(5)'
}

@test "PostgreSQL: a pipeline larger than the socket's buffers goes through" {
    use postgresql
    awk 'BEGIN { print "k"; for (i = 0; i < 1000; i++) printf "%020000d\n", i }' >keys.csv
    succeeds lookup -k k --query 'SELECT ? AS echo' --join semi --on 'left.k = echo' keys.csv "$STORE"
    cmp stdout keys.csv
}

@test "PostgreSQL: passwords" {
    use postgresql
    keeps_passwords PGPASSWORD
    install -m 600 <(echo '*:*:*:tester:s3cret') .pgpass
    succeeds lookup -k k orders.csv "${USERS[@]/:s3cret/}"
}

@test "PostgreSQL: the server restarts, then dies, in mid-run" {
    use postgresql
    outlives_a_restart_but_not_a_death
}

@test "MariaDB: tables, queries, keys and mistakes" {
    use mysql
    is_like_any_sql_store '`'
}

@test "MariaDB: values keep their types and digits, however long" {
    use mysql
    table things 'k varbinary(4), n decimal(5,2), f double, z int(3) zerofill, x blob, d datetime(3),
        t longtext' "('a', 1.1, 0.1e0 + 0.2e0, 7, x'00ff', '2027-01-02', repeat('😀', 5000))"
    succeeds lookup -k k --table shop.things orders.csv "$STORE" --output-format ndjson \
        --select 'n, f, z, x, d, length(t) as t'
    holds stdout \
        '{"n":1.10,"f":0.30000000000000004,"z":"007","x":"\\x00ff","d":"2027-01-02 00:00:00.000","t":5000}'
    times_out "$STORE" --query 'SELECT ? AS k, sleep(5)'
}

@test "MariaDB: passwords" {
    use mysql
    keeps_passwords MYSQL_PWD
    put .my.cnf '[client]' password=s3cret
    succeeds lookup -k k orders.csv "${USERS[@]/:s3cret/}"
}

@test "MariaDB: the server restarts, then dies, in mid-run" {
    use mysql
    outlives_a_restart_but_not_a_death
}

@test "Redis: hashes and JSON strings, mixed, in any batch" {
    use redis
    ask >/dev/null <<'END'
SELECT 2
HSET p:h:1 name hash raw "\x00\xff"
SET p:s:1 "{\"name\":\n\"string\",\"n\":1.10}"
SET p:m:1 '[{"name":"one"},{"name":"two"}]'
HSET "p:%s *\r\n:1" name marks
END
    put keys.csv k,i s,1 h,1 none,1 m,1 $'"%s *\r\n",1' h,2
    for batch in 1 2 1000; do
        succeeds lookup -k k,i --key-prefix p: --lookup-batch $batch keys.csv "$STORE/2"
        sed 's/.*"right"://' stdout >rows
        holds rows '{"name":"string","n":1.10}}' '{"name":"hash","raw":"\\x00ff"}}' \
            '{"name":"one"}}' '{"name":"two"}}' '{"name":"marks"}}'
    done
}

@test "Redis: a value of another kind is an error, and so is silence" {
    use redis
    printf '%s\n' 'SET text:b hello' 'RPUSH list:b x' | ask >/dev/null
    fails lookup -k k --key-prefix text: --join left orders.csv "$STORE"
    says orders.csv:3 "'hello'"
    fails lookup -k k --key-prefix list: --join left orders.csv "$STORE"
    says orders.csv:3 'neither a hash nor a string'
    fails lookup -k k orders.csv "$STORE/99"
    says 'out of range'
    add_users
    start_live "${USERS[@]}" --lookup-timeout 2s --lookup-retries 0
    ask <<<'CLIENT PAUSE 60000' >/dev/null
    send left b
    ends 2
    stop_server redis
    says --lookup-timeout
}

@test "Redis: passwords" {
    use redis
    keeps_passwords REDISCLI_AUTH
    succeeds lookup -k k orders.csv "${USERS[@]/:s3cret/default:s3cret}"
}

@test "Redis: the server restarts, then dies, in mid-run" {
    use redis
    outlives_a_restart_but_not_a_death
}
