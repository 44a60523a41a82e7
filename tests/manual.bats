#!/usr/bin/env bats
# The examples in the README and the man pages give the output that they show.
#
# An example is a block whose first line starts with "$ ". Such a line is a command, which goes on
# over the indented lines after it; every other line is output.

load helpers

# The examples of a text on standard input, in which blocks are indented and end at an empty line.
examples() {
    awk '!NF { indent = 0 }
        !indent && match($0, /^ +\$ /) { indent = RLENGTH - 1 }
        indent { print substr($0, indent) }'
}

# Sets a man page's literal blocks apart as the README does, and undoes their escapes.
literal_blocks() {
    sed -e '/^\.Bd -literal/,/^\.Ed/!d' -e 's/^\..*//' -e 's/^./    &/' \
        -e "s/\\\\(aq/'/g" -e 's/\\e/\\/g' "$1"
}

# A script that shows each command of the examples and then runs it, with $? as the last one left it.
as_script() {
    awk 'function flush() {
            if (command)
                printf "show <<\\END\n$ %s\nEND\n%s\n", command, command
            command = ""
        }
        BEGIN { print "show() { local status=$?; cat; return $status; }" }
        command && /^ / { command = command "\n" $0; next }
        { flush() }
        /^\$ / { command = substr($0, 3) }
        END { flush() }'
}

# replays DIRECTORY: the examples on standard input, run there in a copy of the tree.
replays() {
    examples >shown
    mentions shown 'tjoin '
    as_script <shown >script
    mkdir build
    ln -s "$TJOIN" build/tjoin
    cp -R --no-preserve=mode "$ROOT/testdata" .
    PATH=$PWD/build:$PATH timeout 120 env -C "$1" bash "$PWD/script" >actual 2>&1
    diff -u shown actual
}

@test "the README's examples" {
    replays . <"$ROOT/README"
}

@test "the examples in tjoin(1)" {
    replays testdata/examples < <(literal_blocks "$ROOT/man/tjoin.1")
}

@test "the examples in tjoin-cookbook(7)" {
    replays testdata/examples < <(literal_blocks "$ROOT/man/tjoin-cookbook.7")
}

@test "the examples in tjoin-flink(7)" {
    replays testdata/examples < <(literal_blocks "$ROOT/man/tjoin-flink.7")
}

@test "the examples in tjoin-process(7)" {
    needs_lua
    replays testdata/examples < <(literal_blocks "$ROOT/man/tjoin-process.7")
}

@test "the examples in tjoin-lookup(7)" {
    ! tjoin lookup -k k --table t orders.csv sqlite:absent 2>&1 | grep -q 'built without' ||
        skip "built without SQLite"
    replays testdata/examples < <(literal_blocks "$ROOT/man/tjoin-lookup.7")
}

@test "the cookbook's crontab line speaks up only on a night that needs attention" {
    cp -R --no-preserve=mode "$ROOT/testdata/examples" books
    mkdir bin
    ln -s "$TJOIN" bin/tjoin
    for day in 2027-01-04 2027-01-05; do
        # As cron does, drop the five fields of the schedule and all from the first % on.
        job=$(cut -d ' ' -f 6- books/crontab | sed "s/%.*//; s/yesterday/$day/")
        PATH=$PWD/bin:$PATH sh -c "$job" >"mail.$day" 2>&1
    done
    holds mail.2027-01-04
    holds mail.2027-01-05 'Reconciliation needs attention: status 1'
}
