#!/usr/bin/env bats
# Where records come from: files, pipes, compression, formats.

load helpers

@test "CSV and NDJSON join in any mix, whatever the files are called" {
    as_ndjson orders.csv >orders.txt
    as_ndjson payments.csv >payments.txt
    for left in orders.csv orders.txt; do
        for right in payments.csv payments.txt; do
            pairs "o1,p1 o1,p3" "${JOIN[@]}" "$left" "$right"
        done
    done
}

@test "either side may be standard input" {
    pairs "o1,p1 o1,p3" "${JOIN[@]}" - payments.csv <orders.csv
    as_ndjson payments.csv | pairs "o1,p1 o1,p3" "${JOIN[@]}" orders.csv -
}

@test "a file joins itself, and so does standard input" {
    self=(interval -k k -t ts --between "1ns,1h")
    pairs "p1,p3" "${self[@]}" payments.csv payments.csv
    pairs "p1,p3" "${self[@]}" - - < <(cat payments.csv)
}

@test "one writer may fill two FIFOs in either order" {
    many 20000 >many.csv
    mkfifo left right
    for delay in "" --max-delay=1s; do
        for order in "left right" "right left"; do
            { cat many.csv >"${order% *}" && cat many.csv >"${order#* }"; } 3>&- &
            succeeds "${JOIN[@]}" ${delay:+"$delay"} --stats stats.json left right
            json_is stats.json .rows 20000
        done
    done
}

@test "zstd and gzip are known by content, and may have several frames" {
    for tool in zstd gzip; do
        { head -c 30 payments.csv | "$tool" && tail -c +31 payments.csv | "$tool"; } >packed
        pairs "o1,p1 o1,p3" "${JOIN[@]}" orders.csv packed
        TJOIN_READ_SIZE=1 pairs "o1,p1 o1,p3" "${JOIN[@]}" orders.csv - < <(cat packed)
    done
}

@test "a truncated or corrupt stream is an error, even with --rejects" {
    for tool in zstd gzip; do
        many 2000 | "$tool" | head -c -2 >truncated
        { cat truncated && printf '??'; } >corrupt
        for file in truncated corrupt; do
            fails "${JOIN[@]}" --rejects rejects orders.csv "$file"
            says "$file"
        done
    done
}

@test "a zero-byte file has no records, and gets a warning" {
    touch empty.csv
    succeeds "${JOIN[@]}" --join anti --output-format csv orders.csv empty.csv
    cmp stdout orders.csv
    says empty.csv
}

@test "a header alone is an input with no records" {
    put none.csv id,k,ts
    pairs "o1, o2, o3," "${JOIN[@]}" --join left orders.csv none.csv
    holds stderr
}

@test "CSV may have a BOM, any line end, blank rows and no last line end" {
    for end in $'\n' $'\r\n' $'\r'; do
        printf '\xef\xbb\xbfid,k,ts%s%s,,%sp1,a,%s' "$end" "$end" "$end" "${DAY}T10:01:00Z" >odd.csv
        pairs "o1,p1" "${JOIN[@]}" --stats stats.json orders.csv odd.csv
        json_is stats.json .inputs.right.read 1
    done
}

@test "the separator is found from the header" {
    for separator in ';' '|' $'\t'; do
        tr , "$separator" <payments.csv >other.csv
        pairs "o1,p1 o1,p3" "${JOIN[@]}" orders.csv other.csv
    done
}

@test "quoted CSV fields hold anything, and a quote in a bare field is text" {
    put odd.csv id,k,ts "\"x,\"\"y\"\"" "z\",\"a\",${DAY}T10:01:00Z" "5\" disk, a ,${DAY}T10:02:00Z"
    succeeds "${JOIN[@]}" --output-format ndjson orders.csv odd.csv
    json_is stdout '[.right.id, .right.k]' '["x,\"y\"\nz","a"]'$'\n''["5\" disk","a"]'
}

@test "a record may be far larger than a block" {
    { echo id,k,ts && head -c 3000000 /dev/zero | tr '\0' x && echo ,a,1798884000; } >big.csv
    succeeds "${JOIN[@]}" --join semi - payments.csv < <(cat big.csv)
    cmp stdout big.csv
}

@test "blank lines and a bare null are not JSON records" {
    { as_ndjson payments.csv && printf '\nnull\n  \n'; } >payments.ndjson
    succeeds "${JOIN[@]}" --stats stats.json orders.csv payments.ndjson
    json_is stats.json .inputs.right.read 4
}

@test "--format overrides the guess" {
    put braces.csv '{x},id,k,ts' "1,p1,a,${DAY}T10:01:00Z"
    pairs "o1,p1" "${JOIN[@]}" --right-format csv orders.csv braces.csv
}
