#include "cli/looking_back.h"

#include <string.h>

#include "base/file.h"
#include "cli/console.h"
#include "cli/sources.h"
#include "trends/selection.h"

static bool read_path(struct context *context, const struct looking_back *options, const char *path,
                      struct rows *out, struct error *err)
{
    struct history_filter filter = { { options->source, NULL, options->runtime, options->metric },
                                     options->host,
                                     context->shared.overrides.branch };
    struct ingested input;

    if (!context_read(context, &(struct strings){ &path, 1 }, &input, err))
        return false;
    *out = history_filtered(context->arena, &input.rows, &filter, (size_t)options->limit);
    return true;
}

static bool read_store(struct context *context, const struct looking_back *options,
                       const struct policy *policy, const char *pattern, struct rows *out,
                       struct error *err)
{
    struct strings scenarios =
        scenarios_to_read(context->arena, options->with_suites ? "*" : pattern, policy);

    *out = (struct rows){ 0 };
    for (size_t i = 0; i < scenarios.count && out->count == 0; i++) {
        struct history_query query = {
            .source = options->source,
            .scenario = scenarios.items[i],
            .runtime = options->runtime,
            .metric = options->metric,
            .host = options->host,
            .run_limit = (size_t)options->limit,
        };

        if (!context_read_history(context, &query, out, err))
            return false;
    }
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

bool look_back(struct context *context, const struct looking_back *options, struct trends *out,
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
             : !read_store(context, options, &policy, pattern, &rows, err))
        return false;

    struct timelines timelines = timelines_of(arena, &rows, &policy);
    const bool *wanted = timelines_named(arena, &timelines, pattern, options->metric != NULL);

    if (!wanted && !path && is_named_like_results(pattern))
        return error_set(err, ERROR_INPUT, "there is no file or benchmark named \"%s\"", pattern);
    if (timelines.count == 0)
        return refuse_empty(options, path, err);
    if (!wanted)
        return timelines_refuse_pattern(arena, &timelines, pattern, err);
    console_progress("looking for changes in %zu series", timelines.count);
    *out = trends_find(arena, &timelines, wanted);
    return true;
}
