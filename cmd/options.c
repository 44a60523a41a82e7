#include "options.h"

const struct mode_entry mode_table[] = {
    {"interval", IN_INTERVAL, &interval_mode, "pair all records of a key within bounds of time",
     "# payments within 15 minutes of their order\n"
     "tjoin interval -k order_id -t ts --between 0,15m orders.csv payments.ndjson.zst"},
    {0},
};

/* clang-format off */
const struct option_entry option_table[OPTION_COUNT] = {
    [OPTION_KEY] = {"key", 'k', "F[,F]...", IN_ALL, "the fields to join on"},
    [OPTION_TIME] = {"time", 't', "F[,F]...", IN_ALL, "the fields that hold the event time"},
    [OPTION_TIME_FORMAT] = {"time-format", 0, "FMT", IN_ALL, "auto, s, ms, us or ns"},
    [OPTION_TIMEZONE] = {"timezone", 0, "ZONE", IN_ALL, "the zone of times written without one"},
    [OPTION_MAX_DELAY] = {"max-delay", 0, "DUR", IN_ALL, "stream, with records at most DUR out of order"},
    [OPTION_FORMAT] = {"format", 0, "csv|ndjson", IN_ALL, "default: by the first byte"},
    [OPTION_NAME] = {"name", 0, "NAME", IN_ALL, "the input's name; default left, right"},

    [OPTION_NO_KEY] = {"no-key", 0, NULL, IN_JOINS, "join on time alone"},
    [OPTION_JOIN] = {"join", 0, "inner|left|right|full|semi|anti", IN_JOINS, "the kind of join; default inner"},
    [OPTION_BETWEEN] = {"between", 0, "LO,HI", IN_INTERVAL, "LO <= right time - left time <= HI"},
    [OPTION_WITHIN] = {"within", 0, "DUR", IN_INTERVAL, "the same as --between -DUR,DUR"},
    [OPTION_EXCLUSIVE] = {"exclusive", 0, "lower|upper|both", IN_INTERVAL, "leave out that bound itself"},

    [OPTION_LEFT_UNMATCHED] = {"left-unmatched", 0, "FILE", IN_JOINS, "LEFT's unmatched records, as read"},
    [OPTION_RIGHT_UNMATCHED] = {"right-unmatched", 0, "FILE", IN_JOINS, "RIGHT's unmatched records, as read"},
    [OPTION_UNMATCHED] = {"unmatched", 0, "FILE", IN_JOINS, "both sides' unmatched, as padded rows"},
    [OPTION_LEFT_LATE] = {"left-late", 0, "FILE", IN_JOINS, "LEFT's late records, as read"},
    [OPTION_RIGHT_LATE] = {"right-late", 0, "FILE", IN_JOINS, "RIGHT's late records, as read"},
    [OPTION_LATE] = {"late", 0, "FILE", IN_ALL, "all late records, as padded rows"},
    [OPTION_REJECTS] = {"rejects", 0, "FILE", IN_ALL, "bad records, with the cause, as NDJSON"},

    [OPTION_OUTPUT] = {"output", 'o', "FILE", IN_ALL, "the rows; default standard output"},
    [OPTION_OUTPUT_DIR] = {"output-dir", 'd', "DIR", IN_ALL, "write every output to a file in DIR"},
    [OPTION_OUTPUT_FORMAT] = {"output-format", 0, "csv|tsv|ndjson", IN_ALL, "default: by file name, else by the inputs"},
    [OPTION_SELECT] = {"select", 0, "'F [as NAME], ...'", IN_ALL, "write just these columns"},
    [OPTION_STATS] = {"stats", 0, "FILE", IN_ALL, "the counts, as JSON"},
    [OPTION_FAIL_ON] = {"fail-on", 0, "WHAT[,WHAT]...", IN_ALL, "exit 1 on unmatched, late or rejected"},
    [OPTION_MAX_RECORD_SIZE] = {"max-record-size", 0, "SIZE", IN_ALL, "refuse a larger record; default 64M"},
    [OPTION_THREADS] = {"threads", 0, "N", IN_ALL, "default: the CPUs available"},
    [OPTION_QUIET] = {"quiet", 'q', NULL, IN_ALL, "no progress line and no summary"},
    [OPTION_VERBOSE] = {"verbose", 'v', NULL, IN_ALL, "show them even when not on a terminal"},
    [OPTION_HELP] = {"help", 'h', NULL, IN_ALL, "show this help"},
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
