#include "cli/command.h"
#include "cli/judging/judging.h"
#include "cli/judging/leads.h"
#include "cli/judging/page.h"
#include "cli/runtimes.h"
#include "report/verdict_page.h"

struct report_options {
    const char *html;
    const char *format;
    const char *runtimes;
    const char *base;
    const char *commit_url;
    bool runs;
    bool all;
};

static const struct report_options defaults = { 0 };

#define REPORT struct report_options

static const struct option options[] = {
    TEXT_OPTION("html", REPORT, html, "FILE", "write a self-contained page (\"-\" for stdout)"),
    CHOICE_OPTION("format", REPORT, format, "text|json|markdown", "default: text, unless --html"),
    TEXT_OPTION("runtimes", REPORT, runtimes, "A,B", "compare two runtimes of the commit"),
    TEXT_OPTION("base", REPORT, base, "REF", "the commit to compare against"),
    TEXT_OPTION("commit-url", REPORT, commit_url, "URL", "what precedes a SHA in the page's links"),
    FLAG_OPTION("runs", REPORT, runs, "each entry of a folder is a run"),
    FLAG_OPTION("all", REPORT, all, "show every series and metric"),
    END_OF_OPTIONS,
};

static bool check_usage(const struct context *context, const struct report_options *given,
                        struct error *err)
{
    const char *url = given->commit_url;

    if (context->operands.count == 2 && given->base)
        return error_set(err, ERROR_USAGE, "option --base cannot go with BASE and HEAD");
    if (text_equal(given->html, "-") && given->format)
        return error_set(err, ERROR_USAGE, "--html - and --format both ask for standard output");
    if (url && !url_is_web(url))
        return error_set(err, ERROR_USAGE, "option --commit-url takes an http or https URL");
    return true;
}

static bool show_runtimes(struct context *context, const struct report_options *given,
                          struct error *err)
{
    const struct strings *paths = &context->operands;
    struct rows rows;

    if (paths->count ? !read_side(context, paths->items[paths->count - 1], given->runs, &rows, err)
                     : !read_commit_under_test(context, &rows, err))
        return false;
    return runtimes_show(context, &rows, given->runtimes, given->format, err);
}

static bool run(struct context *context, const void *data, struct error *err)
{
    const struct report_options *given = data;
    const struct strings *paths = &context->operands;
    struct judgement judgement;

    if (!check_usage(context, given, err))
        return false;
    if (given->runtimes && !given->html)
        return show_runtimes(context, given, err);
    if (paths->count == 2
            ? !judge_paths(context, paths->items[0], paths->items[1], given->runs, &judgement, err)
            : !judge_in_hindsight(context, given->base, paths, &judgement, err))
        return false;
    leads_fill(context, &judgement);
    if (given->html && !write_verdict_page(context, &judgement, given->html, given->runtimes,
                                           given->commit_url, err))
        return false;
    if (given->runtimes && given->format)
        return runtimes_show(context, &judgement.head, given->runtimes, given->format, err);
    if (!given->html || given->format)
        print_verdict(context, &judgement.verdict, given->format, given->all);
    return true;
}

const struct command report_command = {
    .name = "report",
    .summary = "show a verdict with its history, as a page or as text",
    .usage = "[--html FILE] [PATH] [OPTION...]\n"
             "[--html FILE] BASE HEAD [OPTION...]\n"
             "--runtimes A,B [OPTION...]",
    .description =
        "Shows the verdict that \"gate\" gives the stored commit, or the results in PATH;\n"
        "with BASE and HEAD, the one that \"compare\" gives, with no database. It stores\n"
        "and posts nothing, and exits 0 whatever the verdict.",
    .examples = "benchgate report --html report.html\n"
                "benchgate report --html report.html before.json after.json\n"
                "benchgate report --runtimes node,bun --sha v2.1.0 --format markdown",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_COMMIT | TAKES_INPUT,
    .max_operands = 2,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
