/* State files: a run drains whatever it is given, or says what is wrong with it. The mutator works
 * inside the compression and mends the checksum, so each input is a file that tjoin itself can be
 * tried on. It also makes the seeds, with the commands below. */
#include <getopt.h>
#include <stdio.h>
#include <unistd.h>
#include <zstd.h>

#include "../../cmd/command.h"
#include "fuzz.h"
#include "run/state_format.h"
#include "stream/pages.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

#define TIMED " -k k -t ts --time-format s --max-delay 5s "
#define SIDES TIMED "scratch.csv scratch.ndjson"

static const char *const commands[] = {
    "interval --within 10s --join full --output-format csv" SIDES,
    "interval --within 10s --unique id --right-unmatched /dev/null" SIDES
    " then reconcile --within 10s --join full" TIMED "scratch.csv",
    "reconcile --within 10s --compare left.v=right.v --mismatched /dev/null" SIDES,
    "reconcile --within 10s --prefer nearest --join full --select left.id,right.*" SIDES,
    "reconcile --within 10s --many right --left-unmatched /dev/null" SIDES,
    "window --hop 20s,10s --join full" SIDES,
    "window --session 9s --cogroup" SIDES,
    "temporal --direction nearest --join left --output-format excel" SIDES,
    "broadcast --rule-id id --rule-condition rule" SIDES,
    "merge -t ts --time-format s --max-delay 5s --output-format ndjson scratch.csv scratch.ndjson",
};

static void put_file(const char *name, struct text content)
{
    FILE *file = fopen(name, "w");

    REQUIRE(file && fwrite(content.data, 1, content.size, file) == content.size);
    REQUIRE(fclose(file) == 0);
}

static void put_inputs(int start)
{
    struct buffer left = {0}, right = {0};

    buffer_printf(&left, "id,k,ts,v\n");
    for (int i = 0; i < 3; i++) {
        buffer_printf(&left, "l%d,%c,%d,\"%d\"\n", i, "abb"[i], start + 4 * i, i);
        buffer_printf(&right, "{\"id\":%d,\"k\":\"%c\",\"ts\":%d,\"v\":1,\"rule\":\"v>0\"}\n", i,
                      "aab"[i], start + 5 * i);
    }
    put_file("scratch.csv", buffer_text(&left));
    put_file("scratch.ndjson", buffer_text(&right));
    buffer_free(&left);
    buffer_free(&right);
}

/* A drained run is not committed, as that would only wait for the disk. */
static void carry_out(const struct plan *plan, struct error *error)
{
    struct run *run = run_new(plan, error);
    enum progress progress;

    while ((progress = run_step(run)) == PROGRESSED || progress == MUST_WAIT)
        if (progress == MUST_WAIT)
            run_wait(run, -1, MILLISECOND);
    if (!plan->drains)
        REQUIRE(run_finish(run));
    REQUIRE(progress == FINISHED || failed(error));
    run_free(run);
}

static bool run_command(const char *arguments, bool drains)
{
    char *line = xprintf("tjoin %s --threads 1 -o /dev/null --state scratch.state%s", arguments,
                         drains ? " --drain" : "");
    char *argv[64] = {0};
    int argc = 0;
    struct words words;
    struct command command = {0};
    struct error error = {0};

    for (char *rest = line; rest;)
        argv[argc++] = strsep(&rest, " ");
    optind = 0;
    REQUIRE(words_sort(&words, argc, argv, &error) && command_read(&command, &words, &error));
    carry_out(&command.plan, &error);

    bool is_done = !failed(&error);
    error_clear(&error);
    command_free(&command);
    words_free(&words);
    free(line);
    return is_done;
}

static size_t make_seed(const char *command, uint8_t *data, size_t most)
{
    unlink("scratch.state");
    put_inputs(100);
    REQUIRE(run_command(command, false));
    put_inputs(109);
    REQUIRE(run_command(command, true));

    FILE *file = fopen("scratch.state", "r");
    REQUIRE(file);
    size_t size = fread(data, 1, most, file);
    fclose(file);
    return size;
}

/* Mostly keeps the size, since what follows a change would else be out of step. */
static void mutate(struct buffer *bytes, bool may_resize)
{
    size_t size = bytes->size, most = size + (may_resize ? 64 : 0);

    memset(buffer_reserve(bytes, 64), 0, 64);
    bytes->size = most ? LLVMFuzzerMutate((uint8_t *)bytes->data, size, most) : 0;
    bytes->size = may_resize ? bytes->size : size;
}

/* Moves a page from `rest` to `out`. Returns false, and moves nothing, if there is none. */
static bool move_page(struct text *rest, struct buffer *out, bool mutates, bool may_resize)
{
    struct page_head head;
    struct buffer plain = {0};

    if (rest->size < sizeof head)
        return false;
    memcpy(&head, rest->data, sizeof head);
    if (head.packed_size > rest->size - sizeof head || head.plain_size > CHUNK_SIZE ||
        !head.count != !head.packed_size)
        return false;

    struct text frame = {rest->data + sizeof head, head.packed_size};
    char *room = buffer_reserve(out, sizeof head + frame.size + ZSTD_compressBound(2 * CHUNK_SIZE));
    size_t size = ZSTD_decompress(buffer_reserve(&plain, head.plain_size), head.plain_size,
                                  frame.data, frame.size);
    memcpy(room + sizeof head, frame.data, frame.size);
    if (mutates && head.count && !ZSTD_isError(size)) {
        plain.size = size;
        mutate(&plain, may_resize);
        head.plain_size = (uint32_t)plain.size;
        head.packed_size = (uint32_t)ZSTD_compress(
            room + sizeof head, ZSTD_compressBound(plain.size), plain.data, plain.size, 1);
    }
    memcpy(room, &head, sizeof head);
    out->size += sizeof head + head.packed_size;
    *rest = text_between(text_end(frame), text_end(*rest));
    buffer_free(&plain);
    return true;
}

/* Changes some pages, or the index, or the bytes as they stand. */
static void add_mutant(struct text file, unsigned seed, struct buffer *out)
{
    struct text rest = text_after(file, sizeof(struct state_head));
    bool in_pages = seed % 4, has_pages = seed % 16, may_resize = seed % 7 == 0;

    buffer_add(out, file.data, sizeof(struct state_head));
    while (has_pages && move_page(&rest, out, in_pages && rand_r(&seed) % 2, may_resize))
        continue;

    struct buffer tail = {0};
    buffer_add_text(&tail, rest);
    if (!in_pages)
        mutate(&tail, may_resize);
    buffer_add_text(out, buffer_text(&tail));
    buffer_free(&tail);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    struct buffer mutant = {0};
    uint64_t checksum;

    if (size < sizeof(struct state_head) + sizeof checksum || seed % 101 == 0)
        return make_seed(commands[seed % COUNT_OF(commands)], data, most);
    add_mutant((struct text){(const char *)data, size - sizeof checksum}, seed, &mutant);
    checksum = XXH3_64bits(mutant.data, mutant.size);
    buffer_add(&mutant, &checksum, sizeof checksum);
    if (mutant.size <= most)
        memcpy(data, mutant.data, size = mutant.size);
    buffer_free(&mutant);
    return size;
}

/* A mode's options may change from run to run, so each command of the file's mode gets it. */
void fuzz(struct text input)
{
    put_file("scratch.state", input);
    put_inputs(109);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (memmem(input.data, input.size, commands[i], strcspn(commands[i], " ")))
            run_command(commands[i], true);
}
