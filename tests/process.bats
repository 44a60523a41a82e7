#!/usr/bin/env bats
# `process`: the example scripts, and what tjoin-process(7) promises a script.

load helpers
load live

SCRIPTS=$ROOT/testdata/scripts
PROCESS=(process --script s.lua "${BY_SECOND[@]}")
STREAMED=("${BY_SECOND[@]}" --max-delay 5s)

setup() {
    needs_lua
    enter_with_samples
}

# script LINE...: s.lua, with S for a second, and say(), which writes a row of words.
script() {
    put s.lua 'columns, S = {"said"}, duration("1s")' 'function say(...)' \
        '  local words = table.pack(...)' '  for i = 1, words.n do words[i] = tostring(words[i]) end' \
        '  emit {said = table.concat(words, " ")}' 'end' "$@"
}

said() {
    holds stdout said "$@"
}

# breaks TEXT LINE...: a script of just these lines stops the run, with TEXT in the message.
breaks() {
    put s.lua "${@:2}"
    fails process --script s.lua -k k -t ts orders.csv && says "$1"
}

@test "left-join.lua gives the rows of reconcile" {
    scattered 1 3000 | awk -F, -v OFS=, 'NR > 1 && $3 != "soon" { $3 *= 60 } 1' >l.csv
    scattered 2 3000 | awk -F, -v OFS=, 'NR > 1 && $3 != "soon" { $3 *= 60 } 1' >r.csv
    for delay in "" 5m; do
        options=("${BY_SECOND[@]}" ${delay:+--max-delay "$delay"} l.csv r.csv)
        succeeds reconcile --between 0,15m --join left "${options[@]}" -d mode
        succeeds process --script "$SCRIPTS/left-join.lua" "${options[@]}" -d script
        json_is mode/stats.json '.inputs.left | .matched > 500 and .unmatched > 500' true
        diff -u <(sort_rows <mode/matched.csv) <(sort_rows <script/matched.csv)
        cmp {mode,script}/left.late.csv
        cmp {mode,script}/rejects.ndjson
    done
}

@test "left-join.lua serves a long queue of one key" {
    hot 30000 1 | awk -F, -v OFS=, 'NR > 1 { $3 = 0 } 1' >l.csv
    hot 30000 1 | awk -F, -v OFS=, 'NR > 1 { $3 = 1 } 1' >r.csv
    succeeds process --script "$SCRIPTS/left-join.lua" "${BY_SECOND[@]}" l.csv r.csv \
        --select 'left.id = right.id as same'
    diff <(uniq -c stdout | xargs) <(echo 1 same 30000 true)
}

@test "top-n.lua ranks each key's values in each sliding window" {
    put in.csv k,ts,value a,0,9 a,1,10.50 b,2,1 a,299,007 a,300,11 a,600,-1
    succeeds process --script "$SCRIPTS/top-n.lua" "${BY_SECOND[@]}" in.csv \
        --select 'key, substr(window_end, 12, 5) as till, rank, value'
    holds_rows stdout key,till,rank,value a,00:05,{1\,10.50,2\,9,3\,007} \
        a,00:10,{1\,11,2\,10.50,3\,9} a,00:15,{1\,11,2\,-1} a,00:20,1,-1 b,00:{05,10},1,1
}

@test "alert.lua writes each crossing of the limit to a side output" {
    put in.csv k,ts,value a,0,100 a,1,101 b,2,200.0 a,3,102 a,4,5 a,5,103
    succeeds process --script "$SCRIPTS/alert.lua" "${BY_SECOND[@]}" --side alerts=alerts.csv in.csv
    cmp in.csv stdout
    holds alerts.csv number,sensor,time,value 1,a,1970-01-01T00:00:01.000Z,101 \
        2,b,1970-01-01T00:00:02.000Z,200.0 3,a,1970-01-01T00:00:05.000Z,103
}

@test "current.lua merges two sources" {
    put accounts.csv k,ts,name,plan 7,1,Ada,free 7,3,Ada,free 7,4,,paid
    put contacts.ndjson '{"k":7,"ts":2,"email":"a@example.org"}' '{"k":8,"ts":2,"phone":"007"}'
    succeeds process --script "$SCRIPTS/current.lua" "${BY_SECOND[@]}" --output-format csv \
        accounts.csv contacts.ndjson
    holds stdout id,changed,name,plan,email,phone 7,1970-01-01T00:00:01.000Z,Ada,free,, \
        7,1970-01-01T00:00:02.000Z,Ada,free,a@example.org, 8,1970-01-01T00:00:02.000Z,,,,007 \
        7,1970-01-01T00:00:04.000Z,Ada,paid,a@example.org,
}

