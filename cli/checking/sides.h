/* Which two revisions a check compares, and by which rules. */
#ifndef CLI_CHECKING_SIDES_H
#define CLI_CHECKING_SIDES_H

#include "cli/sources.h"
#include "gate/baseline/baseline.h"
#include "measure/suite_run.h"

struct sides {
    struct sources sources; /* with a store only if a database is named */
    struct policy_file own;
    struct base base;
    const char *top;
    struct revision revisions[SIDE_COUNT]; /* the first commit has no base */
};

/* Fetches what the clone lacks of them. `named_base` is --base, or NULL. */
bool sides_find(struct context *context, const char *named_base, struct sides *out,
                struct error *err);

/* The suites in force, and as each side's own file has them. */
bool sides_read_suites(struct arena *arena, const struct sides *sides, struct suite_configs *out,
                       struct suite_configs own[SIDE_COUNT], struct error *err);

/* Where commands from flags run: the current folder, from the repository's top. */
const char *sides_current_folder(struct arena *arena);

#endif
