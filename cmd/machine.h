/* What the machine allows this process, for the defaults of options. */
#ifndef TJOIN_CMD_MACHINE_H
#define TJOIN_CMD_MACHINE_H

#include <stddef.h>

size_t available_cpus(void);

/* The machine's memory, or its cgroup's limit if that is less. */
size_t available_memory(void);

#endif
