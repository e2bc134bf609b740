#include "gate/baseline/branch_history.h"

#include "gate/baseline/base_commit.h"
#include "gate/continuity.h"
#include "gate/runs.h"

enum { MOST_COMMITS = 20000, USUAL_COMMITS_PER_RUN = 2 };

/* Most commits are measured, so a long history is walked only if its start has too few runs. */
static bool read_by_ancestry(const struct sources *sources, const void *filter,
                             struct run_range range, const char *tip, struct ancestry *ancestry,
                             struct rows *out, struct error *err)
{
    size_t limits[] = { USUAL_COMMITS_PER_RUN * range.limit, MOST_COMMITS };

    for (size_t i = limits[0] < MOST_COMMITS ? 0 : 1; i < COUNT_OF(limits); i++) {
        if (!ancestry_find(sources, tip, limits[i], ancestry, err))
            return false;
        *out = (struct rows){ 0 };
        range.ancestors = ancestry->shas;
        if (!ancestry->is_complete && !sources->here.sha_is_named)
            return true;
        if (!sources->store->history(sources->data, &range, filter, out, err))
            return false;
        if (ancestry->shas.count < limits[i] || runs_of(sources->arena, out).count >= range.limit)
            return true;
    }
    return true;
}

static bool read_by_time(const struct sources *sources, const void *filter, struct run_range range,
                         struct rows *out, struct error *err)
{
    /* Outside git nothing says what the default branch is called. */
    const char *guesses[] = { text_or(range.branch, "main"), "master", NULL };
    size_t guess_count = sources->here.named_branch ? 1 : COUNT_OF(guesses);

    for (size_t i = 0; i < guess_count && out->count == 0; i++) {
        range.branch = guesses[i];
        if (!sources->store->history(sources->data, &range, filter, out, err))
            return false;
    }
    if (out->count)
        sources->note("git cannot place all of these runs, so they are in order of time");
    return true;
}

bool branch_history_read(const struct sources *sources, const struct policy *policy,
                         const void *filter, size_t run_limit, struct rows *out, struct error *err)
{
    const struct invocation *here = &sources->here;
    struct run_range range = { .branch = text_or(here->named_branch, base_branch_of(here, policy)),
                               .limit = run_limit };
    const char *tip = here->sha_is_named ? here->run.sha
                      : range.branch     ? branch_tip_of(sources, range.branch)
                                         : NULL;
    struct ancestry ancestry = { 0 };

    *out = (struct rows){ 0 };
    if (tip && !read_by_ancestry(sources, filter, range, tip, &ancestry, out, err))
        return false;
    if (out->count == 0 && !here->sha_is_named && !read_by_time(sources, filter, range, out, err))
        return false;
    rows_sort_by_commit(sources->arena, out, &ancestry.shas);
    *out = *rows_carried_on(sources->arena, out, NULL);
    return true;
}