@test "handlers see records in event-time order, with their key, its state and the shared one" {
    script 'function on_left(record, state, time)' \
        '  state.n, shared.n = (state.n or 0) + 1, (shared.n or 0) + 1' \
        '  say(record.id, state.n, shared.n, time // S, time_of(record) == watermark(), key())' \
        'end' 'on_right = on_left'
    timed l.csv l2,a,3,x l1,a,1,x l3,b,3,x
    timed r.csv r1,a,3,x
    succeeds "${PROCESS[@]}" -k k,v l.csv r.csv
    said 'l1 1 1 1 true a x' 'r1 2 2 3 true a x' 'l2 3 3 3 true a x' 'l3 1 4 3 true b x'
}

@test "with no key and no time, all records have one state" {
    script 'function on_left(_, state, time) state.n = (state.n or 0) + 1 say(state.n, time) end'
    succeeds process --script s.lua orders.csv
    said '1 nil' '2 nil' '3 nil'
}

@test "a record with no key is unmatched, unless there is on_keyless" {
    timed in.csv l1,a,1,0 l2,,2,0
    script 'function on_left(record) say(record.id) end'
    succeeds "${PROCESS[@]}" -d out in.csv
    holds out/left.unmatched.csv id,k,ts,v l2,,2,0
    counts_are out/stats.json left 'read=2 matched=1 unmatched=1'
    send s.lua 'function on_keyless(record, side) say(record.id, side, key()) end'
    succeeds "${PROCESS[@]}" in.csv
    said l1 'l2 left nil'
}

@test "fields are text, found as expressions find them" {
    put in.ndjson '{"k":"a","ts":1,"N":1.10,"deep":{"list":[false]},"none":null}'
    script 'function on_left(r)' \
        '  say(r.n, type(r.n), r["deep.list.0"], r.none, r.absent, r.twice, table.unpack(fields(r)))' \
        'end'
    succeeds "${PROCESS[@]}" --set 'twice=N * 2' --output-format csv in.ndjson
    said '1.10 string false nil nil 2.20 k ts N deep none'
}

@test "a Kafka message has its own fields, and may be a tombstone" {
    script 'function on_left(r) say(key(), r["kafka.partition"], r.tier, is_tombstone(r)) end'
    succeeds process --script s.lua --format kafka --output-format csv \
        "$ROOT/testdata/examples/tiers.kcat"
    said 'amara 0 gold false' 'bo 1 silver false' 'amara 0 nil true'
}

@test "a table's values keep their types and all their digits" {
    timed in.csv l1,a,1,0
    put s.lua 'columns = {"v"} function on_left()' \
        '  for _, v in ipairs {"007", math.maxinteger, 2^53, 123456789012.345, 0.1, false,' \
        '    {1, {b = 2, a = "\n"}}} do emit {v = v} end' '  emit {}' 'end'
    succeeds "${PROCESS[@]}" --output-format ndjson in.csv
    holds stdout '{"v":"007"}' '{"v":9223372036854775807}' '{"v":9007199254740992}' \
        '{"v":123456789012.345}' '{"v":0.1}' '{"v":false}' '{"v":[1,{"a":"\n","b":2}]}' '{"v":null}'
}

@test "--ttl drops the state of an idle key, but not its timers" {
    script 'function on_left(record, state, time)' \
        '  state.n = (state.n or 0) + 1 say(record.id, state.n) set_timer(100 * S)' 'end' \
        'function on_timer(time, state) say(key(), state.n) end'
    timed in.csv l1,a,0,0 l2,a,10,0 l3,a,20,0 l4,a,31,0 l5,b,95,0
    succeeds "${PROCESS[@]}" --ttl 10s in.csv
    said 'l1 1' 'l2 2' 'l3 3' 'l4 1' 'l5 1' 'a nil' 'b 1'
}

@test "a timer fires once, after the records of its time, and at the latest at the end" {
    script 'function on_left(record) say(record.id) set_timer(record.v * S) end' \
        'function on_timer(time, _, is_wall) say(key(), time // S, watermark() // S, is_wall) end'
    timed in.csv l1,b,1,5 l2,a,2,5 l3,b,3,5 l4,c,5,99 l5,d,6,2 l6,e,6,7
    succeeds "${PROCESS[@]}" in.csv
    said l1 l2 l3 l4 'b 5 5 false' 'a 5 5 false' l5 'd 2 6 false' l6 'e 7 7 false' 'c 99 99 false'
}

