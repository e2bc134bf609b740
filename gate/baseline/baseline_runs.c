#include "gate/baseline/baseline_runs.h"

#include "gate/baseline/wanted.h"
#include "gate/duplicates.h"
#include "gate/expected.h"
#include "gate/runs.h"

/* Enough to learn noise from; fewer are topped up by time where the ancestry runs out. */
enum { ENOUGH_RUNS = 20 };
/* With this many runs of its own, the base branch needs none from the branches that it merged. */
enum { ENOUGH_OWN_RUNS = 5 };

struct query {
    struct run_range range;
    const struct rows *wanted;
    struct strings workflows;
};

static bool ask(const struct sources *sources, const struct query *query, struct rows *out,
                struct error *err)
{
    return sources->store->baseline(sources->data, &query->range, query->wanted, &query->workflows,
                                    out, err);
}

static const char *identity_of(struct buf *key, const struct row *row)
{
    row_key(key, row, KEY_METRIC | KEY_HOST);
    key_add_number(key, row->run->run_attempt);
    return key_add_text(key, row->run->run_id);
}

/* Keeps the order of `newer`, whose rows win: a later read may have their samples and meta. */
static struct rows united(struct arena *arena, const struct rows *older, const struct rows *newer)
{
    struct arena scratch = { 0 };
    struct rows all = { 0 };
    struct map seen = { 0 };
    struct buf key = { 0 };

    if (older->count == 0 || newer->count == 0)
        return older->count ? *older : *newer;
    for (size_t i = 0; i < newer->count; i++) {
        map_intern(&scratch, &seen, identity_of(&key, &newer->items[i]));
        rows_add(arena, &all, &newer->items[i]);
    }
    for (size_t i = 0; i < older->count; i++)
        if (!map_get(&seen, identity_of(&key, &older->items[i]), NULL))
            rows_add(arena, &all, &older->items[i]);
    buf_release(&key);
    arena_release(&scratch);
    return all;
}

static bool shares_any(const struct strings *a, const struct strings *b)
{
    for (size_t i = 0; i < a->count; i++)
        if (strings_contain(b, a->items[i]))
            return true;
    return false;
}

/* Where pull requests have a workflow of their own, a second read gets the base's recent runs. */
static bool read_rows(const struct sources *sources, struct query query, struct rows *out,
                      struct error *err)
{
    const struct rows nothing = { 0 };
    struct rows found = { 0 };
    struct rows latest = { 0 };

    *out = (struct rows){ 0 };
    if (!ask(sources, &query, out, err))
        return false;
    if (out->count == 0) {
        struct run_range nearest = query.range;

        nearest.limit = RECENT_COMMITS;
        if (!sources->store->history(sources->data, &nearest, NULL, &found, err))
            return false;
    }

    struct strings workflows = workflows_of(sources->arena, out->count ? out : &found);

    if (workflows.count == 0 || shares_any(&workflows, &query.workflows))
        return true;
    query.wanted = &nothing;
    query.workflows = workflows;
    if (!ask(sources, &query, &latest, err))
        return false;
    *out = united(sources->arena, out, &latest);
    return true;
}

static bool is_of_branch(const struct row *row, const void *branch)
{
    return !row->run->branch || text_equal(row->run->branch, branch);
}

struct own_commits {
    const char *branch;
    struct map shas; /* those that the branch itself measured */
};

static bool is_own_or_alone(const struct row *row, const void *data)
{
    const struct own_commits *own = data;

    return is_of_branch(row, own->branch) || !map_get(&own->shas, row->run->sha, NULL);
}

/* A new branch starts at the base's commit, but may have been measured with untracked files. */
static void prefer_own_runs(struct arena *arena, const char *branch, struct rows *rows)
{
    struct runs runs = runs_of(arena, rows);
    struct own_commits own = { .branch = branch };
    bool has_others = false;

    for (size_t i = 0; i < runs.count; i++) {
        if (text_equal(runs.items[i]->branch, branch))
            map_put(arena, &own.shas, runs.items[i]->sha, i);
        else
            has_others |= runs.items[i]->branch != NULL;
    }
    if (has_others)
        *rows = rows_filter(arena, rows, is_own_or_alone, &own);
}

/* The base's first parents, and whichever other ancestors the base branch has measured. */
static struct map own_line(struct arena *arena, const struct base_commit *base,
                           const struct runs *runs)
{
    const struct commits *ancestors = &base->ancestry.commits;
    const char *next = ancestors->items[0].sha;
    struct map line = { 0 };

    for (size_t i = 0; i < ancestors->count; i++) {
        const struct commit *commit = &ancestors->items[i];

        if (!text_equal(commit->sha, next))
            continue;
        map_put(arena, &line, commit->sha, 0);
        next = commit->parents.count ? commit->parents.items[0] : NULL;
    }
    for (size_t i = 0; i < runs->count; i++)
        if (!runs->items[i]->branch || text_equal(runs->items[i]->branch, base->branch))
            map_put(arena, &line, runs->items[i]->sha, 0);
    return line;
}

