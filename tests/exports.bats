#!/usr/bin/env bats
# Files as people, banks and spreadsheets save them, and inputs of many files.

load helpers

# same_bytes ARGUMENT...: succeeds, with an output that the size of a read does not change.
same_bytes() {
    TJOIN_READ_SIZE=1 succeeds "$@"
    mv stdout bytewise
    succeeds "$@"
    cmp stdout bytewise
}

# reads FILE OPTION...: as LEFT and as RIGHT, the file holds p1 and p2 and no more. Each option
# lacks its leading --left- or --right-.
reads() {
    local -a options=("${@:2}")
    local side

    timed plain.csv x,a,1,0 y,b,2,0
    for side in "left $1 plain.csv" "right plain.csv $1"; do
        read -ra words <<<"$side"
        same_bytes interval "${BY_SECOND[@]}" --within 0 --join full --output-format csv \
            --select "${words[0]}.id" "${options[@]/#/--${words[0]}-}" "${words[@]:1}"
        holds stdout id p1 p2
        holds stderr
    done
}

@test "any of the four separators, with the others inside values" {
    for s in ',' ';' '|' $'\t'; do
        put in "id${s}note${s}k${s}ts" "p1$s\"1,2;3|4\"${s}a${s}1" "p2$s${s}b${s}2"
        reads in
    done
}

@test "--delimiter names any other" {
    put in id:k:ts p1:a:1 p2:b:2
    reads in delimiter=:
    fails merge -t ts in
    says in:1 --delimiter
}

@test "title rows are passed over" {
    put in 'Statement, January' '"Account";"12"' ';;' '' 'id;k;ts' 'p1;a;1' 'p2;b;2'
    reads in
}

@test "a sep= line names the separator, after a BOM too" {
    put in $'\xef\xbb\xbfsep=^' 'id^k^ts' 'p1^a^1' 'p2^b^2'
    reads in
}

@test "a sep= line that names no possible separator is a title" {
    for mark in '"' '\0' '\xe9'; do
        printf 'sep=%b\nid,k,ts\np1,a,1\np2,b,2\n' "$mark" >in
        reads in
    done
}

@test "a BOM, any line end, and none at the end" {
    for end in $'\n' $'\r\n' $'\r' $'\r\r\n'; do
        printf '\xef\xbb\xbf"id",k,ts%sp1,a,1%sp2,b,2' "$end" "$end" >in
        reads in
        printf '\xef\xbb\xbf{"id":"p1","k":"a","ts":1}%s{"id":"p2","k":"b","ts":2}' "$end" >in
        reads in
    done
}

@test "padding is no part of a value" {
    put in ' id , k  ,ts ' 'p1 , "a" ,  1' $'\tp2,b\t, 2 '
    reads in
}

@test "trailing separators and empty rows are ignored, but a stray value is not" {
    put in id,k,ts,, p1,a,1,, ,,,, p2,b,2 ''
    reads in
    put in id,k,ts, p1,a,1,x
    fails merge in
    says in:2 "4 fields"
}

@test "names match in another case, unless that is ambiguous" {
    put in ID,K,Ts p1,a,1 p2,b,2
    reads in
    put in '{"ID":"p1","K":"a"," Ts":1}' '{"Id":"p2","k":"b","K":"c","TS":2}'
    reads in
    put in ΠΟΣΟΣ,ADI 1,2
    succeeds merge --select 'ποσος as a, adı as b' in
    holds stdout a,b 1,2
    put in id,TS,Ts p1,1,2
    fails merge -t ts in
    says "more than one column"
}

@test "--columns names the columns of a file with no header" {
    put in 'p1;a;1' 'p2;b;2'
    reads in columns=id,k,ts
}

@test "another encoding needs --encoding" {
    for encoding in LATIN1 UTF-16 UTF-16LE; do
        printf '%s\r\n' id,k,ts,note p1,a,1,café p2,b,2, | iconv -f UTF-8 -t "$encoding" >in
        fails merge "${BY_SECOND[@]:2}" in
        says --encoding
        reads in "encoding=$encoding"
        succeeds merge --encoding "$encoding" in
        mentions stdout café
    done
}

@test "bytes that are not of the encoding spoil their own record and no other" {
    # Half a surrogate pair, a code beyond Unicode, and a pair that iconv stops after, not before.
    for case in 'UTF-16LE:\x00\xd8' 'UTF-32BE:\x00\x11\x00\x00' 'CP949:\xa2\xe8' 'CP1252:\x81'; do
        encoding=${case%:*}
        {
            printf 'id,ts\nbad,1' | iconv -t "$encoding" && printf %b "${case#*:}"
            printf '\ngood,2\nlast,3' | iconv -t "$encoding" && printf %b "${case#*:}"
        } >in
        for size in 1 65536; do
            TJOIN_READ_SIZE=$size succeeds merge --encoding "$encoding" --rejects rejects in
            holds stdout id,ts good,2
            json_is rejects '[.line, .raw]' $'[2,"bad,1\xef\xbf\xbd"]\n[4,"last,3\xef\xbf\xbd"]'
        done
    done
}

@test "a last letter that iconv holds back for an accent is not lost" {
    printf 'id\nabc' >in
    succeeds merge --encoding CP1258 in
    holds stdout id abc
}

@test "JSON in UTF-16 needs --encoding too" {
    printf '{"id":"p%d","k":"%s","ts":%d}\r\n' 1 a 1 2 b 2 | iconv -t UTF-16LE >in
    fails merge in
    says --encoding
    reads in encoding=UTF-16LE
}

