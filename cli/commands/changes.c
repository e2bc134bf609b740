#include "cli/command.h"
#include "cli/looking_back.h"
#include "cli/print.h"
#include "report/json/json.h"
#include "report/trends.h"

static const struct looking_back defaults = { .format = "text",
                                              .usual_limit = 500,
                                              .with_suites = true };

static const struct option options[] = {
    CHOICE_OPTION("format", struct looking_back, format, "text|json", "how to print them"),
    LOOKING_BACK_OPTIONS("how many runs to look back (default: 500)"),
    END_OF_OPTIONS,
};

static bool run(struct context *context, const void *given, struct error *err)
{
    const struct looking_back *chosen = given;
    struct trends trends;

    if (!look_back(context, chosen, &trends, err))
        return false;
    if (text_equal(chosen->format, "json"))
        changes_json(&trends, &context->out);
    else
        print_document(changes_document(context->arena, &trends), "text", &context->out);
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
                "benchgate changes v2.6.0..v2.7.0\n"
                "benchgate changes history.csv --since 30d",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_COMMIT | TAKES_ENCODING,
    .max_operands = 3,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
