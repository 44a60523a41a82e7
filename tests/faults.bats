#!/usr/bin/env bats
# Whatever goes wrong around a run, it ends in a clear error or the right result: never a hang, a
# crash, or a partial file under its final name.

load helpers
load live
load shim/fault

# out/ starts as a copy of old/, and a run that succeeds makes it equal to new/.
RUN=("${JOIN[@]}" -o out/rows.csv --left-unmatched out/left.csv.zst
    --right-unmatched out/right.csv.gz orders.csv payments.csv)
SPILL=(--memory 1M --temp-dir temp)

make_old_and_new() {
    mkdir old temp
    put old/rows.csv old
    put old/right.csv.gz old
    restore
    succeeds "$@"
    cp -r out new
    restore
}

restore() {
    rm -rf out && cp -r old out
}

# all_or_nothing TEXT: the run did it all, or else changed nothing and said TEXT.
all_or_nothing() {
    case $status in
    0) diff -r new out && restore ;;
    2) says "$1" && diff -r old out && ((++refusals)) ;;
    *) complain "status $status" "$(<stderr)" ;;
    esac
}

# each_failure CALL TEXT ARGUMENT...: fails each such call in turn, and counts the `refusals`.
each_failure() {
    refusals=0
    for ((n = 1; ; n += ${stride:-1})); do
        spoiled fail "$1" $n "${@:3}" || break
        all_or_nothing "$2" || complain "when $1 number $n failed" || return
    done
    restore
}

