#include "trends/branch.h"

#include "gate/baseline/base_commit.h"
#include "gate/baseline/branch_history.h"

enum {
    /* Measured commits beyond a range's ends, which show whether a change inside it lasts. */
    CONTEXT_COMMITS = 100,
    MOST_RUNS = 100000,
    MOST_COMMITS = 20000
};

static bool find_by_prefix(const struct measured *measured, const char *prefix, size_t *out)
{
    const char *found = NULL;

    if (map_get(&measured->numbers, prefix, out))
        return true;
    for (size_t i = 0; i < measured->count; i++) {
        const char *sha = measured->items[i].run->sha;

        /* An imported history may have only the first digits of the SHA that git gave. */
        if (!sha || !(text_starts_with(sha, prefix) || text_starts_with(prefix, sha)))
            continue;
        if (found && !text_equal(found, sha))
            return false;
        found = sha;
        *out = i;
    }
    return found != NULL;
}

bool branch_place(const struct branch *branch, const struct range_end *end, struct place *out)
{
    const struct measured *measured = &branch->measured;
    size_t number;
    size_t depth;

    *out =
        (struct place){ measured_before(measured, end->text ? end->time : INT64_MAX), NULL, false };
    if (!end->sha)
        return true;
    if (find_by_prefix(measured, end->sha, &number)) {
        *out = (struct place){ number + 1, measured->items[number].run->sha, true };
        return true;
    }
    if (!commit_log_depth(&branch->log, end->sha, &depth))
        return false;
    *out = (struct place){ .sha = end->sha };
    for (; depth < branch->log.ancestry_count && out->count == 0; depth++)
        if (map_get(&measured->numbers, branch->log.commits.items[depth].sha, &number))
            out->count = number + 1;
    return true;
}

/* The oldest of the commits before `end` that hold no more than `run_limit` runs, or the last. */
static size_t first_of_newest(const struct measured *measured, size_t end, size_t run_limit)
{
    size_t first = 0;

    while (first + 1 < end &&
           measured->items[end].runs_before - measured->items[first].runs_before > run_limit)
        first++;
    return first;
}

bool branch_refuse_end(const struct range_end *end, struct error *err)
{
    error_record(err, ERROR_INPUT, "\"%s\" is not one commit of this history", end->text);
    return error_hint(err, "give more of its SHA, or choose its branch with --branch");
}

bool branch_window(const struct branch *branch, const struct range *range, size_t run_limit,
                   struct commit_window *out, struct error *err)
{
    struct place from = { 0 };
    struct place to;

    if (range->from.text && !branch_place(branch, &range->from, &from))
        return branch_refuse_end(&range->from, err);
    if (!branch_place(branch, &range->to, &to))
        return branch_refuse_end(&range->to, err);
    if (range->from.text && from.count > to.count)
        return error_set(err, ERROR_INPUT, "the range is backwards: \"%s\" comes after \"%s\"",
                         range->from.text, range->to.text);

    size_t first = first_of_newest(&branch->measured, to.count, run_limit);

    *out = (struct commit_window){ first > from.count ? first : from.count, to.count,
                                   first > from.count || (from.count == 0 && branch->has_older) };
    return true;
}

/* The first commit that the extent needs. False if it may lie before those that were read. */
static bool find_start(const struct branch *branch, const struct extent *extent, size_t *first)
{
    const struct measured *measured = &branch->measured;
    struct place from = { SIZE_MAX, NULL, false };
    struct place to;

    *first = 0;
    if (!branch_place(branch, &extent->range.to, &to) ||
        (extent->range.from.text && !branch_place(branch, &extent->range.from, &from)))
        return false;
    *first = first_of_newest(measured, extent->range.from.text ? measured->count : to.count,
                             extent->runs);
    if (extent->range.from.text) {
        size_t older = from.count < to.count ? from.count : to.count;
        size_t wanted = older > CONTEXT_COMMITS ? older - CONTEXT_COMMITS : 0;

        *first = wanted < *first ? wanted : *first;
    }
    return *first > 0;
}

