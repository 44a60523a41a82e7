#include "machine.h"

#include <limits.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

size_t available_cpus(void)
{
    cpu_set_t cpus;

    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
}

/* The rest of the first line that starts with `prefix`, or "". */
static void read_setting(const char *path, const char *prefix, char value[PATH_MAX])
{
    FILE *file = fopen(path, "re");
    char line[PATH_MAX];

    *value = '\0';
    while (file && !*value && fgets(line, sizeof line, file))
        if (strncmp(line, prefix, strlen(prefix)) == 0)
            snprintf(value, PATH_MAX, "%.*s", (int)strcspn(line + strlen(prefix), "\n"),
                     line + strlen(prefix));
    if (file)
        fclose(file);
}

static size_t lower_to_limit(size_t memory, const char *group, const char *setting)
{
    char *path = xprintf("/sys/fs/cgroup%s/%s", group, setting), value[PATH_MAX];

    read_setting(path, "", value);
    free(path);

    size_t limit = strtoull(value, NULL, 10); /* 0 for "max" */
    return limit ? MIN(memory, limit) : memory;
}

size_t available_memory(void)
{
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    char group[PATH_MAX];

    read_setting("/proc/self/cgroup", "0::", group);
    if (!*group)
        return lower_to_limit(memory, "/memory", "memory.limit_in_bytes");
    for (char *end = group + (group[1] ? strlen(group) : 0); end; end = strrchr(group, '/')) {
        *end = '\0';
        memory = lower_to_limit(memory, group, "memory.max");
    }
    return memory;
}
