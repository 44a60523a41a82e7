#include "value/calendar.h"

enum { EPOCH_YEAR = 1970, EPOCH_WEEKDAY = 4, DAYS_IN_400_YEARS = 146097 };

static bool is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/* Month 13 gives the length of the year. */
static int days_before_month(int year, int month)
{
    static const int days[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};

    return days[month - 1] + (month > 2 && is_leap(year));
}

static int days_before_year(int year)
{
    return 365 * year + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
}

bool date_exists(struct date date)
{
    return date.month >= 1 && date.month <= 12 && date.day >= 1 &&
           date.day <= days_before_month(date.year, date.month + 1) -
                           days_before_month(date.year, date.month);
}

int days_from_date(struct date date)
{
    return days_before_year(date.year) - days_before_year(EPOCH_YEAR) +
           days_before_month(date.year, date.month) + date.day - 1;
}

/* Starts from a year, and then a month, that cannot be too early, and steps back. */
struct date date_from_days(int days)
{
    days += days_before_year(EPOCH_YEAR);

    int year = (int)(400LL * days / DAYS_IN_400_YEARS) + 1;
    while (days_before_year(year) > days)
        year--;
    days -= days_before_year(year);

    int month = days < 11 * 29 ? days / 29 + 1 : 12;
    while (month > 1 && days_before_month(year, month) > days)
        month--;
    return (struct date){year, month, days - days_before_month(year, month) + 1};
}

int weekday_of(int days)
{
    return (days % DAYS_PER_WEEK + DAYS_PER_WEEK + EPOCH_WEEKDAY) % DAYS_PER_WEEK;
}
