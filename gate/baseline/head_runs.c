#include "gate/baseline/head_runs.h"

#include "gate/duplicates.h"
#include "gate/expected.h"
#include "gate/runs.h"

enum { MOST_KINDS_NAMED = 8 };

static bool is_of_commit(const struct row *row, const void *sha)
{
    return text_equal(row->run->sha, sha);
}

static bool is_of_workflow(const struct row *row, const void *workflow)
{
    return text_equal(row->run->workflow, workflow);
}

static bool is_of_run(const struct row *row, const void *run)
{
    return runs_are_same(row->run, run);
}

static bool is_clean(const struct row *row, const void *unused)
{
    (void)unused;
    return !row->run->dirty;
}

static bool is_clean_on_branch(const struct row *row, const void *branch)
{
    return !row->run->dirty && text_equal(row->run->branch, branch);
}

static bool is_not_proposed(const struct row *row, const void *unused)
{
    (void)unused;
    return row->run->dirty || provenance_is_baseline(row->run);
}

static bool is_dirty(const struct row *row, const void *unused)
{
    return !is_clean(row, unused);
}

/* Narrows the rows unless that would leave none, and says whether it did. */
static bool prefer(struct arena *arena, struct rows *rows,
                   bool (*keeps)(const struct row *, const void *), const void *data)
{
    size_t count = 0;

    for (size_t i = 0; i < rows->count; i++)
        count += keeps(&rows->items[i], data);
    if (count && count < rows->count)
        *rows = rows_filter(arena, rows, keeps, data);
    return count > 0;
}

static const struct provenance *newest_run(const struct rows *rows)
{
    return rows->items[rows->count - 1].run;
}

/* A pull request's tip may have been measured in several test merges: the newest counts. */
static bool narrow_to_one_commit(struct arena *arena, const char *asked, struct rows *rows,
                                 struct error *err)
{
    const char *measured = NULL;

    for (size_t i = 0; i < rows->count; i++) {
        const char *sha = rows->items[i].run->sha;

        if (text_equal(sha, asked))
            return prefer(arena, rows, is_of_commit, sha);
    }
    for (size_t i = 0; i < rows->count; i++) {
        const char *sha = rows->items[i].run->sha;

        if (!text_starts_with(sha, asked))
            continue;
        if (measured && !text_equal(measured, sha))
            return error_set(err, ERROR_INPUT, "\"%s\" could be commit %s or %s", asked, measured,
                             sha);
        measured = sha;
    }
    return prefer(arena, rows, is_of_commit, text_or(measured, newest_run(rows)->sha));
}

/* Edits differ from one dirty run to the next, so only the newest is taken. */
static bool narrow_by_dirtiness(const struct sources *sources, const struct provenance *here,
                                struct rows *rows, struct error *err)
{
    struct arena *arena = sources->arena;
    bool wants_dirty = here->dirty && !(sources->here.sha_is_named && !newest_run(rows)->dirty);

    if (wants_dirty && prefer(arena, rows, is_dirty, NULL))
        return prefer(arena, rows, is_of_run, newest_run(rows));
    if (!prefer(arena, rows, is_clean, NULL)) {
        error_record(err, ERROR_INPUT, "commit %.10s was only measured with uncommitted changes",
                     here->sha);
        return error_hint(err, "measure and ingest it again as it is now");
    }
    if (wants_dirty)
        sources->note("tracked files are edited, but the stored results are of the commit without "
                      "those edits");
    return true;
}

static bool is_of_request(const struct row *row, const void *pr)
{
    return row->run->pr == *(const int *)pr;
}

/* --pr alone means that request's newest commit, unless the checked-out one was measured for it. */
static bool turn_to_request(const struct sources *sources, struct provenance *here,
                            struct rows *stored, struct error *err)
{
    struct rows of_request = { 0 };

    if (prefer(sources->arena, stored, is_of_request, &here->pr))
        return true;
    if (!sources->store->pull_request(sources->data, here->pr, &of_request, err))
        return false;
    if (prefer(sources->arena, &of_request, is_of_request, &here->pr)) {
        *stored = of_request;
        *here = *newest_run(stored);
        sources->note("taking pull request %d's newest measured commit, %.10s", here->pr,
                      here->sha);
    } else if (!here->sha || (stored->count && newest_run(stored)->pr)) {
        return error_set(err, ERROR_INPUT, "no results are stored for pull request %d of \"%s\"",
                         here->pr, here->repo);
    }
    return true;
}

