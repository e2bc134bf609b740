#include "cli/checking/checking.h"

#include "ci/git.h"
#include "cli/console.h"
#include "cli/retried_job.h"
#include "store/rounds.h"
#include "store/upload.h"
#include "store/verdicts.h"

static bool store_rounds(struct context *context, const struct check *check,
                         const struct checked_suite *suite, struct error *err)
{
    const struct turns_result *played = &suite->result.rounds;
    size_t count = suite->result.is_paired ? played->rounds * SIDE_COUNT : 0;
    struct stored_round *rounds = ARENA_ARRAY(context->arena, struct stored_round, count);

    for (size_t i = 0; i < count; i++) {
        const struct round *round = &played->kept[i / SIDE_COUNT];
        size_t side = i % SIDE_COUNT;

        rounds[i] = (struct stored_round){ .suite = suite->config->name,
                                           .number = i / SIDE_COUNT + 1,
                                           .side = side_name(side),
                                           .sha = check->runs[side]->sha,
                                           .host = check->host->label,
                                           .started_at = round->started_at[side],
                                           .ran_first = round->first == side,
                                           .is_narrowed = round->is_narrowed,
                                           .seed = suite->result.turns.seed,
                                           .padding = round->padding,
                                           .rows = round->rows[side] };
    }
    return store_keep_rounds(context->store, check->runs[SIDE_HEAD], rounds, count, err) ||
           error_wrap(err, "the rounds were not stored");
}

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
    if (!store_can_write(context->store, run->repo)) {
        console_warning("nothing is stored, because the database may only be read");
        return true;
    }
    upload.commits = git_ancestors(arena, run->sha, RECORDED_ANCESTORS);
    if (!number_retried_job(context, &upload.rows, err) ||
        !store_upload(context->store, arena, &upload, &outcome, err))
        return error_wrap(err, "the run was not stored");
    console_warnings(&outcome.warnings);
    console_note("stored the head's run as %s", run->run_id);
    for (size_t i = 0; i < check->count; i++)
        if (!store_rounds(context, check, &check->suites[i], err))
            return false;
    return true;
}