@test "a timer can be cancelled, and set again" {
    script 'function on_left(record, state, time)' \
        '  if state.due then say(cancel_timer(state.due), cancel_timer(state.due)) end' \
        '  state.due = record.v * S set_timer(state.due)' 'end' \
        'function on_timer(time, state) say(key(), time // S) state.due = nil end'
    timed in.csv l1,a,1,10 l2,b,2,10 l3,a,3,20 l4,b,4,10 l5,b,30,40
    succeeds "${PROCESS[@]}" in.csv
    said 'true false' 'true false' 'b 10' 'a 20' 'b 40'
}

@test "timers that set one another without end stop the run" {
    first='function on_left(_, _, time) set_timer(time) end'
    breaks 'no time passing' "$first" 'function on_timer(time) set_timer(time) end'
    breaks 'since the input ended' "$first" \
        'function on_timer(time) set_timer(time + duration("1h")) end'
}

@test "timers that keep step with the input may go on for ever" {
    script 'function on_left() set_timer(1) end' \
        'function on_timer(time) if time < 150000 then set_timer(time + 1) else say(time) end end'
    timed in.csv l1,a,0,0 l2,,1,0
    succeeds "${PROCESS[@]}" in.csv
    said 150000
}

@test "an event-time timer fires on a live stream when the watermark passes it" {
    script 'function on_left(_, _, time) set_timer(time + 10 * S) end' \
        'function on_timer(time) say(key(), time // S) end'
    start_piped "${PROCESS[@]}" --max-delay 0 left
    send left id,k,ts l1,a,0 l2,b,11
    appears 'a 10'
    stop
    said 'a 10'
}

@test "a wall-clock timer fires on a silent stream, unless it is cancelled" {
    script 'function on_left()' '  local now = wall_clock()' \
        '  set_wall_timer(now + 1) set_wall_timer(now + S // 20) set_wall_timer(now + 3600 * S)' \
        '  say(cancel_wall_timer(now + 1))' 'end' \
        'function on_timer(time, _, is_wall) say(is_wall, time <= wall_clock()) end'
    start_piped process --script s.lua -k k -t now left
    send left id,k l1,a
    appears 'true true'
    said true 'true true'
    hang_up
    ends 0
    said true 'true true' 'true false'
}

@test "side outputs take records or tables, in the format of their names" {
    put s.lua 'local both, notes = side("both"), side("notes", {"id"})' \
        'function on_left(record, state) state.order = record notes {id = record.id} end' \
        'function on_right(record, state) both(state.order, record) end'
    command=(process --script s.lua -k k -t ts --right-where "id < 'p3'" orders.csv payments.csv)
    succeeds "${command[@]}" --side both=both.csv --side notes=notes.ndjson
    holds stdout id,k,ts,right.id,right.k,right.ts
    holds both.csv id,k,ts,right.id,right.k,right.ts \
        "o1,a,${DAY}T10:00:00Z,p1,a,${DAY}T10:01:00Z" ",,,p2,d,${DAY}T10:03:00Z"
    holds notes.ndjson '{"id":"o'{1,2,3}'"}'
    succeeds "${command[@]}" -d out
    cmp both.csv out/both.csv
    holds out/notes.csv id o1 o2 o3
}

@test "each side output needs a file of its own, and no output is the script" {
    put s.lua 'local extra = side("extra") function on_left(record) extra(record) end'
    while IFS='|' read -r cause options; do
        read -ra words <<<"$options"
        fails process --script s.lua "${words[@]}" orders.csv
        says "$cause"
    done <<'END'
--side extra=FILE|
NAME=FILE|--side extra
given twice|--side extra=a --side extra=b
no output named 'other'|--side extra=a --side other=b
same file|--side extra=a -o a
also the input s.lua|--side extra=s.lua
also the input s.lua|--side extra=a -o s.lua
END
}

@test "after then, a record is a row of the stage before" {
    script 'function on_left(row) say(row.id, row["right.id"], time_of(row) // S % 3600) end'
    succeeds "${JOIN[@]}" --join left orders.csv payments.csv 'then' process --script s.lua -k k
    said 'o1 p1 0' 'o1 p3 0' 'o2 nil 60' 'o3 nil 120'
    send s.lua 'function on_right(record) say(record.id) end'
    succeeds "${JOIN[@]}" orders.csv payments.csv 'then' process --script s.lua -k k -t ts orders.csv
    said o1 'o1 p1 0' 'o1 p3 0' o2 o3
}

