#include "report/site/site.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/timestamp.h"
#include "ci/git.h"
#include "ci/git_tags.h"
#include "cli/branch.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/regressions/regressions.h"
#include "report/document/document.h"
#include "trends/regressions/listing.h"
#include "trends/regressions/update.h"

#define LIST_NAME "benchgate-site.txt"

/* Runtimes may have no benchmark in common. */
enum { MOST_TRIES_AT_RUNTIMES = 20 };

struct site_options {
    const char *commit_url;
    int limit;
};

static bool read_history(struct context *context, const char *path, size_t limit,
                         struct branch *out, struct error *err)
{
    struct extent extent = { .runs = limit };
    struct history_filter filter = { .branch = context->shared.overrides.branch };

    if (path ? !context_read_branch_file(context, path, &filter, &extent, out, err)
             : !context_read_branch(context, &(struct history_query){ 0 }, &extent, out, err))
        return false;
    if (out->has_older)
        console_note("the site has only the newest %zu runs; --limit goes further back", limit);
    return true;
}

/* Where none are on record, nobody may have looked, and the site must not be green for that. */
static bool list_regressions(struct context *context, bool is_stored,
                             struct branch_evidence *evidence, struct site_content *site,
                             struct error *err)
{
    struct regressions all = { 0 };
    struct sources sources;

    if (!context_sources(context, &sources, err) ||
        (is_stored && !read_regressions(context, &all, err)))
        return false;
    site->regressions = regressions_listed(context->arena, &all, site->branch_name, true);
    if (site->regressions.count)
        return true;
    if (is_stored && !sources.store->acceptances(context, &evidence->acceptances, err))
        return false;
    sources.forge = NULL;
    branch_analyse(context->arena, evidence->policy, &evidence->history);
    regressions_update(&sources, evidence, site->now, &all);
    site->regressions = regressions_listed(context->arena, &all, evidence->name, true);
    if (is_stored && site->regressions.count)
        console_note("the regressions are not on record yet; \"benchgate regressions --update\" "
                     "gives them ids");
    return true;
}

static void compare_runtimes(struct arena *arena, const struct policy *policy,
                             struct site_content *site)
{
    const struct branch *branch = site->branch;
    size_t tries = 0;

    for (size_t i = branch->measured.count;
         i-- > 0 && tries < MOST_TRIES_AT_RUNTIMES && !site->runtimes.count;) {
        struct rows rows = measured_rows(&branch->measured, &branch->rows, i, i + 1);

        if (runtimes_of(arena, &rows).count < 2)
            continue;
        site->runtimes = runtimes_compare_all(arena, &rows, policy);
        site->runtimes_run = branch->measured.items[i].run;
        tries++;
    }
}

static bool gather(struct context *context, const char *path, struct branch_evidence *evidence,
                   struct site_content *site, struct error *err)
{
    struct arena *arena = context->arena;
    const struct branch *branch = &evidence->history.branch;

    evidence->history.timelines = timelines_of(arena, &branch->rows, evidence->policy);
    if (evidence->history.timelines.count == 0) {
        error_record(err, ERROR_INPUT, "there is no history to make a site of");
        return error_hint(err, "runs of pull requests and of uncommitted changes are left out%s",
                          path ? "" : "; choose another history with --repo or --branch");
    }
    if (!regressions_branch(context, &site->branch_name, err))
        return false;

    const struct provenance *newest = branch->measured.items[branch->measured.count - 1].run;
    bool *all = ARENA_ARRAY(arena, bool, evidence->history.timelines.count);

    for (size_t i = 0; i < evidence->history.timelines.count; i++)
        all[i] = true;
    console_progress("looking for changes in %zu series", evidence->history.timelines.count);
    site->branch = branch;
    site->repo = text_or(context->shared.overrides.repo, newest->repo);
    site->branch_name = path ? newest->branch : text_or(site->branch_name, newest->branch);
    evidence->name = text_or(site->branch_name, "main");
    site->trends = trends_find(arena, &evidence->history.timelines, all);
    trends_describe(arena, &site->trends, &branch->log);
    site->indexes = suite_indexes_of(arena, &site->trends);
    trends_describe(arena, &site->indexes.trends, &branch->log);
    trends_fit_bands(arena, &site->trends);
    compare_runtimes(arena, evidence->policy, site);
    git_tags(arena, &site->tag_names, &site->tag_shas);
    if (!site->commit_url && !newest->run_url && newest->sha && git_resolve(arena, newest->sha))
        site->commit_url = git_commit_url(arena);
    return list_regressions(context, !path, evidence, site, err);
}

static bool run(struct context *context, const void *given, struct error *err)
{
    const struct site_options *options = given;
    const struct strings *operands = &context->operands;
    struct site_content site = { .commit_url = options->commit_url, .now = timestamp_now() };
    struct policy policy;
    struct branch_evidence evidence = { .policy = &policy };

    if (operands->count == 0 || text_is_empty(operands->items[0]))
        return error_set(err, ERROR_USAGE, "name the folder to write the site to");
    if (options->commit_url && !url_is_web(options->commit_url))
        return error_set(err, ERROR_USAGE, "option --commit-url takes an http or https URL");

    const char *folder = operands->items[0];
    const char *path = operands->count > 1 ? operands->items[1] : NULL;

    if (path_exists(folder) && !path_is_folder(folder))
        return error_set(err, ERROR_INPUT, "\"%s\" is not a folder", folder);
    if (!context_policy(context, &policy, err) ||
        !read_history(context, path, (size_t)options->limit, &evidence.history.branch, err) ||
        !gather(context, path, &evidence, &site, err))
        return false;

    struct folder_files files = site_files(context->arena, &site);

    if (!owned_folder_write(folder, LIST_NAME, &files, err))
        return false;
    buf_printf(&context->out, "wrote the site of %zu series over %zu commit%s: %s\n",
               site.trends.timelines.count, site.trends.timelines.commit_count,
               text_plural(site.trends.timelines.commit_count),
               terminal_text(context->arena, path_join(context->arena, folder, "index.html")));
    return true;
}

static const struct option options[] = {
    TEXT_OPTION("commit-url", struct site_options, commit_url, "URL",
                "what precedes a SHA in links"),
    INTEGER_OPTION("limit", struct site_options, limit, 1, 100000,
                   "only the newest runs (default: all)"),
    END_OF_OPTIONS,
};

static const struct site_options defaults = { .limit = 100000 };

const struct command site_command = {
    .name = "site",
    .summary = "write a branch's history as static web pages",
    .usage = "DIR [PATH] [OPTION...]",
    .description =
        "Writes the suite's index, open regressions, the noisiest series, runtimes side\n"
        "by side, a page for each benchmark, and a badge. The pages need no server or\n"
        "network. The history is the base branch's in the database, or else the rows\n"
        "in PATH. Files in DIR that it did not write are never replaced or removed.",
    .examples = "benchgate site public\n"
                "benchgate site public/release --branch release\n"
                "benchgate site public data.js",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_COMMIT | TAKES_ENCODING,
    .max_operands = 2,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
