/* The POSIX TZ string that ends a zone's file, such as CET-1CEST,M3.5.0,M10.5.0/3. */
#ifndef TJOIN_VALUE_ZONE_RULE_H
#define TJOIN_VALUE_ZONE_RULE_H

#include "value/zone.h"

/* A setting, and when in each year it starts. */
struct season {
    struct zone_setting setting;
    enum { BY_WEEKDAY, BY_DAY_OF_COMMON_YEAR, BY_DAYS_PASSED } form;
    int month, week, day;
    int32_t seconds; /* after that day's midnight, on the clocks of the other season */
};

struct zone_rule {
    struct season standard, summer;
    bool has_summer;
};

bool zone_rule_parse(struct text text, struct zone_rule *rule);

struct zone_change {
    int64_t time; /* seconds, in UTC */
    struct zone_setting setting;
};

/* The two changes of a year, in order. The rule has a summer. */
void zone_rule_changes(const struct zone_rule *rule, int year, struct zone_change changes[2]);

#endif