@test "--skip-lines passes over comments and totals, which count as filtered" {
    put in '# exported' id,k,ts p1,a,1 '# "odd' p2,b,2 Total,,3
    reads in 'skip-lines=^(#|Total)'
    succeeds merge --skip-lines '^(#|Total)' --stats stats.json in
    json_is stats.json '.inputs.left | [.read, .filtered]' '[5,3]'
    put in $'# d\xe9j\xe0 vu' id,k,ts p1,a,1 $'\xe9 # vu' p2,b,2
    reads in 'skip-lines=vu$'
    put in '// exported' '{"id":"p1","k":"a","ts":1}' '{"id":"p2","k":"b","ts":2}'
    reads in skip-lines=^//
    fails merge -t ts in
    says --skip-lines
}

@test "a skipped line ends at any line end" {
    for end in $'\n' $'\r\n' $'\r'; do
        printf 'id,k,ts%sp1,a,1%s# note%sp2,b,2\n' "$end" "$end" "$end" >in
        reads in 'skip-lines=^#'
    done
    printf 'id,k,ts\r\np1,a,1\r\nTotal\r\np2,b,2\r\n' >in
    reads in 'skip-lines=^Total$'
}

@test "--null makes a text null" {
    timed in p1,NA,1,0 p2,-,1,0 p3,a,1,0
    pairs p3,p3 regular -k k --null NA --null - in in
}

@test "a decimal comma needs --decimal-comma" {
    put in 'id;k;v' 'p1;a;1.234,5' 'p2;b;-12,99'
    pairs p1,p1 regular -k k --where 'v = 1234.5' --decimal-comma in in
    fails regular -k k --where 'v = 1234.5' in in
    says --decimal-comma
}

@test "a date that reads two ways needs --time-format" {
    put in id,ts p1,01/02/2027
    fails merge -t ts in
    says in:2 --time-format
}

@test "JSON may be an array, pretty-printed, or run together" {
    put lines '{"id":"p1","k":"a","ts":1,"more":[{"x":"}"}]}' '{"id":"p2","k":"b","ts":2}'
    for options in -s -sc -M -jc; do
        jq "$options" . lines >in
        reads in
    done
}

@test "a broken first line is one bad record, whatever the size of a read" {
    put in '{"id":"p0"' '{"id":"p1"}' '{"id":"p2"' '{"id":"p3"}'
    same_bytes merge --rejects rejects in
    json_is rejects .line $'1\n3'
    sed -i 1d in
    same_bytes merge --rejects rejects in
    json_is rejects .line 2
}

@test "an array that is cut short stops the run, even with --rejects" {
    put in '[{"id":1},' '{"id":2}'
    fails merge --rejects rejects in
    says "never closed"
}

@test "a path goes into arrays, dotted names and strings that hold JSON" {
    put in '{"id":"p1","a.b":[{"k":"a"}],"log":"{\"at\":{\"s\":1}}"}' \
        '{"id":"p2","a":{"b":"[{\"k\":\"b\"}]"},"log":{"at":{"s":2}}}'
    reads in key=a.b.0.k time=log.at.s
}

@test "a directory or a glob is one input, whose files may differ in form" {
    mkdir in
    put in/1.csv id,k,ts p2,b,2
    put in/2.csv 'TS;k;id' '1;a;p1'
    gzip in/2.csv
    reads in
    reads 'in/*.csv*'
}

@test "the CSV files of one input must have the same columns" {
    mkdir in
    put in/1.csv id,k,ts p1,a,1
    put in/2.csv id,k,ts,extra p2,b,2,x
    fails regular -k k --select left.id in orders.csv
    says in/2.csv "'extra'" in/1.csv
}

@test "5,000 files are read under a limit of 1,024 open ones" {
    mkdir in
    awk 'BEGIN { for (i = 1; i <= 5000; i++) {
        file = "in/" i; printf "ts\n%d\n%d\n", i, i + 5000 >file; close(file) } }'
    ulimit -n 1024
    for delay in "" --max-delay=0; do
        succeeds merge -t ts --time-format s ${delay:+"$delay"} in
        { echo ts && seq 10000; } | cmp - stdout
    done
}

@test "--partition keeps a watermark for each value, and a pipe needs --partitions" {
    timed in a1,a,10,0 a2,a,20,0 b1,b,1,0 a3,a,15,0
    merge=(merge -t ts --time-format s --max-delay 1s --partition k --late late)
    same_bytes "${merge[@]}" in
    holds stdout id,k,ts,v b1,b,1,0 a1,a,10,0 a2,a,20,0
    holds late id,k,ts,v a3,a,15,0
    succeeds "${merge[@]}" --partitions 2 - < <(cat in)
    cmp stdout bytewise
    fails "${merge[@]}" - < <(cat in)
    says --partitions
    fails "${merge[@]}" --partitions 1 - < <(cat in)
    says "raise --partitions"
}

@test "merge writes its inputs in time order, or with no time in file order" {
    put a id,ts a1,3 a2,1
    put b 'ts;id' '2;b,1' '3;b2'
    same_bytes merge -t ts --time-format s a b
    holds stdout id,ts a2,1 '"b,1",2' a1,3 b2,3
    same_bytes merge a b
    holds stdout id,ts a1,3 a2,1 '"b,1",2' b2,3
}