@test "before then, a row has the time at which it is written" {
    timed l.csv l1,a,0,0
    timed r.csv r1,a,0,0 r2,a,50,0
    for row in 'state.record' '{id = state.record.id, k = key()}'; do
        put s.lua 'function on_left(record, state) state.record = record set_timer(50000000000) end' \
            "function on_timer(_, state) emit($row) end"
        [[ $row == state* ]] || send s.lua 'columns = {"id", "k"}'
        succeeds "${PROCESS[@]}" --max-delay 0 l.csv 'then' interval "${STREAMED[@]}" --within 1s \
            r.csv --select 'id, right2.id as partner'
        holds stdout id,partner l1,r2
    done
}

@test "a series of runs gives the rows of one, wherever the input is cut" {
    scattered 1 600 | awk -F, -v OFS=, 'NR == 1 { print "id,k,ts,value" }
        NR > 1 && $3 != "soon" { $3 *= 60; $4 *= 50; print }' | sort -s -t, -k3,3n >all.csv
    head -n 1 all.csv >none.csv
    for name in left-join top-n alert current; do
        rm -rf open whole run*
        inputs=1
        [[ $name == top-n || $name == alert ]] || inputs=2
        command=(process --script "$SCRIPTS/$name.lua" "${BY_SECOND[@]}" --max-delay 0 --ttl 20m
            --set plan=value)
        # runs FILE OPTION...
        runs() {
            local files=("$1" "$1")

            succeeds "${command[@]}" "${@:2}" "${files[@]:0:inputs}"
        }
        runs all.csv -d whole
        for cut in 2,101 102,102 "103,\$"; do
            sed -n "1p; ${cut}p" all.csv >part.csv
            runs part.csv --state open -d "run${cut%,*}"
        done
        runs none.csv --state open --drain -d run999
        (($(wc -l <whole/matched.csv) > 100))
        for file in whole/matched.csv whole/alert*; do
            [[ ! -e $file ]] ||
                diff -u <(tail -n +2 "$file") <(tail -qn +2 run{2,102,103,999}/"${file#*/}")
        done
    done
}

@test "--state keeps types, records, cycles and tables that are held twice" {
    script 'function on_left(record, state)' '  if state.old then' \
        '    say(state.old.id, state.old == shared.old, state.self == state, state[1.5], state[true],' \
        '      state.list == shared.list, math.type(state.list[1]), math.type(state.list[2]))' \
        '  end' \
        '  state.old, state.self, state[1.5], state[true], state.list = record, state, "x", false, {1, 1.0}' \
        '  shared.old, shared.list = record, state.list' 'end'
    timed 1.csv l1,a,1,0
    timed 2.csv l2,a,11,0
    succeeds "${PROCESS[@]}" --state open --until 1970-01-01T00:00:10Z 1.csv
    succeeds "${PROCESS[@]}" --state open --drain --stats stats.json 2.csv
    said 'l1 true true x false true integer float'
    json_is stats.json '.inputs.left | [.carried, .matched, .pending]' '[0,1,0]'
}

@test "--state keeps the rows that a script holds after then" {
    put s.lua 'function on_left(row, state) state.row = row set_timer(100000000000) end' \
        'function on_timer(_, state) emit(state.row) end'
    timed l.csv l1,a,1,0
    timed r.csv r1,a,1,0
    timed none.csv
    rest=('then' process --script s.lua -k k --state open --select 'id, right.id as partner')
    succeeds interval "${BY_SECOND[@]}" --within 1s l.csv r.csv "${rest[@]}" \
        --until 1970-01-01T00:00:10Z
    holds stdout id,partner
    succeeds interval "${BY_SECOND[@]}" --within 1s none.csv none.csv "${rest[@]}" --drain
    holds stdout id,partner l1,r1
}

@test "a value that --state can't save is named, and nothing is saved" {
    for case in 'type|is a function' 'setmetatable({}, {})|has a metatable' '{[{}] = 1}|has a key'; do
        put s.lua "function on_left(_, state) state.list = {${case%|*}} end"
        fails process --script s.lua -k k -t ts --max-delay 0 --state open orders.csv
        says "'state.list.1', which ${case#*|}"
        [[ ! -e open ]]
    done
}

