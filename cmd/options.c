#include "options.h"

const struct mode_entry mode_table[] = {
    {"interval", IN_INTERVAL, &interval_mode, "LEFT RIGHT",
     "pair all records of a key within bounds of time",
     "# payments within 15 minutes of their order\n"
     "tjoin interval -k order_id -t ts --between 0,15m orders.csv payments.ndjson.zst"},
    {"reconcile", IN_RECONCILE, &reconcile_mode, "LEFT RIGHT",
     "pair records one to one, with a timeout",
     "# the ledger against the bank, with every leftover in its own file\n"
     "tjoin reconcile -k ref -t booked --within 2d \\\n"
     "    --compare 'left.amount = right.amount' -d out ledger.csv bank.csv"},
    {"window", IN_WINDOW, &window_mode, "LEFT RIGHT",
     "pair all records of a key in the same window",
     "# impressions and clicks, minute by minute\n"
     "tjoin window -k ad_id -t ts --tumble 1m impressions.csv clicks.csv"},
    {"temporal", IN_TEMPORAL, &temporal_mode, "LEFT RIGHT",
     "pair each record with the version in force at its time",
     "# each amount at the rate of its moment\n"
     "tjoin temporal -k currency -t ts --select 'order_id, amount * rate as eur' \\\n"
     "    orders.csv rates.csv"},
    {"broadcast", IN_BROADCAST, &broadcast_mode, "LEFT RIGHT",
     "check each record against a changing set of rules",
     "# readings over the threshold in force\n"
     "tjoin broadcast -k sensor -t ts --on 'left.value > right.threshold' \\\n"
     "    readings.csv thresholds.csv"},
    {"regular", IN_REGULAR, &interval_mode, "LEFT RIGHT",
     "pair all records of a key, whatever their times",
     "# every order with its customer\n"
     "tjoin regular -k customer_id --join left orders.csv customers.csv"},
    {"lookup", IN_LOOKUP, &lookup_mode, "LEFT STORE",
     "pair each record with its rows in a database",
     "# STORE is sqlite:PATH, postgresql://..., mysql://..., redis://... or\n"
     "# exec:COMMAND, as tjoin-lookup(7) describes them\n"
     "tjoin lookup -k user_id --table users orders.csv postgresql://db/shop"},
    {"process", IN_PROCESS, &process_mode, "LEFT [RIGHT]",
     "run a Lua script over the records, with state and timers",
     "# custom logic, as tjoin-process(7) describes it\n"
     "tjoin process --script alert.lua -k sensor -t ts --side alerts=alerts.csv \\\n"
     "    readings.csv"},
    {"merge", IN_MERGE, &merge_mode, "FILE...",
     "write the inputs as one stream in event-time order",
     "# a day's dumps, replayed in order\n"
     "tjoin merge -t ts 'dumps/*.ndjson.zst'"},
    {"inspect", IN_INSPECT, &inspect_mode, "FILE [FILE]",
     "report on the inputs, and suggest a command",
     "# why does nothing match, and what should --max-delay be?\n"
     "tjoin inspect -k order_id -t ts orders.csv payments.ndjson"},
    {0},
};

