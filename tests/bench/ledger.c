/* One key: ROWS debits, and after them a credit for each in the opposite order. So all the debits
 * wait at once, and the one with a credit's amount is the last that a search by age would find. */
#include "tables.h"

static void write_entry(struct writer *writer, int64_t time, int64_t cents)
{
    struct row row = {.fields = {"cash"}};

    put_number(row.fields[1], first_arrival + time);
    put_amount(row.fields[2], cents);
    write_row(writer, &row);
}

void write_debits(struct writer *writer, int64_t count, uint64_t seed)
{
    int64_t least = draw_below(&seed, 10000);

    for (int64_t i = 0; i < count; i++)
        write_entry(writer, i, least + i);
}

void write_credits(struct writer *writer, int64_t count, uint64_t seed)
{
    int64_t least = draw_below(&seed, 10000);

    for (int64_t i = 0; i < count; i++)
        write_entry(writer, count + i, least + count - 1 - i);
}