static void keep_from(struct arena *arena, struct branch *branch, size_t first)
{
    if (first == 0)
        return;
    branch->rows = measured_rows(&branch->measured, &branch->rows, first, branch->measured.count);
    branch->measured = measured_of(arena, &branch->rows);
    branch->has_older = true;
}

/* Most commits are measured, so a long ancestry is walked only if its start falls short. */
static bool describe(const struct sources *sources, const char *tip, const struct range *range,
                     struct branch *branch, struct error *err)
{
    const struct measured *measured = &branch->measured;
    struct ancestry ancestry = { 0 };
    struct place place;
    size_t depth;

    branch->measured = measured_of(sources->arena, &branch->rows);
    if (measured->count == 0)
        return true;

    size_t limits[] = { 2 * measured->count, MOST_COMMITS };

    tip = text_or(tip, measured->items[measured->count - 1].run->sha);
    for (size_t i = 0; tip && i < COUNT_OF(limits); i++) {
        if (!ancestry_find(sources, tip, limits[i], &ancestry, err))
            return false;
        branch->log = commit_log_of(sources->arena, &ancestry.commits);
        if (ancestry.commits.count < limits[i] ||
            (commit_log_depth(&branch->log, measured->items[0].run->sha, &depth) &&
             branch_place(branch, &range->from, &place)))
            break;
    }
    return true;
}

bool branch_of_rows(const struct sources *sources, const struct rows *rows,
                    const struct extent *extent, struct branch *out, struct error *err)
{
    struct sources git_alone = *sources;
    size_t first;

    git_alone.store = NULL;
    git_alone.forge = NULL;
    *out = (struct branch){ .rows = *rows };
    if (!describe(&git_alone, NULL, &extent->range, out, err))
        return false;
    find_start(out, extent, &first);
    keep_from(sources->arena, out, first);
    return true;
}

static void say_nothing(const char *format, ...)
{
    (void)format;
}

/* Points the sources at the range's end, if git knows that the branch lacks it. Gives the tip. */
static const char *choose_tip(struct sources *sources, const struct policy *policy,
                              const struct range_end *end)
{
    struct invocation *here = &sources->here;
    const char *name = text_or(here->named_branch, base_branch_of(here, policy));
    const char *tip = here->sha_is_named ? here->run.sha
                      : name             ? branch_tip_of(sources, name)
                                         : NULL;

    if (!end->sha || !sources->git->resolve(sources->arena, end->sha) ||
        (tip && text_equal(sources->git->merge_base(sources->arena, end->sha, tip), end->sha)))
        return tip;
    here->sha_is_named = true;
    here->run.sha = end->sha;
    return end->sha;
}

bool branch_read(const struct sources *sources, const struct policy *policy, const void *filter,
                 const struct extent *extent, struct branch *out, struct error *err)
{
    struct sources aimed = *sources;
    const char *tip = choose_tip(&aimed, policy, &extent->range.to);
    size_t first = 0;

    /* One run more than is wanted shows whether there are older ones. */
    for (size_t limit = extent->runs + 1;; limit *= 4) {
        *out = (struct branch){ 0 };
        if (!branch_history_read(&aimed, policy, filter, limit, &out->rows, err) ||
            !describe(&aimed, tip, &extent->range, out, err))
            return false;
        if (find_start(out, extent, &first) ||
            out->measured.items[out->measured.count].runs_before < limit)
            break;
        if (limit > MOST_RUNS) {
            out->has_older = true;
            break;
        }
        aimed.note = say_nothing;
    }
    keep_from(sources->arena, out, first);
    return true;
}

void branch_analyse(struct arena *arena, const struct policy *policy, struct analysed_branch *out)
{
    out->timelines = timelines_of(arena, &out->branch.rows, policy);
    out->trends = trends_find(arena, &out->timelines, timelines_gated(arena, &out->timelines));
}