each_is_old_or_new() {
    local file

    for file in new/*; do
        file=${file#new/}
        [[ ! -e out/$file && ! -e old/$file ]] || cmp -s {out,old}/"$file" ||
            cmp {out,new}/"$file" || return
    done
}

@test "a full disk under any output leaves all of them as they were" {
    mkdir old
    put old/matched.csv old
    put old/stats.json old
    # Each case adds many records of one outcome, and so makes one file too large.
    while read -r full left right; do
        restore
        timed left.csv l,a,50,1
        timed right.csv r,a,50,1
        seq -f "$left" 100 999 | grep , >>left.csv || true
        seq -f "$right" 100 999 | grep , >>right.csv || true
        with_file_limit 4 fails reconcile "${BY_SECOND[@]}" --within 1s --max-delay 0 \
            --compare 'left.v = right.v' -d out left.csv right.csv
        says "out/$full: cannot write" "too large"
        diff -r old out
    done <<'EOF'
matched.csv l,a,%g,1 r,a,%g,1
mismatched.csv l,a,%g,1 r,a,%g,2
left.unmatched.csv l,a,%g,1 %g
right.unmatched.csv %g r,a,%g,1
left.late.csv l,a,1,%g %g
right.late.csv %g r,a,1,%g
rejects.ndjson l,a,soon,%g %g
EOF
}

@test "a failed write, sync, link, close or rename leaves every old output as it was" {
    needs_shim
    make_old_and_new "${RUN[@]}"
    for call in write fsync linkat close rename; do
        each_failure $call "tjoin: out/" "${RUN[@]}"
        ((refusals >= 3))
    done
}

@test "an output whose name is taken by a directory meanwhile undoes the others" {
    make_old_and_new "${RUN[@]}"
    start_piped "${JOIN[@]}" -o out/rows.csv --unmatched out/rest.csv --stats out/stats.json \
        left payments.csv
    cat orders.csv >left
    has_read left 3
    mkdir {old,out}/stats.json
    hang_up
    ends 2
    says "out/stats.json: cannot replace"
    diff -r old out
}

@test "a full disk stops a live run" {
    start_piped "${JOIN[@]}" --max-delay 0 -o /dev/full left payments.csv
    cat orders.csv >left
    ends 2
    says /dev/full "No space"
}

@test "a full or missing temporary folder is an error, for sorting and for state" {
    many 40000 >many.csv
    mkdir temp
    for delay in "" --max-delay=0; do
        run=(interval -k k -t ts --within 1w ${delay:+"$delay"} -o /dev/null many.csv many.csv)
        with_file_limit 64 fails "${run[@]}" "${SPILL[@]}"
        says "temp: cannot spill" --temp-dir
    done
    fails "${run[@]}" --temp-dir absent
    says --temp-dir absent "No such file"
    rmdir temp
}

@test "a write or read that fails anywhere in a spilling run is an error" {
    needs_shim
    many 20000 >many.csv
    run=(interval -k k -t ts --within 1w "${SPILL[@]}" -o out/rows.csv many.csv many.csv)
    make_old_and_new "${run[@]}"
    stride=7 each_failure write "No space" "${run[@]}"
    ((refusals > 2))
    stride=19 each_failure read "Input/output error" "${run[@]}"
    ((refusals > 2))
}

@test "a failed allocation is an error, wherever it falls" {
    needs_shim
    as_ndjson payments.csv | zstd >payments.zst
    gzip orders.csv
    run=("${JOIN[@]}" --threads 1 --where "k <> 'z'" -o out/rows.csv --unmatched out/rest.csv.zst
        orders.csv.gz payments.zst)
    make_old_and_new "${run[@]}"
    stride=3 each_failure malloc "memory" "${run[@]}"
    ((refusals > 50))
}

@test "a closed pipe ends a live run quietly" {
    mkfifo rows
    start_piped interval "${BY_SECOND[@]}" --within 1s --eager -o rows left right
    send left id,k,ts l1,a,100
    send right id,k,ts r1,a,100
    timeout 60 head -n 2 rows >first
    mentions first l1,a,100,r1
    send left l2,a,100
    ends 141
    holds stderr
}

@test "zstd and gzip that are cut or spoiled anywhere never pass for whole" {
    make_old_and_new "${RUN[@]}"
    many 3000 >many.csv
    for tool in zstd gzip; do
        "$tool" <many.csv >packed
        size=$(wc -c <packed)
        for at in 12 $((size / 3)) $((size / 2)) $((size - 5)) $((size - 1)); do
            head -c $at packed >start
            fails "${JOIN[@]}" -o out/rows.csv --rejects out/rejects orders.csv - < <(cat start)
            says "$tool data is truncated"
            { cat start && printf '\125\252' && tail -c +$((at + 3)) packed; } >spoiled
            fails "${JOIN[@]}" -o out/rows.csv --rejects out/rejects orders.csv spoiled
            says spoiled
            diff -r old out
        done
    done
}

@test "a file that shrinks while it is read is an error" {
    many 100000 >many.csv
    # The silent pipe holds the join back, so most of the file is still unread.
    start_piped "${JOIN[@]}" --max-delay 0 --threads 1 many.csv right
    send right id,k,ts r1,k1,1798884001
    has_read right 1
    truncate -s 1500000 many.csv
    hang_up
    ends 2
    says many.csv shrank
}

@test "kill -9 at any write leaves no partial or temporary file" {
    needs_shim
    many 20000 >many.csv
    run=(interval -k k -t ts --within 1w "${SPILL[@]}" -o out/rows.csv many.csv many.csv)
    make_old_and_new "${run[@]}"
    RANDOM=1
    for ((n = 1, kills = 0; ; n += 1 + RANDOM % 8, kills++)); do
        spoiled kill write $n "${run[@]}" || break
        ((status == 137))
        diff -r old out
    done
    ((kills > 3))
    rmdir temp
}

@test "kill -9 at any step of the commit leaves each file whole, and the next run tidies up" {
    needs_shim
    make_old_and_new "${RUN[@]}"
    for ((n = 1; ; n++)); do
        spoiled kill "fsync linkat rename unlink" $n "${RUN[@]}" || break
        ((status == 137))
        each_is_old_or_new
        succeeds "${RUN[@]}"
        diff -r new out
        restore
    done
    ((n > 9))
}

@test "one writer may put more than a pipe holds into two FIFOs, in either order" {
    many 70000 >many.csv
    (($(wc -c <many.csv) > 1500000))
    succeeds "${JOIN[@]}" -o expected.csv many.csv many.csv
    mkfifo left right
    mkdir temp
    for options in --threads=1 --max-delay=1s "--max-delay=1s ${SPILL[*]}"; do
        for order in "left right" "right left"; do
            { cat many.csv >"${order% *}" && cat many.csv >"${order#* }"; } 3>&- &
            # shellcheck disable=SC2086 # a list of words
            succeeds "${JOIN[@]}" $options left right
            cmp stdout expected.csv
        done
    done
}

@test "both sides may be one standard input that is larger than a pipe" {
    many 70000 >many.csv
    succeeds "${JOIN[@]}" -o expected.csv many.csv many.csv
    for options in --threads=1 --max-delay=1s --left-max-delay=1s --right-max-delay=1s; do
        succeeds "${JOIN[@]}" "$options" - - < <(cat many.csv)
        cmp stdout expected.csv
    done
}
