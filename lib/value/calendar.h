/* The Gregorian calendar, from the year 0 on. Days count from 1970-01-01. */
#ifndef TJOIN_VALUE_CALENDAR_H
#define TJOIN_VALUE_CALENDAR_H

#include <stdbool.h>

enum { SECONDS_PER_MINUTE = 60, SECONDS_PER_HOUR = 3600, SECONDS_PER_DAY = 86400 };
enum { DAYS_PER_WEEK = 7 };

struct date {
    int year;
    int month; /* from 1 */
    int day;   /* from 1 */
};

bool date_exists(struct date date);

/* A day past the end of its month runs on into the next. */
int days_from_date(struct date date);
struct date date_from_days(int days);

/* Sunday is 0. */
int weekday_of(int days);

#endif
