#include "cli/looking_back.h"

#include <string.h>

#include "base/file.h"
#include "cli/branch.h"
#include "cli/console.h"
#include "trends/selection.h"

/* What the command line asks for. */
struct request {
    const struct looking_back *options;
    struct policy policy;
    const char *pattern;
    const char *path;
    struct range range;
    size_t limit;
    struct error as_range; /* why a pattern with ".." in it is no range */
};

static bool read_path(struct context *context, const struct request *request,
                      const struct extent *extent, struct branch *out, struct error *err)
{
    const struct looking_back *options = request->options;
    struct history_filter filter = { { options->source, NULL, options->runtime, options->metric },
                                     options->host,
                                     context->shared.overrides.branch };

    return context_read_branch_file(context, request->path, &filter, extent, out, err);
}

static struct history_query query_of(const struct looking_back *options, const char *scenario)
{
    return (struct history_query){ .source = options->source,
                                   .scenario = scenario,
                                   .runtime = options->runtime,
                                   .metric = options->metric,
                                   .host = options->host };
}

static bool read_store(struct context *context, const struct request *request, const char *pattern,
                       const struct extent *extent, struct branch *out, struct error *err)
{
    struct strings scenarios = scenarios_to_read(context->arena, pattern, &request->policy);

    *out = (struct branch){ 0 };
    for (size_t i = 0; i < scenarios.count && out->rows.count == 0; i++) {
        struct history_query query = query_of(request->options, scenarios.items[i]);

        if (!context_read_branch(context, &query, extent, out, err))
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

/* A benchmark may have ".." in its name, so only what names two ends is a range. */
static bool take_range(struct context *context, const char *operand, struct request *request)
{
    const char *from;
    const char *to;
    struct range range;

    if (request->range.from.text || request->range.to.text || path_exists(operand) ||
        !range_split(context->arena, operand, &from, &to))
        return false;
    error_clear(&request->as_range);
    if (!context_range(context, from, to, &range, &request->as_range))
        return false;
    request->range = range;
    return true;
}

static bool read_request(struct context *context, struct request *request, struct error *err)
{
    const struct looking_back *options = request->options;
    struct strings words = { 0 };
    struct range since;

    for (size_t i = 0; i < context->operands.count; i++)
        if (!take_range(context, context->operands.items[i], request))
            strings_add(context->arena, &words, context->operands.items[i]);
    if (words.count > 2)
        return error_set(err, ERROR_USAGE, "one of three arguments must be a range, FROM..TO");
    if (words.count == 2 || (words.count && looks_like_path(words.items[0])))
        request->path = words.items[--words.count];
    request->pattern = words.count ? words.items[0] : "*";
    if (options->since && request->range.from.text)
        return error_set(err, ERROR_USAGE, "option --since cannot go with a range's start");
    if (options->since && !context_range(context, options->since, NULL, &since, err))
        return false;
    if (options->since)
        request->range.from = since.from;
    request->limit = options->limit             ? (size_t)options->limit
                     : request->range.from.text ? SIZE_MAX
                                                : (size_t)options->usual_limit;
    return context_policy(context, &request->policy, err);
}

static bool find_trends(struct context *context, const struct request *request,
                        const struct branch *branch, struct trends *out, struct error *err)
{
    struct arena *arena = context->arena;
    const char *pattern = request->pattern;
    struct timelines timelines = timelines_of(arena, &branch->rows, &request->policy);
    const bool *wanted =
        timelines_named(arena, &timelines, pattern, request->options->metric != NULL);

    if (!wanted && !request->path && is_named_like_results(pattern))
        return error_set(err, ERROR_INPUT, "there is no file or benchmark named \"%s\"", pattern);
    if (timelines.count == 0)
        return refuse_empty(request->options, request->path, err);
    if (!wanted)
        return timelines_refuse_pattern(arena, &timelines, pattern, err);
    console_progress("looking for changes in %zu series", timelines.count);
    *out = trends_find(arena, &timelines, wanted);
    return true;
}

/* The measured commits of one reading of a branch, in a wider one. */
static struct commit_window carry_over(struct commit_window window, const struct branch *from,
                                       const struct branch *to)
{
    const struct measured_commit *first = &from->measured.items[window.first];
    const struct measured_commit *last = &from->measured.items[window.end - 1];

    return (struct commit_window){ measured_find(&to->measured, first->run->sha, first->time),
                                   measured_find(&to->measured, last->run->sha, last->time) + 1,
                                   window.is_cut };
}

/*
 * The series that a pattern names are read by themselves, which is quick. If they show a change,
 * its size must be the one that their whole suite gives, so that is read after all.
 */
static bool widen(struct context *context, const struct request *request, struct extent extent,
                  struct branch *branch, struct commit_window *window, struct trends *trends,
                  struct error *err)
{
    struct history_query query = query_of(request->options, NULL);
    struct branch whole;

    if (trends->changes.count == 0 || window->first == window->end)
        return true;
    if (!extent.range.from.text && window->end - window->first < ANALYSED_RUNS)
        extent.range.from =
            (struct range_end){ "", NULL, branch->measured.items[window->first].time };
    if (!context_read_branch(context, &query, &extent, &whole, err) ||
        !find_trends(context, request, &whole, trends, err))
        return false;
    *window = carry_over(*window, branch, &whole);
    *branch = whole;
    return true;
}

static bool answer(struct context *context, const struct request *request, struct trends *out,
                   struct error *err)
{
    bool is_narrow =
        !request->path && !request->options->with_suites && !text_equal(request->pattern, "*");
    size_t usual = (size_t)request->options->usual_limit;
    size_t runs = request->limit == SIZE_MAX || request->limit < usual ? usual : request->limit;
    struct extent extent = { runs > ANALYSED_RUNS ? runs : ANALYSED_RUNS, request->range };
    struct branch branch;
    struct commit_window window;

    if (request->path ? !read_path(context, request, &extent, &branch, err)
        : is_narrow   ? !read_store(context, request, request->pattern,
                                    &(struct extent){ runs, request->range }, &branch, err)
                      : !read_store(context, request, "*", &extent, &branch, err))
        return false;
    if (!find_trends(context, request, &branch, out, err) ||
        !branch_window(&branch, &request->range, request->limit, &window, err) ||
        (is_narrow && !widen(context, request, extent, &branch, &window, out, err)))
        return false;
    if (request->options->with_suites && branch.measured.count < FEWEST_COMMITS_FOR_CHANGE)
        console_warning("it takes about %d measured commits to show a change, and there %s %zu",
                        FEWEST_COMMITS_FOR_CHANGE, branch.measured.count == 1 ? "is" : "are",
                        branch.measured.count);
    trends_crop(out, window.first, window.end);
    trends_describe(context->arena, out, &branch.log);
    out->is_partial = window.is_cut;
    if (out->timelines.count == 0)
        console_note("nothing was measured in this range");
    else if (window.is_cut)
        console_note("this is only the newest %zu measured commit%s, and the history has older "
                     "ones; --limit or --since goes further back",
                     out->timelines.commit_count, text_plural(out->timelines.commit_count));
    return true;
}

bool look_back(struct context *context, const struct looking_back *options, struct trends *out,
               struct error *err)
{
    struct request request = { .options = options };
    bool ok = read_request(context, &request, err) && answer(context, &request, out, err);

    /* What is neither a benchmark nor a file was meant as a range. */
    if (!ok && request.as_range.message && err->kind != ERROR_SERVICE &&
        err->kind != ERROR_OUTAGE) {
        error_clear(err);
        *err = request.as_range;
        return false;
    }
    error_clear(&request.as_range);
    return ok;
}