static bool refuse_nothing_stored(const struct provenance *here, struct error *err)
{
    error_record(err, ERROR_INPUT, "no results are stored for commit %.10s of \"%s\"", here->sha,
                 here->repo);
    return error_hint(err, "run \"benchgate ingest\" on this commit's results; runs that were set "
                           "aside, or made before the commit, do not count");
}

static bool refuse_selection(struct arena *arena, const struct rows *stored, struct error *err)
{
    struct strings kinds = { 0 };

    for (size_t i = 0; i < stored->count && kinds.count < MOST_KINDS_NAMED; i++)
        strings_note(arena, &kinds, "%s on runtime %s and host %s", stored->items[i].source,
                     stored->items[i].runtime, stored->items[i].host->label);
    error_record(err, ERROR_INPUT, "no stored results of commit %.10s match the options",
                 newest_run(stored)->sha);
    return error_hint(err, "it has %s", strings_join(arena, &kinds, "; "));
}

static bool read_stored(const struct sources *sources, struct provenance *here, struct rows *out,
                        struct error *err)
{
    bool names_request = sources->here.named_pr && !sources->here.sha_is_named;

    *out = (struct rows){ 0 };
    if (!here->sha && !names_request) {
        error_record(err, ERROR_USAGE, "there is no commit under test");
        return error_hint(err, "run this in a git repository, or name the commit with --sha");
    }
    if ((here->sha && !sources->store->commit(sources->data, here->sha, out, err)) ||
        (names_request && !turn_to_request(sources, here, out, err)))
        return false;
    return out->count || refuse_nothing_stored(here, err);
}

struct head_runs head_runs_of(struct arena *arena, struct rows rows)
{
    struct head_runs head = { .rows = rows };

    rows_sort_by_commit(arena, &head.rows, &(struct strings){ 0 });
    rows_drop_duplicates(arena, &head.rows, true, &head.notes);
    return head;
}

static struct rows of_other_checks(const struct sources *sources, const struct rows *stored,
                                   const struct rows *head)
{
    struct strings workflows = workflows_of(sources->arena, head);
    const struct provenance *tested = newest_run(head);
    struct rows others = { 0 };

    for (size_t i = 0; i < stored->count; i++) {
        const struct row *row = &stored->items[i];

        if (is_of_commit(row, tested->sha) && row->run->dirty == tested->dirty &&
            row->run->pr == tested->pr &&
            !(row_is_selected(row, &sources->selection) &&
              strings_contain(&workflows, text_or(row->run->workflow, ""))))
            rows_add(sources->arena, &others, row);
    }
    return others;
}

bool head_runs_find(const struct sources *sources, struct head_runs *head, struct error *err)
{
    const struct strings no_ancestors = { 0 };
    struct rows *out = &head->rows;
    struct arena *arena = sources->arena;
    struct rows stored;
    struct provenance here = sources->here.run;

    if (!read_stored(sources, &here, &stored, err))
        return false;
    *out = rows_filter(arena, &stored, row_is_selected, &sources->selection);
    if (out->count == 0)
        return refuse_selection(arena, &stored, err);
    rows_sort_by_commit(arena, out, &no_ancestors);
    if (!narrow_to_one_commit(arena, here.sha, out, err))
        return false;
    /* Another workflow's suite has a check of its own. */
    if (here.workflow)
        prefer(arena, out, is_of_workflow, here.workflow);
    /* A fork can have its results stored for any commit, one of the base branch's included. */
    if (provenance_is_baseline(&here))
        prefer(arena, out, is_not_proposed, NULL);
    /* A new branch starts at the same commit, but may have been measured with untracked files. */
    if (here.branch && !here.dirty)
        prefer(arena, out, is_clean_on_branch, here.branch);
    if (!narrow_by_dirtiness(sources, &here, out, err))
        return false;
    *head = head_runs_of(arena, *out);
    head->other_checks = of_other_checks(sources, &stored, out);
    return true;
}

bool head_runs_read(const struct sources *sources, struct rows *out, struct error *err)
{
    struct head_runs head;

    if (!head_runs_find(sources, &head, err))
        return false;
    *out = head.rows;
    return true;
}

struct provenance head_run_under_test(const struct invocation *here, const struct rows *head)
{
    struct provenance run = *newest_run(head);

    if (here->in_service && !here->sha_is_named && text_equal(here->run.sha, run.sha)) {
        run.event = here->run.event;
        run.branch = here->run.branch;
        run.pr = here->run.pr;
        run.head_sha = here->run.head_sha;
    }
    run.branch = text_or(here->named_branch, run.branch);
    run.pr = here->named_pr ? here->named_pr : run.pr;
    return run;
}
