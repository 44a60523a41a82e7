#include "io/listing.h"

#include <dirent.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "io/infile.h"

struct ancestor {
    struct stat status;
    const struct ancestor *parent;
};

static int is_shown(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void add_tree(const char *path, const struct ancestor *parent, struct names *paths,
                     struct error *error)
{
    struct ancestor self = {.parent = parent};
    struct dirent **entries;

    if (strcmp(path, "-") == 0 || stat(path, &self.status) < 0 || !S_ISDIR(self.status.st_mode)) {
        names_add(paths, text_of(path));
        return;
    }
    for (; parent; parent = parent->parent)
        if (same_file(&parent->status, &self.status))
            return; /* a link back up */

    int count = scandir(path, &entries, is_shown, NULL);
    if (count < 0) {
        fail_errno(error, "%s", path);
        return;
    }
    for (int i = 0; i < count; i++) {
        char *child =
            xprintf("%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", entries[i]->d_name);

        add_tree(child, &self, paths, error);
        free(child);
        free(entries[i]);
    }
    free(entries);
}

static void add_matches(const char *pattern, struct names *paths, struct error *error)
{
    glob_t matches;
    int status = glob(pattern, GLOB_NOSORT | GLOB_BRACE, NULL, &matches);

    if (status == GLOB_NOSPACE)
        out_of_memory();
    if (status != 0)
        fail(error, "%s: no file matches", pattern);
    for (size_t i = 0; status == 0 && i < matches.gl_pathc; i++)
        add_tree(matches.gl_pathv[i], NULL, paths, error);
    globfree(&matches);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct text *)a)->data, ((const struct text *)b)->data);
}

bool list_files(const char *operand, struct names *paths, struct error *error)
{
    size_t before = paths->count;
    struct stat status;

    if (strpbrk(operand, "*?[{") && stat(operand, &status) < 0)
        add_matches(operand, paths, error);
    else
        add_tree(operand, NULL, paths, error);
    if (paths->count == before)
        names_add(paths, text_of(operand));
    qsort(paths->at + before, paths->count - before, sizeof *paths->at, compare_paths);
    return !failed(error);
}