/* clang-format off */
const struct option_entry option_table[OPTION_COUNT] = {
    [OPTION_KEY] = {"key", 'k', "F[,F]...", IN_ALL & ~IN_MERGE, "the fields to join on"},
    [OPTION_TIME] = {"time", 't', "F[,F]...", IN_ALL, "the fields with the event time, or now"},
    [OPTION_TIME_FORMAT] = {"time-format", 0, "FMT", IN_ALL, "auto, s, ms, us, ns, or like '%d/%m/%Y %T'"},
    [OPTION_TIMEZONE] = {"timezone", 0, "ZONE", IN_ALL, "the zone of times written without one"},
    [OPTION_MAX_DELAY] = {"max-delay", 0, "DUR", IN_ALL, "stream, with records at most DUR out of order"},
    [OPTION_MAX_JUMP] = {"max-jump", 0, "DUR", IN_ALL, "reject a lone record more than DUR ahead"},
    [OPTION_PARTITION] = {"partition", 0, "F[,F]...", IN_ALL, "a watermark for each value of these fields"},
    [OPTION_PARTITIONS] = {"partitions", 0, "N", IN_ALL, "how many there are in a pipe"},
    [OPTION_FOLLOW] = {"follow", 0, NULL, IN_ALL, "keep reading a growing or rotated file"},
    [OPTION_IDLE_TIMEOUT] = {"idle-timeout", 0, "DUR", IN_ALL, "stop waiting for what is silent this long"},
    [OPTION_FORMAT] = {"format", 0, "csv|ndjson|kafka", IN_ALL, "default: csv or ndjson, by the first byte"},
    [OPTION_DEBEZIUM] = {"debezium", 0, NULL, IN_ALL, "the records are Debezium change events"},
    [OPTION_SKIP_LINES] = {"skip-lines", 0, "REGEX", IN_ALL, "pass over these lines"},
    [OPTION_DELIMITER] = {"delimiter", 0, "C", IN_ALL, "the CSV separator; default: found"},
    [OPTION_COLUMNS] = {"columns", 0, "A,B,...", IN_ALL, "names for CSV that has no header"},
    [OPTION_ENCODING] = {"encoding", 0, "NAME", IN_ALL, "as iconv names it; default UTF-8"},
    [OPTION_NULL] = {"null", 0, "TEXT", IN_ALL, "a value that means null; repeatable"},
    [OPTION_DECIMAL_COMMA] = {"decimal-comma", 0, NULL, IN_ALL, "numbers are written 1.234,5"},
    [OPTION_SET] = {"set", 0, "NAME=EXPR", IN_ALL, "a computed field; repeatable"},
    [OPTION_WHERE] = {"where", 0, "EXPR", IN_ALL, "keep only these records"},
    [OPTION_UNIQUE] = {"unique", 0, "F[,F]...", IN_ALL, "drop repeats of these fields and the time"},
    [OPTION_NAME] = {"name", 0, "NAME", IN_ALL, "the input's name; default left, right, right2..."},

    [OPTION_NO_KEY] = {"no-key", 0, NULL, IN_JOINS | IN_PROCESS, "join on time alone"},
    [OPTION_JOIN] = {"join", 0, "inner|left|right|full|semi|anti", IN_JOINS | IN_LOOKUP, "the kind of join; default inner"},
    [OPTION_ON] = {"on", 0, "EXPR", IN_JOINS | IN_LOOKUP, "a further condition on a pair"},
    [OPTION_BETWEEN] = {"between", 0, "LO,HI", IN_INTERVAL | IN_RECONCILE | IN_INSPECT, "LO <= right time - left time <= HI"},
    [OPTION_WITHIN] = {"within", 0, "DUR", IN_INTERVAL | IN_RECONCILE | IN_INSPECT, "the same as --between -DUR,DUR"},
    [OPTION_EXCLUSIVE] = {"exclusive", 0, "lower|upper|both", IN_INTERVAL | IN_RECONCILE, "leave out that bound itself"},
    [OPTION_EAGER] = {"eager", 0, NULL, IN_INTERVAL | IN_REGULAR, "write a pair as soon as both are read"},
    [OPTION_COMPARE] = {"compare", 0, "EXPR", IN_RECONCILE, "a pair that fails this is mismatched"},
    [OPTION_PREFER] = {"prefer", 0, "oldest|nearest", IN_RECONCILE, "which partner to take; default oldest"},
    [OPTION_MANY] = {"many", 0, "left|right", IN_RECONCILE, "many of that side go to one of the other"},
    [OPTION_TUMBLE] = {"tumble", 0, "SIZE", IN_WINDOW, "windows one after another"},
    [OPTION_HOP] = {"hop", 0, "SIZE,SLIDE", IN_WINDOW, "a window starts every SLIDE"},
    [OPTION_CUMULATE] = {"cumulate", 0, "SIZE,STEP", IN_WINDOW, "a window grows by STEP up to SIZE"},
    [OPTION_SESSION] = {"session", 0, "GAP", IN_WINDOW, "a key's records until it is quiet for GAP"},
    [OPTION_OFFSET] = {"offset", 0, "DUR", IN_WINDOW, "shift the windows from the epoch"},
    [OPTION_COGROUP] = {"cogroup", 0, NULL, IN_WINDOW, "one row for each key and window"},
    [OPTION_DIRECTION] = {"direction", 0, "backward|forward|nearest", IN_TEMPORAL, "where to look for the version; default backward"},
    [OPTION_TOLERANCE] = {"tolerance", 0, "DUR", IN_TEMPORAL, "the farthest that the version may be"},
    [OPTION_STRICT] = {"strict", 0, NULL, IN_TEMPORAL, "pass over versions of the same time"},
    [OPTION_DELETE_IF] = {"delete-if", 0, "EXPR", IN_TEMPORAL | IN_BROADCAST, "such a RIGHT record deletes"},
    [OPTION_RULE_ID] = {"rule-id", 0, "F[,F]...", IN_BROADCAST, "a rule replaces the one with this id"},
    [OPTION_RULE_CONDITION] = {"rule-condition", 0, "F", IN_BROADCAST, "the field that holds a rule's own expression"},
    [OPTION_TABLE] = {"table", 0, "NAME", IN_LOOKUP, "the SQL table to look in"},
    [OPTION_QUERY] = {"query", 0, "SQL", IN_LOOKUP, "or a query, with a ? for each field of the key"},
    [OPTION_KEY_PREFIX] = {"key-prefix", 0, "TEXT", IN_LOOKUP, "what comes before each key in Redis"},
    [OPTION_CACHE_ROWS] = {"cache-rows", 0, "N", IN_LOOKUP, "the size of the cache; default 100000"},
    [OPTION_CACHE_TTL] = {"cache-ttl", 0, "DUR", IN_LOOKUP, "ask again DUR after an answer; default 1m"},
    [OPTION_CACHE_IDLE] = {"cache-idle", 0, "DUR", IN_LOOKUP, "ask again if an answer lay unused for DUR"},
    [OPTION_NO_CACHE_MISSING] = {"no-cache-missing", 0, NULL, IN_LOOKUP, "ask again for a key that had no rows"},
    [OPTION_LOOKUP_BATCH] = {"lookup-batch", 0, "N", IN_LOOKUP, "the most keys in flight; default 1000"},
    [OPTION_LOOKUP_TIMEOUT] = {"lookup-timeout", 0, "DUR", IN_LOOKUP, "the longest wait for the store; default 30s"},
    [OPTION_LOOKUP_RETRIES] = {"lookup-retries", 0, "N", IN_LOOKUP, "reconnect and try again N times; default 3"},
    [OPTION_SCRIPT] = {"script", 0, "FILE", IN_PROCESS, "the Lua script"},
    [OPTION_TTL] = {"ttl", 0, "DUR", IN_REGULAR | IN_PROCESS, "forget a record, or an idle key's state, after DUR"},
    [OPTION_TRACE] = {"trace", 0, "KEY", IN_INSPECT, "show why this key's records match or not"},

    [OPTION_LEFT_UNMATCHED] = {"left-unmatched", 0, "FILE", IN_JOINS | IN_LOOKUP | IN_PROCESS, "LEFT's unmatched records, as read"},
    [OPTION_RIGHT_UNMATCHED] = {"right-unmatched", 0, "FILE", IN_JOINS | IN_PROCESS, "RIGHT's unmatched records, as read"},
    [OPTION_UNMATCHED] = {"unmatched", 0, "FILE", IN_JOINS | IN_LOOKUP | IN_PROCESS, "both sides' unmatched, as padded rows"},
    [OPTION_LEFT_LATE] = {"left-late", 0, "FILE", IN_WRITERS, "LEFT's late records, as read"},
    [OPTION_RIGHT_LATE] = {"right-late", 0, "FILE", IN_JOINS | IN_PROCESS, "RIGHT's late records, as read"},
    [OPTION_LATE] = {"late", 0, "FILE", IN_WRITERS, "all late records, as padded rows"},
    [OPTION_MISMATCHED] = {"mismatched", 0, "FILE", IN_RECONCILE, "pairs that fail --compare"},
    [OPTION_REJECTS] = {"rejects", 0, "FILE", IN_ALL, "bad records, with the cause, as NDJSON"},
    [OPTION_SIDE] = {"side", 0, "NAME=FILE", IN_PROCESS, "a named output of the script; repeatable"},

    [OPTION_OUTPUT] = {"output", 'o', "FILE", IN_ALL, "the rows; default standard output"},
    [OPTION_OUTPUT_DIR] = {"output-dir", 'd', "DIR", IN_WRITERS, "write every output to a file in DIR"},
    [OPTION_OUTPUT_FORMAT] = {"output-format", 0, "csv|tsv|ndjson|excel", IN_ALL, "default: by file name, else by the inputs"},
    [OPTION_SELECT] = {"select", 0, "'EXPR [as NAME], ...'", IN_WRITERS, "write just these columns"},
    [OPTION_STATS] = {"stats", 0, "FILE", IN_WRITERS, "the counts, as JSON"},
    [OPTION_METRICS] = {"metrics", 0, "FILE", IN_WRITERS, "the counts for Prometheus, kept up to date"},
    [OPTION_FAIL_ON] = {"fail-on", 0, "WHAT[,WHAT]...", IN_WRITERS, "exit 1 on unmatched, mismatched, late, rejected"},
    [OPTION_STATE] = {"state", 0, "FILE", IN_WRITERS, "carry open items from run to run"},
    [OPTION_UNTIL] = {"until", 0, "TIME", IN_WRITERS, "the inputs are complete before TIME"},
    [OPTION_DRAIN] = {"drain", 0, NULL, IN_WRITERS, "end the series: decide all that is open"},
    [OPTION_MEMORY] = {"memory", 0, "SIZE", IN_ALL, "spill beyond this; default a quarter of all"},
    [OPTION_TEMP_DIR] = {"temp-dir", 0, "DIR", IN_ALL, "where to spill; default TMPDIR"},
    [OPTION_MAX_RECORD_SIZE] = {"max-record-size", 0, "SIZE", IN_ALL, "refuse a larger record; default 64M"},
    [OPTION_THREADS] = {"threads", 0, "N", IN_ALL, "default: the CPUs available"},
    [OPTION_SHARD] = {"shard", 0, "I/N", IN_WRITERS & ~IN_MERGE, "keep only the keys of shard I of N"},
    [OPTION_PRINT_FLINK_SQL] = {"print-flink-sql", 0, NULL, IN_INTERVAL | IN_WINDOW | IN_TEMPORAL | IN_REGULAR, "print the join as a script for Apache Flink"},
    [OPTION_QUIET] = {"quiet", 'q', NULL, IN_ALL, "no progress line and no summary"},
    [OPTION_VERBOSE] = {"verbose", 'v', NULL, IN_ALL, "show them even when not on a terminal"},
    [OPTION_HELP] = {"help", 'h', NULL, IN_ALL, "show this help"},
    [OPTION_LIST_OPTIONS] = {"list-options", 0, NULL, IN_ALL, "list the modes, or a mode's options, for shells"},
    [OPTION_VERSION] = {"version", 0, NULL, IN_ALL, "show the version"},
};
/* clang-format on */

const struct mode_entry *find_mode(const char *name)
{
    for (const struct mode_entry *entry = mode_table; entry->name; entry++)
        if (strcmp(entry->name, name) == 0)
            return entry;
    return NULL;
}
