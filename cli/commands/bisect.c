#include <limits.h>

#include "cli/bisecting/bisecting.h"
#include "cli/print.h"
#include "cli/regressions/regressions.h"
#include "report/bisection.h"
#include "trends/range.h"

struct bisect_options {
    struct suite_options suites;
    const char *metric;
    int max_rounds;
    int seed;
    bool fresh;
    const char *format;
};

static const struct bisect_options defaults = { .seed = SEED_FROM_CLOCK };

#define BISECT struct bisect_options

static const struct option options[] = {
    SUITE_OPTIONS(BISECT, "for each build and each step (default: 1800)"),
    TEXT_OPTION("metric", BISECT, metric, "NAME", "search by this metric, gated or not"),
    INTEGER_OPTION("max-rounds", BISECT, max_rounds, 1, ROW_SAMPLE_LIMIT,
                   "for each step (default: 100)"),
    INTEGER_OPTION("seed", BISECT, seed, 0, INT_MAX, "fixes the random order"),
    FLAG_OPTION("fresh", BISECT, fresh, "discard earlier builds, and do not resume"),
    CHOICE_OPTION("format", BISECT, format, "text|json|markdown", "default: text"),
    END_OF_OPTIONS,
};

/* GOOD..BAD, as `changes` and `regressions` print it, is the same as GOOD BAD. */
static struct strings with_range_split(struct arena *arena, const struct strings *operands)
{
    struct strings words = { 0 };
    const char *good;
    const char *bad;

    if (operands->count > 2 || !range_split(arena, operands->items[0], &good, &bad))
        return *operands;
    strings_add(arena, &words, *good ? good : "HEAD");
    strings_add(arena, &words, *bad ? bad : "HEAD");
    if (operands->count > 1)
        strings_add(arena, &words, operands->items[1]);
    return words;
}

static bool run(struct context *context, const void *data, struct error *err)
{
    const BISECT *given = data;
    const struct strings words = with_range_split(context->arena, &context->operands);
    const struct strings *operands = &words;
    struct bisect_request request = {
        .good = operands->items[0],
        .bad = operands->count > 1 ? operands->items[1] : NULL,
        .selector = { .scenario = operands->count > 2 ? operands->items[2] : NULL,
                      .metric = given->metric },
        .suites = given->suites,
        .max_rounds = given->max_rounds,
        .seed = given->seed,
        .is_fresh = given->fresh,
    };
    struct regression regression = { 0 };
    struct bisection bisection;

    if (!request.bad) {
        if (!regression_to_bisect(context, request.good, &regression, &request.selector, err))
            return false;
        request.good = regression.from_sha;
        request.bad = regression.to_sha;
        request.selector.metric = text_or(given->metric, request.selector.metric);
    }
    if (!bisect_run(context, &request, &bisection, err))
        return false;
    if (text_equal(given->format, "json"))
        bisection_json(&bisection, &context->out);
    else
        print_document(bisection_document(context->arena, &bisection), given->format,
                       &context->out);
    context->status = bisection.outcome == BISECTION_FOUND ? EXIT_DONE : EXIT_UNDECIDED;
    return !regression.id || keep_bisection(context, regression.id, &bisection, err);
}

const struct command bisect_command = {
    .name = "bisect",
    .summary = "find the commit that made a benchmark slower",
    .usage = "GOOD BAD [PATTERN] [OPTION...]\nID [OPTION...]",
    .description = "Confirms that a benchmark is worse at BAD than at GOOD, and narrows that down\n"
                   "by paired rounds, along first parents and then into a merged branch. Commits\n"
                   "are built outside the working tree, by a [suite] or by --build and --run.\n"
                   "Broken ones are stepped around, and an interrupted search resumes. Exits 0\n"
                   "when it names one commit, and 4 when it cannot or the ends do not differ.\n"
                   "Given a regression's ID, it searches that one's commits and stores the answer.",
    .examples = "benchgate bisect v2.1 main\n"
                "benchgate bisect 12\n"
                "benchgate bisect HEAD~50 HEAD 'parse/*' --format json\n"
                "benchgate bisect v2.1 main --build make --run build/app --measure instructions",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_INPUT,
    .min_operands = 1,
    .max_operands = 3,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
