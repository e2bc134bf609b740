#include <limits.h>

#include "cli/checking/checking.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/judging/announce.h"
#include "cli/judging/leads.h"
#include "cli/judging/page.h"
#include "cli/judging/record.h"
#include "cli/suite_options.h"
#include "measure/secrets.h"

struct check_options {
    const char *base;
    struct suite_options suites;
    int max_rounds;
    int seed;
    const char *format;
    const char *html;
    bool all;
    bool strict;
    struct announcement announcement;
};

static const struct check_options defaults = { .seed = SEED_FROM_CLOCK,
                                               .announcement.context = "benchgate" };

#define CHECK struct check_options

static const struct option options[] = {
    TEXT_OPTION("base", CHECK, base, "REF", "the branch or commit to compare with"),
    SUITE_OPTIONS(CHECK, "for a suite's rounds (default: 1800)"),
    INTEGER_OPTION("max-rounds", CHECK, max_rounds, 1, ROW_SAMPLE_LIMIT,
                   "for a suite (default: 100)"),
    INTEGER_OPTION("seed", CHECK, seed, 0, INT_MAX, "fixes the random order"),
    CHOICE_OPTION("format", CHECK, format, "text|json|markdown", "default: text"),
    TEXT_OPTION("html", CHECK, html, "FILE", "also write a self-contained page"),
    FLAG_OPTION("all", CHECK, all, "show every series and metric"),
    FLAG_OPTION("strict", CHECK, strict, "exit 4 on no-baseline too"),
    FLAG_OPTION("post", CHECK, announcement.to_forge, "post a status and a comment"),
    FLAG_OPTION("try-post", CHECK, announcement.is_optional,
                "the same, but failing to post is only a note"),
    FLAG_OPTION("check", CHECK, announcement.as_check_run,
                "post a check run in place of the status"),
    TEXT_OPTION("context", CHECK, announcement.context, "NAME",
                "names what is posted (default: benchgate)"),
    END_OF_OPTIONS,
};

static bool check_usage(const CHECK *given, struct error *err)
{
    if (!suite_options_check(&given->suites, err))
        return false;
    if (text_equal(given->html, "-") && given->format)
        return error_set(err, ERROR_USAGE, "--html - and --format both ask for standard output");
    return true;
}

static bool read_suites(struct arena *arena, const CHECK *given, const struct sides *sides,
                        struct suite_configs *suites, struct suite_configs own[SIDE_COUNT],
                        struct error *err)
{
    if (given->suites.recipe.run) {
        *suites = suite_options_own_suite(arena, &given->suites);
        return true;
    }
    return sides_read_suites(arena, sides, suites, own, err) &&
           (suites->count || suite_options_refuse_none(sides->own.config, err));
}

static bool choose_suites(struct arena *arena, const CHECK *given, struct check *check,
                          struct error *err)
{
    struct suite_configs suites = { 0 };
    struct suite_configs own[SIDE_COUNT] = { 0 };

    if (!read_suites(arena, given, &check->sides, &suites, own, err))
        return false;

    size_t known = given->suites.recipe.run ? 0 : suites.count;

    if (!suite_configs_select(arena, &suites, &given->suites.names, err))
        return false;
    check->has_all_suites = suites.count == known;
    for (size_t i = 0; i < suites.count; i++) {
        struct suite_config *config = &suites.items[i];
        struct checked_suite *suite = ARENA_PUSH(arena, check->suites, check->count);

        suite->config = config;
        suite->job = (struct suite_job){ .suite = config, .seed = given->seed };
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            const struct suite_config *namesake = suite_configs_find(&own[side], config->name);

            suite->job.revisions[side] = check->sides.revisions[side];
            suite->job.own_recipes[side] = namesake ? &namesake->recipe : NULL;
        }
        suite_config_take_limits(config, suite_configs_find(&own[SIDE_HEAD], config->name));
        config->max_rounds = given->max_rounds ? (size_t)given->max_rounds : config->max_rounds;
        if (!suite_options_apply(&given->suites, config, err))
            return false;
    }
    return true;
}

/* The error stands, and the pull request hears of it as a failure. */
static bool report_failed_head(struct context *context, const struct announcement *announcement,
                               const struct check *check, const struct error *err)
{
    struct verdict verdict = check_failure_verdict(context->arena, check, err->message);
    struct error unposted = { 0 };

    console_output(&check->failed->result.last_lines);
    if (!announce_verdict(context, announcement, &verdict, &unposted))
        console_error(&unposted);
    error_clear(&unposted);
    return false;
}

/* Of several errors the last is returned, and the others are printed. */
static void keep_error(struct error *kept, struct error *newer)
{
    if (kept->message)
        console_error(kept);
    error_clear(kept);
    *kept = *newer;
    *newer = (struct error){ 0 };
}

/* Measuring took minutes, so no failure here may keep the verdict from the other places. */
static bool report(struct context *context, const CHECK *given,
                   const struct announcement *announcement, struct check *check, struct error *err)
{
    struct judgement judgement;
    struct error latest = { 0 };

    if (!check_store(context, check, &latest))
        keep_error(err, &latest);
    if (!check_conclude(context, check, &judgement, &latest)) {
        keep_error(err, &latest);
        return false;
    }
    console_warnings(&judgement.verdict.warnings);
    leads_fill(context, &judgement);
    exit_with_outcome(context, judgement.verdict.outcome,
                      given->strict || judgement.verdict.outcome == OUTCOME_INCONCLUSIVE);
    if (!text_equal(given->html, "-"))
        print_verdict(context, &judgement.verdict, text_or(given->format, "text"), given->all);
    if (given->html && !write_verdict_page(context, &judgement, given->html, NULL, NULL, &latest))
        keep_error(err, &latest);
    if (!announce_verdict(context, announcement, &judgement.verdict, &latest))
        keep_error(err, &latest);
    if (context->store)
        record_verdict(context, announcement->context, &judgement);
    return !err->message;
}

static bool run(struct context *context, const void *data, struct error *err)
{
    const CHECK *given = data;
    struct announcement announcement = given->announcement;
    struct environment *environment;
    struct check check = { 0 };

    announcement.to_forge |= announcement.as_check_run;
    if (!check_usage(given, err) || !context_environment(context, &environment, err) ||
        !secrets_check_job(environment, context->shared.db, err) ||
        !sides_find(context, given->base, &check.sides, err) ||
        !choose_suites(context->arena, given, &check, err))
        return false;
    if (!check_measure(context, &check, err))
        return check.failed && report_failed_head(context, &announcement, &check, err);
    return report(context, given, &announcement, &check, err);
}

const struct command check_command = {
    .name = "check",
    .summary = "build a change and its base here, and compare them in turns",
    .usage = "[--base REF] [--suite NAME] [OPTION...]\n[--build CMD] --run CMD [OPTION...]",
    .description =
        "Builds the base and the head, with its uncommitted edits, in scratch checkouts.\n"
        "Runs each [suite] of benchgate.ini on both, in random turns, until every\n"
        "benchmark is decided. It needs no history and no secret, and uses a database\n"
        "only when one is named. Exits 1 on \"fail\", 4 on \"inconclusive\", and 2 if the\n"
        "head cannot be built or run.",
    .examples = "benchgate check\n"
                "benchgate check --base v2.1 --suite parser --html report.html\n"
                "benchgate check --build make --run 'build/bench --json'\n"
                "benchgate check --build make --run build/app --measure instructions",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_COMMIT | TAKES_RUN | TAKES_INPUT,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
