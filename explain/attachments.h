/* Profiles joined to the benchmarks that they were recorded from. */
#ifndef EXPLAIN_ATTACHMENTS_H
#define EXPLAIN_ATTACHMENTS_H

#include "explain/benchmarks.h"
#include "explain/profile.h"

struct attachment {
    const struct row *row; /* of its benchmark; NULL when the file's name matches none */
    struct profile profile;
};

/* A zeroed struct is empty. A benchmark has at most one profile of each kind. */
struct attachments {
    struct attachment *items;
    size_t count;
    struct strings warnings;
    const char *encoding; /* of the files to be added, as for decode_text_as */
};

/*
 * Adds the profile that "SCENARIO=FILE" or "SCENARIO@RUNTIME=FILE" names. The benchmark's name
 * serves as well as its scenario. No such benchmark, or several, is an error.
 */
bool attach_named(struct arena *arena, const struct benchmarks *benchmarks, const char *assignment,
                  struct attachments *attachments, struct error *err);

/* Adds a profile in its stored form, unless the row's benchmark has one of that kind already. */
bool attach_saved(struct arena *arena, const struct benchmarks *benchmarks, const struct row *row,
                  const char *content, struct attachments *attachments, struct error *err);

/* Adds the files with a profile's ending in and below a folder, or beside benchprof's results. */
bool find_profile_files(struct arena *arena, const char *path, struct strings *files,
                        struct error *err);

/*
 * Adds such a file, matched by benchprof's names or by a name such as SCENARIO.pprof. It yields to
 * profiles already there. A damaged one is a warning, since nobody asked for it by name.
 */
void attach_found(struct arena *arena, const struct benchmarks *benchmarks, const char *path,
                  struct attachments *attachments);

/* The benchmark that a profile's file is named after, given without its ending; else NULL. */
const struct row *benchmark_of_file(struct arena *scratch, const struct benchmarks *benchmarks,
                                    const char *stem);

/* The kind of profile that a file's name starts with, as in "mem_Scan.folded"; else "cpu". */
const char *kind_of_file(const char *file_name);

/* The benchmarks that `wanted` names, by the strictest spelling that names any. */
struct rows benchmarks_named(struct arena *arena, const struct benchmarks *benchmarks,
                             const char *wanted);

#endif
