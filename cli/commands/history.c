#include "cli/command.h"
#include "cli/console.h"
#include "cli/looking_back.h"
#include "cli/print.h"
#include "report/json/json.h"
#include "report/trends.h"

static const struct looking_back defaults = { .format = "text", .usual_limit = 100 };

static const struct option options[] = {
    CHOICE_OPTION("format", struct looking_back, format, "text|json|csv", "how to print it"),
    LOOKING_BACK_OPTIONS("how many runs to look back (default: 100)"),
    END_OF_OPTIONS,
};

static bool run(struct context *context, const void *given, struct error *err)
{
    const struct looking_back *chosen = given;
    struct trends trends;

    if (!look_back(context, chosen, &trends, err))
        return false;
    if (text_equal(chosen->format, "json")) {
        history_json(&trends, &context->out);
    } else if (text_equal(chosen->format, "csv")) {
        history_csv(&trends, &context->out);
    } else {
        print_document(history_document(context->arena, &trends), "text", &context->out);
        if (history_is_overview(&trends))
            console_note("%zu series match; for a chart and the runs, narrow them with a name, "
                         "--runtime, --metric or --host",
                         trends.timelines.count);
    }
    return true;
}

const struct command history_command = {
    .name = "history",
    .summary = "show a series in commit order, with a chart",
    .usage = LOOKING_BACK_USAGE,
    .description = "Shows the runs of the benchmarks that PATTERN names, oldest first, and marks\n"
                   "where they changed. PATTERN is a name, a part of one, or has * and ?. Many\n"
                   "series get one line each. The history is the base branch's in the database,\n"
                   "or else the rows in PATH.",
    .examples = "benchgate history\n"
                "benchgate history 'parse/*' --runtime node --since v2.6.0\n"
                "benchgate history sort --metric p99_ns --format csv",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_COMMIT | TAKES_ENCODING,
    .max_operands = 3,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
