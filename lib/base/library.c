#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

bool library_load(const char *soname, const char *names, void *pointers, struct error *error)
{
    void *library = dlopen(soname, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);

    if (!library)
        return fail(error, "%s; install that library", dlerror());
    for (char *slot = pointers; *names; names += strlen(names) + 1, slot += sizeof(void *)) {
        void *function = dlsym(library, names);

        if (!function)
            fail(error, "%s", dlerror());
        memcpy(slot, &function, sizeof function);
    }
    dlclose(library);
    return !failed(error);
}