@test "a script has no files, processes or other code" {
    timed in.csv l1,a,1,0
    script 'function on_left() say(table.unpack(table.keys(_G))) say(string.dump) end'
    succeeds "${PROCESS[@]}" in.csv
    said "S _G _VERSION assert cancel_timer cancel_wall_timer columns duration emit error fields \
format_time getmetatable ipairs is_tombstone key math next on_left pairs pcall rawequal rawget \
rawlen rawset say select set_timer set_wall_timer setmetatable shared side string table time_of \
tonumber tostring type utf8 wall_clock watermark xpcall" nil
    breaks "s.lua:1: attempt to index a nil value (global 'io')" 'io.open("made", "w")'
    breaks "(global 'os')" 'os.execute("touch made")'
    breaks 'binary chunk' $'\033Lua'
    [[ ! -e made ]]
}

@test "an error gives the line of the script, and that of the input or the timer" {
    breaks "orders.csv:3: s.lua:2: attempt to perform arithmetic on a nil value (field 'none')" \
        'function on_left(record)' '  if record.k == "b" then return record.none + 1 end' 'end'
    breaks "the timer of ${DAY}T10:00:00.000Z for the key 'a': s.lua:2: boom" \
        'function on_left(_, _, time) set_timer(time) end' 'function on_timer() error("boom") end'
    breaks "s.lua:2: unexpected symbol" '' 'x = = 1'
    breaks 'must define the function on_left' ''
    fails process --script none.lua orders.csv
    says none.lua
    fails process orders.csv
    says --script
}

@test "each misuse of the interface is an error at its line" {
    while IFS='|' read -r cause statement; do
        breaks "orders.csv:2: s.lua:3: $cause" 'local t = {} columns = {"a"}' \
            'function on_left(record, _, time)' "  $statement" 'end'
    done <<'END'
the field 'b' is not among|emit {b = 1}
an output that has columns takes one table|emit(record)
a number in a row must be finite|emit {a = 1 / 0}
a record can't be a value|emit {a = record}
a table holds itself|t.t = t emit {a = t}
a record can't be changed|record.k = 1
a timer needs the function on_timer|set_timer(time)
side() is called at the top|side("late")
'5' needs a unit|duration("5")
bad argument #2 to 'format'|string.format("%d", "x")
%p would differ|string.format("%p", t)
__gc and __mode|setmetatable(t, {__mode = "k"})
pairs takes a table|pairs(record)
an error that is no string|error(t)
stack overflow|local function f() return 1 + f() end f()
END
}

@test "a failed script leaves the old output, and can't write to the terminal" {
    put s.lua 'function on_left(record) emit(record) error("\27[2J") end'
    put out.csv old
    fails process --script s.lua -o out.csv orders.csv
    holds out.csv old
    says '[2J'
    [[ $(<stderr) != *$'\033'* ]]
}

@test "tables are walked and sorted in one order, and no address shows" {
    timed in.csv l1,a,1,0
    script 'function on_left(record)' '  local t, keys, list = {b = 1, a = 1, [2] = 1, [true] = 1}, {}, {}' \
        '  for k in pairs(t) do keys[#keys + 1] = k end' '  say(table.unpack(keys))' \
        '  say(next(t), (next(t, "a")), t, record, ("%s"):format(type))' \
        '  for i = 1, 200 do list[i] = i end' \
        '  table.sort(list, function(a, b) return a % 2 < b % 2 end)' \
        '  say(list[1], list[100], list[101], list[200])' 'end'
    succeeds "${PROCESS[@]}" in.csv
    said 'true 2 a b' 'true b table record function' '2 200 1 199'
}

@test "the bytes are the same whatever the threads, read sizes and pipes" {
    scattered 1 3000 >l.csv
    scattered 2 3000 >r.csv
    script 'function on_left(record, state, time)' \
        '  state[record.id] = math.random(1000) set_timer(time + (record.v - 1) * 7 * S)' 'end' \
        'function on_right(record, state, time) say(next(state), cancel_timer(time + S)) end' \
        'function on_timer(time, state)' \
        '  for id, n in pairs(state) do say(id, n, time, watermark()) state[id] = nil end' 'end'
    command=(process --script s.lua "${STREAMED[@]}" --ttl 9s --late /dev/null --rejects /dev/null)
    tjoin "${command[@]}" --threads 1 l.csv r.csv >expected
    (($(wc -l <expected) > 3000))
    for size in 7 100 4096; do
        TJOIN_READ_SIZE=$size tjoin "${command[@]}" --threads 4 l.csv r.csv | cmp expected
    done
    tjoin "${command[@]}" <(cat l.csv) <(cat r.csv) | cmp expected
}

@test "options of joins, and of a RIGHT that is not there, are refused" {
    refuses process '--join left' '--on true' '--within 1m'
    fails process --script "$SCRIPTS/top-n.lua" --right-key k orders.csv
    says '--right-key does not apply'
}
