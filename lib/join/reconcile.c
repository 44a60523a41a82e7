/* One to one, with a timeout. Each record takes the oldest waiting record of the other side that
 * has its key, is within the bounds and passes --on; with --compare, the oldest for which that
 * holds too, if there is one. Otherwise it waits.
 *
 * Trying every waiting record is quadratic when one key has many. So once a search has been long,
 * the waiting records are also listed by the values that the conditions want equal. */
#include <stdlib.h>

#include "join/timeout.h"
#include "record/key.h"

enum { LONG_SEARCH = 32 };

struct reconcile {
    struct timeout timeout;
    struct joiner *joiner;
    bool is_indexed[2];
    struct buffer digest;
    struct buffer probe; /* a record whose key is the digest */
};

struct choice {
    struct entry *partner;
    bool is_equal; /* it passes --compare */
};

static void *open_reconcile(struct joiner *joiner)
{
    struct reconcile *self = xmalloc(sizeof *self);

    *self = (struct reconcile){.timeout = timeout_for(joiner), .joiner = joiner};
    return self;
}

static void close_reconcile(void *state)
{
    struct reconcile *self = state;

    buffer_free(&self->digest);
    buffer_free(&self->probe);
    free(self);
}

static void expire(void *state, int64_t now)
{
    struct reconcile *self = state;

    timeout_expire(&self->timeout, now, joiner_release);
}

/* The note of each of its entries is the handle of a record that waited when it was added. */
static struct store *index_of(struct reconcile *self, enum side side)
{
    return &self->joiner->stores[FIRST_INDEX + side];
}

/* NULL if the conditions want nothing equal, or a value that they want is null. */
static const struct record *make_probe(struct reconcile *self, const struct record *record)
{
    struct joiner *joiner = self->joiner;
    const struct expr *conditions[] = {joiner->on, joiner->compare};

    self->digest.size = 0;
    row_set_alone(&joiner->row, joiner->right, record);
    for (size_t i = 0; i < COUNT_OF(conditions); i++)
        if (conditions[i] && !scope_add_digest(&joiner->scope, conditions[i], record_side(record),
                                               &joiner->row, &self->digest))
            return NULL;
    if (self->digest.size == 0)
        return NULL;
    buffer_add_text(&self->digest, record_key(record));
    return key_record(&self->probe, buffer_text(&self->digest), record->hash);
}

static void add_listing(struct reconcile *self, const struct entry *entry)
{
    enum side side = record_side(&entry->record);
    struct store *index = index_of(self, side);
    const struct record *probe = make_probe(self, &entry->record);

    while (index->oldest && !store_if_present(&self->joiner->stores[side], index->oldest->note))
        store_remove(index, index->oldest);
    if (probe)
        store_add(index, probe)->note = entry->self;
}

static void build_index(struct reconcile *self, enum side side)
{
    const struct store *store = &self->joiner->stores[side];

    self->is_indexed[side] = true;
    for (const struct entry *entry = store->oldest; entry; entry = store_after(store, entry))
        add_listing(self, entry);
}

/* Returns whether the search is over. */
static bool consider(struct joiner *joiner, const struct record *record, struct entry *candidate,
                     struct choice *choice)
{
    if (!joiner_accepts(joiner, record, &candidate->record))
        return false;
    bool is_equal = joiner_compares(joiner, record, &candidate->record);
    if (is_equal || !choice->partner)
        *choice = (struct choice){candidate, is_equal};
    return is_equal;
}

static struct entry *search_index(struct reconcile *self, const struct record *record,
                                  const struct record *probe, int64_t latest)
{
    enum side other = other_side(record_side(record));
    struct store *index = index_of(self, other);
    struct choice choice = {0};

    for (struct entry *listing = store_first(index, probe), *next; listing; listing = next) {
        struct entry *candidate = store_if_present(&self->joiner->stores[other], listing->note);

        next = store_next(index, listing);
        if (!candidate)
            store_remove(index, listing);
        else if (candidate->record.time > latest)
            break;
        else if (consider(self->joiner, record, candidate, &choice))
            return candidate;
    }
    return NULL;
}

static struct choice choose(struct reconcile *self, const struct record *record)
{
    struct joiner *joiner = self->joiner;
    enum side other = other_side(record_side(record));
    const struct store *store = &joiner->stores[other];
    int64_t latest = timeout_deadline(&self->timeout, record);
    struct entry *first = timeout_first_partner(&self->timeout, record, expire);
    const struct record *probe = self->is_indexed[other] ? make_probe(self, record) : NULL;
    struct choice choice = {probe ? search_index(self, record, probe, latest) : NULL, true};
    size_t tried = 0;

    if (choice.partner || (probe && !joiner->compare))
        return choice;
    for (struct entry *entry = first; entry && entry->record.time <= latest;
         entry = store_next(store, entry), tried++)
        if (consider(joiner, record, entry, &choice) || (probe && choice.partner))
            break;
    if (tried > LONG_SEARCH && !self->is_indexed[other])
        build_index(self, other);
    return choice;
}

static void take_record(struct reconcile *self, struct record *record)
{
    struct joiner *joiner = self->joiner;
    enum side side = record_side(record), other = other_side(side);
    struct choice choice = choose(self, record);

    if (!choice.partner) {
        const struct entry *entry = timeout_hold(&self->timeout, record);

        if (entry && self->is_indexed[side])
            add_listing(self, entry);
        return;
    }
    (choice.is_equal ? joiner_pair : joiner_mismatch)(joiner, record, &choice.partner->record);
    joiner_release(joiner, choice.partner);
    if (store_compact(&joiner->stores[other]) && self->is_indexed[other]) {
        store_clear(index_of(self, other));
        build_index(self, other);
    }
}

static void take(void *state, const struct item *item, const struct item *end)
{
    struct reconcile *self = state;

    for (; item < end; item++) {
        joiner_prefetch(self->joiner, item, end);
        take_record(self, item->record);
    }
}

const struct mode reconcile_mode = {
    .open = open_reconcile, .close = close_reconcile, .take = take, .advance = expire};
