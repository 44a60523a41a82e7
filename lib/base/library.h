/* Optional libraries, loaded at first use: linking them would slow every start, and make them
 * needed by those who never use them. List the functions once, in a macro that applies its argument
 * to each:
 *
 *     #define SQLITE_FUNCTIONS(F) F(sqlite3_open_v2) F(sqlite3_close)
 *     struct sqlite_api { SQLITE_FUNCTIONS(LIBRARY_POINTER) };
 *     library_load(SONAME_SQLITE, SQLITE_FUNCTIONS(LIBRARY_NAME), &api, error);
 */
#ifndef TJOIN_BASE_LIBRARY_H
#define TJOIN_BASE_LIBRARY_H

#include "base/error.h"

#define LIBRARY_POINTER(function) __typeof__(function) *(function);
#define LIBRARY_NAME(function) #function "\0"

/* Fills `pointers`, a struct of nothing else, in the order of `names`. The library stays loaded. */
bool library_load(const char *soname, const char *names, void *pointers, struct error *error);

#endif
