#include "cli/backfilling.h"

#include <string.h>

#include "base/row_key.h"
#include "base/scratch.h"
#include "base/timestamp.h"
#include "ci/git.h"
#include "cli/console.h"
#include "gate/paired/rounds.h"
#include "measure/backfill.h"
#include "measure/past_build.h"
#include "store/read_rows.h"
#include "store/upload.h"
#include "store/verdicts.h"

enum { DEFAULT_COMMITS = 20 };

struct backfilling {
    struct context *context;
    const struct backfill_request *request;
    struct past_suites past;
    const char *head;
    struct strings branches; /* a commit is filed under the first of these that has it */
    struct row here;         /* this job's run and host */
};

static bool describe_job(struct backfilling *job, struct error *err)
{
    struct context *context = job->context;
    struct arena *arena = context->arena;
    struct provenance *run = arena_copy(arena, &context->environment->run, 1, sizeof *run);
    struct policy policy;

    run->dirty = false;
    run->run_at = timestamp_now();
    if (!provenance_is_baseline(run) || context->environment->untrusted_input) {
        error_record(err, ERROR_CONFIG, "a pull request's job may not write the history");
        return error_hint(err, "backfill from a job on the base branch");
    }
    if (!context_policy(context, &policy, err))
        return false;

    const char *branches[] = { policy.base_branch, context->environment->base_branch,
                               git_default_branch(arena), run->branch };

    for (size_t i = 0; i < COUNT_OF(branches); i++)
        if (branches[i])
            strings_note(arena, &job->branches, "%s", branches[i]);
    job->here = (struct row){ .run = run, .host = ARENA_NEW(arena, struct host) };
    environment_stamp_hosts(arena, context->shared.overrides.host, &(struct rows){ &job->here, 1 });
    return true;
}

static const char *branch_of(struct arena *arena, const struct backfilling *job, const char *sha)
{
    if (job->request->branch)
        return job->request->branch;
    for (size_t i = 0; i < job->branches.count; i++) {
        const char *name = job->branches.items[i];
        const char *tips[] = { git_resolve(arena, name), git_branch_tip(arena, name) };

        for (size_t k = 0; k < COUNT_OF(tips); k++)
            if (tips[k] && text_equal(git_merge_base(arena, sha, tips[k]), sha))
                return name;
    }
    return NULL;
}

/* The median of some runs, as `check` stores that of its rounds. */
static bool measure_suite(struct arena *arena, const struct backfilling *job,
                          const struct past_builder *builder, const struct provenance *run,
                          struct rows *out, struct error *err)
{
    struct rounds rounds = { .run = run, .host = job->here.host };
    struct past_build built;
    bool ok = past_build_create(arena, builder, run->sha, NULL, &built, err);

    if (ok && built.difference)
        console_warning("%.10s could only be built %s", run->sha, built.difference);
    if (ok && rows_need_no_warmup(&built.rows))
        rounds_add(arena, &rounds, &built.rows, NULL);
    while (ok && rounds.played < (size_t)job->request->runs) {
        ok = past_build_run(arena, builder, NULL, &built, err);
        if (ok)
            rounds_add(arena, &rounds, &built.rows, NULL);
    }
    if (!ok) {
        console_output(&built.build.last_lines);
        return false;
    }
    *out = rounds_rows(arena, &rounds, &rounds);
    for (size_t i = 0; i < out->count; i++)
        backfill_mark(arena, &out->items[i], builder->suite->name);
    return true;
}

static bool measure_commit(struct arena *arena, const struct backfilling *job,
                           const struct provenance *run, struct rows *measured,
                           struct strings *reasons, struct error *err)
{
    struct map taken = { 0 };
    struct workshop workshop = job->past.workshop;
    struct past_builder builder = { &workshop, NULL, job->past.config_path, job->head, NULL };
    struct rows stored = { 0 };

    workshop.taken = &taken;
    if (!job->request->again &&
        !store_read_commit(job->context->store, arena, run->repo, run->sha, &stored, err))
        return false;
    for (size_t i = 0; i < job->past.suites.count; i++) {
        const char *name = job->past.suites.items[i].name;
        struct rows rows = backfill_rows_held(arena, &stored, name, &job->here);
        bool is_held = rows.count > 0;

        builder.suite = &job->past.suites.items[i];
        if (!is_held && !builder.folder && !scratch_create(arena, &builder.folder, err))
            return false;
        if (!is_held && !measure_suite(arena, job, &builder, run, &rows, err)) {
            if (err->kind != ERROR_INPUT)
                return false;
            if (job->past.suites.count > 1)
                error_prefix(err, "suite \"%s\"", name);
            console_warning("%.10s: %s", run->sha, err->message);
            strings_note(job->context->arena, reasons, "%s", err->message);
            error_clear(err);
        }
        for (size_t k = 0; k < rows.count && !is_held; k++)
            rows_add(arena, measured, &rows.items[k]);
        rows_index_benchmarks(arena, &rows, &taken);
    }
    return true;
}

static bool backfill_commit(struct arena *arena, const struct backfilling *job, const char *sha,
                            struct backfill *done, struct error *err)
{
    struct arena *lasting = job->context->arena;
    struct commits found = git_ancestors(lasting, sha, 1);

    if (found.count == 0)
        return error_set(err, ERROR_SERVICE, "git could not read commit %s", sha);

    struct backfilled_commit result = { .commit = found.items[0] };
    struct provenance run = backfill_run(arena, job->here.run, done->count + 1, &result.commit,
                                         branch_of(arena, job, sha));
    struct upload upload = { .repo = run.repo };
    struct upload_outcome outcome = { 0 };

    if (!measure_commit(arena, job, &run, &upload.rows, &result.reasons, err))
        return false;
    if (upload.rows.count) {
        upload.commits = git_ancestors(arena, sha, RECORDED_ANCESTORS);
        if (!store_upload(job->context->store, arena, &upload, &outcome, err))
            return error_wrap(err, "commit %.10s was not stored", sha);
        console_warnings(&outcome.warnings);
    }
    result.rows = upload.rows.count;
    *ARENA_PUSH(lasting, done->commits, done->count) = result;
    return true;
}

bool backfill_commits(struct context *context, const struct backfill_request *request,
                      struct backfill *out, struct error *err)
{
    struct backfilling job = { .context = context, .request = request };
    const char *range = request->tags ? request->range : text_or(request->range, "HEAD");
    bool is_bounded = request->tags || strstr(range, "..");
    size_t limit = request->commits ? (size_t)request->commits
                   : is_bounded     ? SIZE_MAX
                                    : DEFAULT_COMMITS;
    struct strings shas;
    struct store *store;
    bool ok =
        past_suites_open(context, &request->suites, &job.past, err) && describe_job(&job, err) &&
        past_commit_resolve(context->arena, job.past.workshop.top, "HEAD", &job.head, err) &&
        backfill_list(context->arena, job.past.workshop.top, range, request->tags, limit, &shas,
                      err) &&
        past_suites_choose(context, &request->suites, shas.items[shas.count - 1], &job.past, err) &&
        context_store(context, &store, err) &&
        (store_can_write(store, job.here.run->repo) ||
         error_set(err, ERROR_SERVICE, "cannot backfill a database that may only be read"));

    *out = (struct backfill){ 0 };
    for (size_t i = 0; ok && i < shas.count; i++) {
        struct arena arena = { 0 };

        console_step("commit %zu of %zu, %.10s", i + 1, shas.count, shas.items[i]);
        ok = backfill_commit(&arena, &job, shas.items[i], out, err);
        arena_release(&arena);
    }
    console_progress_done();
    return ok;
}
