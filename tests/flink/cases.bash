# shellcheck shell=bash
# The inputs and the cases of ./check. Both inputs are out of order, by less than 10 minutes, and
# have records on the bounds, with empty keys and with no partner.

cat >orders.csv <<'END'
id,k,ts,amount,note
o1,a,2027-01-02T10:00:00Z,10.50,"one, ""two"""
o2,b,2027-01-02T10:06:00.250Z,007,é
o3,a,2027-01-02T10:04:00Z,9,
o4,,2027-01-02T10:05:00Z,1,no key
o5,c,2027-01-02T10:12:00Z,100,it's
o6,k,2027-01-02T10:13:00Z,,the key's name
o7,b,2027-01-02T10:30:00Z,-2.5," Padded "
END
cat >payments.csv <<'END'
id,k,ts,amount
p1,a,2027-01-02 10:04:00Z,10.5
p2,a,2027-01-02 10:00:00Z,10
p8,a,2027-01-02 10:04:00Z,11
p3,,2027-01-02 10:05:00Z,1
p4,b,2027-01-02 10:07:00Z,7
p5,a,2027-01-02 10:15:00Z,9.0
p6,d,2027-01-02 10:16:00Z,3
p7,b,2027-01-02 10:21:00.251Z,0
END
cat >payments.ndjson <<'END'
{"id":"p1","k":"a","ts":1798884240000,"amount":10.50}
{"id":"p2","k":"","ts":1798884300000,"amount":1}
{"id":"p3","k":null,"ts":1798884300000,"amount":null}
{"id":"p4","k":"b","ts":1798884420000,"amount":12345678901234567890}
END
odd="it's; a \`file\` 100%.tsv"
printf '\357\273\277' >"$odd"
# shellcheck disable=SC2016 # the backticks are text
printf '%s\t%s\t%s\r\n' 'se`lect' "it's; --" when a é 2027-01-02T15:34:00.5+05:30 \
    b x 2027-01-02T06:37:00-03:30 >>"$odd"
mkdir days
printf '%s\n' 'a;02.01.2027;10:03' 'b;02.01.2027;10:07' | gzip >days/1.csv.gz
printf '%s\n' 'a;02.01.2027;10:15' 'c;03.01.2027;10:13' >days/2.csv
printf '%s\n' k,ts a,1798884240.5 b,1798884420 >seconds.csv

files=(orders.csv payments.csv)
timed=(-k k -t ts "${files[@]}")
streamed=(--max-delay 10m "${timed[@]}")

same interval.csv interval --between 0,15m "${streamed[@]}"
same interval-full.csv interval --between -90s,15m --exclusive upper --join full "${streamed[@]}" \
    --select 'k, note, left.id, right.id'
same interval-batch.tsv interval --between 0,inf --exclusive lower --join right "${timed[@]}"
same interval-anti.csv interval --within 200d --join anti "${streamed[@]}"
same interval-json.ndjson interval --within 5m --join full -k k -t ts --max-delay 10m \
    orders.csv payments.ndjson
same interval-no-key.csv interval --within 1m --no-key -t ts --max-delay 10m orders.csv seconds.csv
same interval-odd.csv interval --between 0,4m500ms --left-key k --right-key 'se`lect' \
    --left-time ts --right-time when orders.csv "$odd" --on "\"it's; --\" <> ';''\\'"
same interval-days.csv interval --within 15m -k k --left-time ts --right-time day,clock \
    --right-columns k,day,clock --right-time-format '%d.%m.%Y %H:%M' --timezone UTC orders.csv days

same tumble.csv window --tumble 5m --join full "${streamed[@]}"
same hop.csv window --hop 10m,4m --offset -1m --join left "${streamed[@]}"
same cumulate.csv window --cumulate 15m,5m --offset 2m --join right "${timed[@]}"
same tumble-json.ndjson window --tumble 1d --select 'left.id, right.id, window_end' "${timed[@]}"
same hop-semi.csv window --hop 10m,5m --join semi "${timed[@]}"

same temporal.csv temporal "${timed[@]}"
same temporal-left.csv temporal --join left --tolerance 5m --delete-if 'amount = 10' \
    "${streamed[@]}"
same temporal-on.csv temporal --on 'right.amount < 11' "${timed[@]}"
same temporal-anti.csv temporal --join anti "${timed[@]}"
same temporal-json.ndjson temporal --join left -k k -t ts orders.csv payments.ndjson

same regular.csv regular -k k --on 'left.amount >= right.amount' "${files[@]}"
same regular-full.ndjson regular -k k,amount --join full "${files[@]}"
same regular-select.ndjson regular -k k --join full --left-set 'loud=upper(note)' "${files[@]}" \
    --select 'k, note, left.amount, loud, right.*'
same regular-ttl.csv regular --ttl 3m --join left "${streamed[@]}"
same expressions.csv regular --set 'K=upper(k)' -k K --join left "${files[@]}" \
    --left-where "coalesce(amount, 0) * 2 between -5 and 21 or id like '_5%'" \
    --right-where "not k in ('d', 'e') and amount is not null" \
    --on 'abs(round(left.amount) - right.amount) <= 4 or length(note) > 4' \
    --select "K, left.id || '/' || right.id as ids, trim(lower(note)), substr(left.ts, 12, 5),
        replace(note, 'o', '0'), left.amount = right.amount as same, null as nothing, 1.50,
        case left.k when 'a' then 'first' when 'b' then 'second!' end as rank,
        case when -left.amount > 0 then 'refund' else note end as kind"
