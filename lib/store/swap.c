#include "store/swap.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"
#include "io/fd.h"

enum {
    REGION_SIZE = 64 * 1024 * 1024,
    /* What the kernel maps for one fault, and a multiple of any page size. */
    GRAIN = 64 * 1024,
};

/* One mapping of the file, filled from its start. */
struct region {
    char *start;
    off_t offset;
    size_t size;
    size_t filled;
    size_t in_use;
};

struct swap {
    const char *directory;
    struct error *error;
    int fd;
    off_t end;
    struct region *regions; /* the last is being filled */
    size_t count;
    size_t capacity;
    long faults_allowed;
    long faults_at_trim;
};

struct swap *swap_new(const char *directory, size_t resident, struct error *error)
{
    struct swap *swap = xmalloc(sizeof *swap);

    *swap = (struct swap){.directory = directory,
                          .error = error,
                          .fd = -1,
                          .faults_allowed = (long)(resident / GRAIN)};
    return swap;
}

void swap_free(struct swap *swap)
{
    for (size_t i = 0; i < swap->count; i++)
        munmap(swap->regions[i].start, swap->regions[i].size);
    if (swap->fd >= 0)
        close(swap->fd);
    free(swap->regions);
    free(swap);
}

static struct region *region_with_room(struct swap *swap, size_t size)
{
    size_t last = swap->count - 1;

    if (swap->count && swap->regions[last].filled + size <= swap->regions[last].size)
        return &swap->regions[last];
    size = MAX(size, REGION_SIZE);

    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, swap->fd, swap->end);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, size, MADV_RANDOM);
    RESERVE(swap->regions, swap->capacity, swap->count + 1);
    swap->regions[swap->count] = (struct region){start, swap->end, size, 0, 0};
    swap->end += (off_t)size;
    return &swap->regions[swap->count++];
}

/* The space is claimed here, where a full disk is an error and not a SIGBUS. */
static bool fill(const struct swap *swap, off_t offset, const void *bytes, size_t size)
{
    /* A larger write makes a larger folio, all of which one fault would map. */
    for (size_t at = 0; bytes && at < size; at += GRAIN)
        if (lseek(swap->fd, offset + (off_t)at, SEEK_SET) < 0 ||
            !write_all(swap->fd, (struct text){(const char *)bytes + at, MIN(size - at, GRAIN)}))
            return false;
    if (bytes)
        return true;
    errno = posix_fallocate(swap->fd, offset, (off_t)size);
    return errno == 0;
}

void *swap_take(struct swap *swap, const void *bytes, size_t size)
{
    size_t room = round_up(size, GRAIN);

    if (swap->fd < 0)
        swap->fd = open_nameless(swap->directory, 0600);

    struct region *region = swap->fd < 0 ? NULL : region_with_room(swap, room);
    if (!region || !fill(swap, region->offset + (off_t)region->filled, bytes, size)) {
        fail_temporary(swap->error, swap->directory);
        return NULL;
    }
    region->filled += room;
    region->in_use += room;
    return region->start + region->filled - room;
}

void swap_return(struct swap *swap, void *copy, size_t size)
{
    struct region *region = swap->regions;

    while ((uintptr_t)copy - (uintptr_t)region->start >= region->size)
        region++;
    region->in_use -= round_up(size, GRAIN);
    if (region->in_use)
        return;
    munmap(region->start, region->size);
    free_range(swap->fd, region->offset, region->size);
    swap->count--;
    memmove(region, region + 1, (size_t)(swap->regions + swap->count - region) * sizeof *region);
}

bool swap_is_in_use(const struct swap *swap)
{
    return swap->count > 0;
}

void swap_trim(struct swap *swap)
{
    struct rusage usage;

    if (!swap->count || getrusage(RUSAGE_THREAD, &usage) < 0 ||
        usage.ru_minflt + usage.ru_majflt - swap->faults_at_trim < swap->faults_allowed)
        return;
    swap->faults_at_trim = usage.ru_minflt + usage.ru_majflt;
    for (size_t i = 0; i < swap->count; i++)
        madvise(swap->regions[i].start, swap->regions[i].filled, MADV_DONTNEED);
}
