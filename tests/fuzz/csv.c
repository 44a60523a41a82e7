/* CSV: every vector width gives the same index, the index gives what libcsv alone does, however
 * the file is cut, and a field that is written is read back. */
#include "listing.h"

static void check_written_back(struct scanner *scanner)
{
    char delimiter = scanner->layout->dialect.delimiter;
    struct csv_fields fields = {0};
    struct buffer row = {0};

    for (size_t i = 0; i < scanner->layout->field_count; i++) {
        struct text field = padded_copy(value_text(scanner->values[i]), '"');

        csv_add_field(&row, field, delimiter);
        buffer_add_char(&row, delimiter);
        padded_free(field);
    }
    REQUIRE(csv_is_delimiter(delimiter));
    require_same(buffer_text(&row), csv_frame(buffer_text(&row), delimiter).row);
    csv_split(&fields, buffer_text(&row), delimiter);
    REQUIRE(fields.count == scanner->layout->field_count + 1);
    for (size_t i = 0; i < scanner->layout->field_count; i++)
        require_same(value_text(scanner->values[i]), value_text(fields.at[i]));
    csv_fields_free(&fields);
    buffer_free(&row);
}

static void require_widths_agree(struct text input, char delimiter)
{
    static const char *const widths[] = {"avx2", "avx512"};
    static struct csv_index portable, wide;
    struct text text = padded_copy(input, '\n');

    csv_choose_indexer("portable")(&portable, text, delimiter);

    size_t rows = portable.row_count, marks = rows ? portable.rows[rows - 1] + 1U : 0;
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        csv_choose_indexer(widths[i])(&wide, text, delimiter);
        REQUIRE(wide.row_count == rows);
        REQUIRE(memcmp(wide.rows, portable.rows, rows * sizeof *wide.rows) == 0);
        REQUIRE(memcmp(wide.marks, portable.marks, marks * sizeof *wide.marks) == 0);
    }
    padded_free(text);
}

void fuzz(struct text input)
{
    uint8_t choice = take_choice(&input);
    const struct field fields[] = {{TEXT("a"), choice & 1 ? "--key" : NULL, false},
                                   {TEXT("ts"), choice & 2 ? "--time" : NULL, false},
                                   {TEXT("b"), NULL, false}};
    struct reading reading = {.options = {.format = FORMAT_CSV,
                                          .columns = choice & 4 ? "a,ts,b" : NULL,
                                          .delimiter = "\0,\t "[choice >> 3 & 3]},
                              .fields = fields,
                              .field_count = COUNT_OF(fields),
                              .check = check_written_back};

    require_widths_agree(input, choice & 16 ? '\t' : ',');
    require_any_cut_agrees(&reading, input);
}
