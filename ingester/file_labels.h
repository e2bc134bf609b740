/* Names for benchmarks that a harness places by a file's absolute path, which checkouts differ in.
 */
#ifndef INGESTER_FILE_LABELS_H
#define INGESTER_FILE_LABELS_H

#include "base/json.h"

struct filed_benchmark {
    const char *path;
    const char *name; /* within the file; NULL for the file as a whole */
    const cJSON *result;
    const char *test; /* the test that holds it, where the harness has such */
};

struct filed_benchmarks {
    struct filed_benchmark *items;
    size_t count;
};

void filed_benchmarks_add(struct arena *arena, struct filed_benchmarks *list, const char *path,
                          const char *name, const cJSON *result);

/*
 * Makes each name "FILE > NAME". FILE has no folders, except those that tell apart benchmarks which
 * would otherwise have one name.
 */
void filed_benchmarks_label(struct arena *arena, struct filed_benchmarks *list);

#endif