/* A merged branch's commits are recent, but lack all that the base branch gained since it forked.
 */
static bool leave_out_merged_branches(const struct sources *sources, struct query query,
                                      const struct base_commit *base, struct rows *out,
                                      struct error *err)
{
    struct arena *arena = sources->arena;
    struct runs runs = runs_of(arena, out);
    struct map line = own_line(arena, base, &runs);
    struct rows own;
    bool has_others = false;

    for (size_t i = 0; i < runs.count; i++)
        has_others |= !map_get(&line, runs.items[i]->sha, NULL);
    if (!has_others)
        return true;
    query.range.ancestors = (struct strings){ 0 };
    for (size_t i = 0; i < base->ancestry.shas.count; i++)
        if (map_get(&line, base->ancestry.shas.items[i], NULL))
            strings_add(arena, &query.range.ancestors, base->ancestry.shas.items[i]);
    if (!read_rows(sources, query, &own, err))
        return false;
    if (runs_of(arena, &own).count >= ENOUGH_OWN_RUNS)
        *out = own;
    return true;
}

static bool read_by_ancestry(const struct sources *sources, struct query query,
                             struct base_commit *base, struct rows *out, struct error *err)
{
    struct arena *arena = sources->arena;

    query.range.ancestors = base->ancestry.shas;
    if (!read_rows(sources, query, out, err))
        return false;
    if (!base->is_guess) {
        if (!leave_out_merged_branches(sources, query, base, out, err))
            return false;
        prefer_own_runs(arena, base->branch, out);
        return true;
    }
    rows_sort_by_commit(arena, out, &base->ancestry.shas);
    if (!base->branch && out->count && out->items[0].run->branch) {
        base->branch = out->items[0].run->branch;
        strings_note(arena, &base->notes,
                     "the base branch is taken to be %s, which has the oldest runs; base_branch "
                     "under [gate] in benchgate.ini can name it",
                     base->branch);
    }
    *out = rows_filter(arena, out, is_of_branch, base->branch);
    if (out->count)
        strings_note(arena, &base->notes,
                     "the merge base is not known, so the baseline starts at the nearest ancestor "
                     "that %s measured",
                     text_or(base->branch, "the base branch"));
    return true;
}

/* The bound is exclusive, and a run with the very same time stamp as the head's is not later. */
static int64_t time_bound(const struct rows *head, const struct rows *found)
{
    int64_t bound = 0;

    for (size_t i = 0; i < head->count; i++)
        if (head->items[i].run->run_at >= bound)
            bound = head->items[i].run->run_at + 1;
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i].run->run_at < bound)
            bound = found->items[i].run->run_at;
    return bound;
}

static bool top_up_by_time(const struct sources *sources, struct query query,
                           const struct rows *head, struct base_commit *base, struct rows *out,
                           struct error *err)
{
    const struct provenance *run = head->items[head->count - 1].run;
    /* Outside git nothing says what the default branch is called, or that there are branches. */
    const char *guesses[] = { text_or(base->branch, "main"), "master", NULL };
    size_t guess_count = base->branch ? 1 : run->branch ? 2 : 3;
    struct rows earlier = { 0 };

    query.range.before = time_bound(head, out);
    query.range.except_sha = run->dirty ? NULL : run->sha;
    for (size_t i = 0; i < guess_count && earlier.count == 0; i++) {
        query.range.branch = guesses[i];
        if (!read_rows(sources, query, &earlier, err))
            return false;
    }
    if (earlier.count)
        strings_note(
            sources->arena, &base->notes,
            "%s, so the baseline %s earlier runs of %s and of releases, by time",
            out->count ? "the git history is cut short" : "there is no git history to go by",
            out->count ? "goes on with" : "is the", text_or(query.range.branch, "any branch"));
    *out = united(sources->arena, &earlier, out);
    return true;
}

bool baseline_runs_read(const struct sources *sources, const struct rows *head,
                        const struct policy *policy, struct base_commit *base, struct rows *out,
                        struct error *err)
{
    struct arena scratch = { 0 };
    struct rows wanted = series_wanted(&scratch, head, policy);
    struct query query = {
        .wanted = &wanted,
        .workflows = workflows_of(sources->arena, head),
        .range.limit = BASELINE_RUNS,
    };

    *out = (struct rows){ 0 };

    bool ok = (!base->ancestry.shas.count || read_by_ancestry(sources, query, base, out, err)) &&
              (base->ancestry.is_complete || runs_of(sources->arena, out).count >= ENOUGH_RUNS ||
               top_up_by_time(sources, query, head, base, out, err));

    arena_release(&scratch);
    if (!ok)
        return false;
    rows_sort_by_commit(sources->arena, out, &base->ancestry.shas);
    rows_drop_duplicates(sources->arena, out, false, NULL);
    return true;
}
