#include "cli/looking_back.h"

#include <string.h>

#include "base/file.h"
#include "base/map.h"
#include "cli/console.h"
#include "cli/lineage.h"
#include "gate/runs.h"

enum { MOST_SUGGESTED_NAMES = 8 };

struct row_filter {
    struct selector selector;
    const char *host;
    const char *branch;
};

static bool passes_filter(const struct row *row, const void *data)
{
    const struct row_filter *filter = data;

    return provenance_is_baseline(row->run) && selector_matches(&filter->selector, row) &&
           (!filter->host || text_matches(filter->host, text_or(row->host->label, ""))) &&
           (!filter->branch || text_equal(filter->branch, row->run->branch));
}

static void keep_newest_runs(struct arena *arena, struct rows *rows, size_t limit)
{
    struct runs runs = runs_of(arena, rows);
    size_t first = 0;

    while (first < rows->count && runs.count - runs.of_row[first] > limit)
        first++;
    if (first > 0)
        *rows = (struct rows){ rows->items + first, rows->count - first };
}

static bool read_path(struct context *context, const struct looking_back *options, const char *path,
                      struct rows *out, struct error *err)
{
    struct row_filter filter = { { options->source, NULL, options->runtime, options->metric },
                                 options->host,
                                 context->shared.overrides.branch };
    struct ingested input;

    if (!context_read(context, &(struct strings){ &path, 1 }, &input, err))
        return false;
    *out = rows_filter(context->arena, &input.rows, passes_filter, &filter);
    rows_sort_by_commit(context->arena, out, &(struct strings){ 0 });
    keep_newest_runs(context->arena, out, (size_t)options->limit);
    return true;
}

static bool read_store(struct context *context, const struct looking_back *options,
                       const char *scenario, struct rows *out, struct error *err)
{
    struct history_query query = {
        .source = options->source,
        .scenario = scenario,
        .runtime = options->runtime,
        .metric = options->metric,
        .host = options->host,
        .run_limit = (size_t)options->limit,
    };

    return lineage_read_history(context, &query, out, err);
}

static bool renames_benchmarks(const struct policy *policy)
{
    for (size_t i = 0; i < policy->alias_count; i++)
        if (policy->aliases[i].field_offset == offsetof(struct row, name))
            return true;
    return false;
}

/* Reads no more than `choose` can pick from; if that is nothing, everything, to suggest names. */
static bool read_matching(struct context *context, const struct looking_back *options,
                          const struct policy *policy, const char *pattern, struct rows *out,
                          struct error *err)
{
    const char *tries[] = { pattern, arena_printf(context->arena, "*%s*", pattern), NULL };
    bool needs_all = options->with_suites || text_equal(pattern, "*") || renames_benchmarks(policy);

    if (needs_all)
        return read_store(context, options, NULL, out, err);
    *out = (struct rows){ 0 };
    for (size_t i = strpbrk(pattern, "*?\\") ? 1 : 0; i < COUNT_OF(tries) && out->count == 0; i++)
        if (!read_store(context, options, tries[i], out, err))
            return false;
    return true;
}

static bool refuse_empty(const struct looking_back *options, const char *path, struct error *err)
{
    bool is_filtered = options->source || options->runtime || options->metric || options->host;

    error_record(err, ERROR_INPUT, "there is no history%s%s%s%s",
                 is_filtered ? " that matches the options" : "",
                 path ? " in \"" : " on this branch", text_or(path, ""), path ? "\"" : "");
    return error_hint(err, "runs of pull requests and of uncommitted changes are left out%s",
                      path ? "" : "; choose another history with --repo or --branch");
}

static bool is_named(struct arena *arena, const struct row *row, const char *pattern, bool loosely)
{
    if (!loosely)
        return text_equal(pattern, row->name) ||
               selector_matches(&(struct selector){ .scenario = pattern }, row);

    const char *part = arena_printf(arena, "*%s*", text_lower(arena, pattern));

    return text_matches(part, text_lower(arena, row->name)) || text_matches(part, row->scenario);
}

/* Goes by the whole name before a part of it, and takes gated metrics before others. */
static const bool *choose(struct arena *arena, const struct traces *traces, const char *pattern,
                          bool any_metric)
{
    static const struct {
        bool loosely;
        bool ungated_too;
    } attempts[] = { { false, false }, { false, true }, { true, false }, { true, true } };
    bool *wanted = ARENA_ARRAY(arena, bool, traces->count);

    for (size_t k = 0; k < COUNT_OF(attempts); k++) {
        bool found = false;

        for (size_t i = 0; i < traces->count; i++) {
            const struct trace *trace = &traces->items[i];

            wanted[i] = (any_metric || attempts[k].ungated_too ||
                         trace->treatment.action != ACTION_IGNORE) &&
                        is_named(arena, trace->row, pattern, attempts[k].loosely);
            found |= wanted[i];
        }
        if (found)
            return wanted;
    }
    return NULL;
}

static bool refuse_pattern(struct arena *arena, const struct traces *traces, const char *pattern,
                           struct error *err)
{
    struct strings names = { 0 };
    struct map seen = { 0 };

    for (size_t i = 0; i < traces->count; i++)
        if (map_intern(arena, &seen, traces->items[i].row->name) == names.count)
            strings_add(arena, &names, traces->items[i].row->name);

    const char *closest = text_closest(pattern, &names);
    bool is_cut = names.count > MOST_SUGGESTED_NAMES;

    error_record(err, ERROR_INPUT, "no benchmark matches \"%s\"", pattern);
    if (closest)
        return error_hint(err, "did you mean \"%s\"?", closest);
    names.count = is_cut ? MOST_SUGGESTED_NAMES : names.count;
    return error_hint(err, "there are: %s%s", strings_join(arena, &names, ", "),
                      is_cut ? ", and more; \"benchgate history\" lists them all" : "");
}

static bool is_named_like_results(const char *operand)
{
    static const char *const endings[] = { ".csv", ".json", ".jsonl", ".ndjson", ".gz", "data.js" };

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(operand, endings[i]))
            return true;
    return false;
}

/* A benchmark may well be named after a program or folder that is here, but not after results. */
static bool looks_like_path(const char *operand)
{
    if (is_named_like_results(operand))
        return path_exists(operand);
    return text_equal(operand, "-") || (path_is_folder(operand) && strchr(operand, '/'));
}

bool look_back(struct context *context, const struct looking_back *options, struct survey *out,
               struct error *err)
{
    struct arena *arena = context->arena;
    const struct strings *operands = &context->operands;
    bool has_path =
        operands->count == 2 || (operands->count && looks_like_path(operands->items[0]));
    const char *path = has_path ? operands->items[operands->count - 1] : NULL;
    const char *pattern = operands->count > (has_path ? 1U : 0U) ? operands->items[0] : "*";
    struct policy policy;
    struct rows rows;

    if (!context_policy(context, &policy, err))
        return false;
    if (path ? !read_path(context, options, path, &rows, err)
             : !read_matching(context, options, &policy, pattern, &rows, err))
        return false;

    struct traces traces = traces_of(arena, &rows, &policy);
    const bool *wanted = choose(arena, &traces, pattern, options->metric != NULL);

    if (!wanted && !path && is_named_like_results(pattern))
        return error_set(err, ERROR_INPUT, "there is no file or benchmark named \"%s\"", pattern);
    if (traces.count == 0)
        return refuse_empty(options, path, err);
    if (!wanted)
        return refuse_pattern(arena, &traces, pattern, err);
    console_progress("looking for changes in %zu series", traces.count);
    *out = survey_traces(arena, &traces, wanted);
    return true;
}
