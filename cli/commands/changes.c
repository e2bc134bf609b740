#include "cli/command.h"
#include "cli/console.h"
#include "cli/looking_back.h"
#include "report/gate/survey.h"

/* Fewer values fall into two ordered groups by chance too often for that to show anything. */
enum { FEWEST_COMMITS = 12 };

static const struct looking_back defaults = { .format = "text", .limit = 500, .with_suites = true };

static const struct option options[] = {
    CHOICE_OPTION("format", struct looking_back, format, "text|json", "how to print them"),
    LOOKING_BACK_OPTIONS("how many runs to look back (default: 500)"),
    END_OF_OPTIONS,
};

static bool run(struct context *context, const void *given, struct error *err)
{
    const struct looking_back *chosen = given;
    struct survey survey;

    if (!look_back(context, chosen, &survey, err))
        return false;
    if (survey.traces.moment_count < FEWEST_COMMITS)
        console_warning("it takes about %d measured commits to show a change, and there %s %zu",
                        FEWEST_COMMITS, survey.traces.moment_count == 1 ? "is" : "are",
                        survey.traces.moment_count);
    if (text_equal(chosen->format, "json"))
        report_changes_json(&survey, &context->out);
    else
        report_changes_text(&survey, console_has_colour(), &context->out);
    return true;
}

const struct command changes_command = {
    .name = "changes",
    .summary = "find when benchmarks stepped or drifted on a branch",
    .usage = LOOKING_BACK_USAGE,
    .description =
        "Lists each lasting change with its size, its interval and the commits that may\n"
        "have caused it, and says when the host, image or runtime version changed too.\n"
        "Outliers and the runner's speed are not changes; a change of the whole suite\n"
        "is listed once. The history is the base branch's in the database, or else the\n"
        "rows in PATH.",
    .examples = "benchgate changes\n"
                "benchgate changes 'parse/*' --branch release --format json\n"
                "benchgate changes history.csv",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_COMMIT,
    .max_operands = 2,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
