#include "cli/checking/checking.h"

#include "ci/git.h"
#include "cli/console.h"
#include "store/upload.h"

bool check_store(struct context *context, const struct check *check, struct error *err)
{
    struct arena *arena = context->arena;
    const struct provenance *run = check->runs[SIDE_HEAD];
    struct upload upload = { .repo = run->repo };
    struct upload_outcome outcome = { 0 };

    for (size_t i = 0; i < check->count; i++)
        for (size_t row = 0; row < check->suites[i].head.count; row++)
            rows_add(arena, &upload.rows, &check->suites[i].head.items[row]);
    if (!check->sides.sources.store || upload.rows.count == 0)
        return true;
    upload.commits = git_ancestors(arena, run->sha, RECORDED_ANCESTORS);
    if (!store_upload(context->store, arena, &upload, &outcome, err))
        return error_wrap(err, "the run was not stored");
    console_warnings(&outcome.warnings);
    console_note("stored the head's run as %s", run->run_id);
    return true;
}
