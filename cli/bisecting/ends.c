#include "cli/bisecting/bisecting.h"

#include "cli/console.h"

enum { MOST_SUGGESTED_NAMES = 10 };

static bool refuse_end(const char *end, const char *sha, const struct strings *last_lines,
                       struct error *err)
{
    if (err->kind != ERROR_INPUT)
        return false;
    console_output(last_lines);
    error_prefix(err, "cannot measure the %s commit, %.10s", end, sha);
    return error_hint(err, "name another, or give commands that work on both ends with --build "
                           "and --run");
}

static bool refuse_pattern(struct arena *arena, const struct selector *selector,
                           const struct rows *known, struct error *err)
{
    struct strings names = { 0 };

    for (size_t i = 0; i < known->count && names.count < MOST_SUGGESTED_NAMES; i++)
        strings_note(arena, &names, "%s%s%s", known->items[i].name, selector->metric ? " " : "",
                     selector->metric ? known->items[i].metric : "");
    error_record(err, ERROR_INPUT, "the bad commit has no %s of a benchmark that matches \"%s\"",
                 text_or(selector->metric, "result"), text_or(selector->scenario, "*"));
    return error_hint(err, "it has: %s", strings_join(arena, &names, ", "));
}

/* Adds what the suite gives at the bad end to `known`, and compares those that are chosen. */
static bool compare_suite(struct commit_rounds rounds, const struct selector *selector,
                          const struct bisection *ends, struct rows *known, struct verdict *out,
                          struct error *err)
{
    struct question question = { .base = ends->good, .head = ends->bad };
    struct past_build bad;
    const char *broken;

    if (!past_build_create(rounds.arena, &rounds.builder, ends->bad, NULL, &bad, err))
        return refuse_end("bad", ends->bad, &bad.build.last_lines, err);
    for (size_t i = 0; i < bad.rows.count; i++)
        rows_add(rounds.arena, known, &bad.rows.items[i]);
    rounds.series = focus_choose(rounds.arena, &bad.rows, selector);
    if (rounds.series.count == 0)
        return true;
    console_step("comparing the ends, %.10s and %.10s", ends->good, ends->bad);
    return commit_rounds_compare(&rounds, &question, out, &broken, err) ||
           refuse_end(text_equal(broken, ends->good) ? "good" : "bad", broken, &rounds.last_lines,
                      err);
}

static void note_others(struct arena *arena, const struct verdict *all, const struct result *worst,
                        struct strings *notes)
{
    struct strings names = { 0 };

    for (size_t i = 0; i < all->count; i++)
        if (all->results[i].finding.status == STATUS_REGRESSED &&
            !text_equal(all->results[i].row->name, worst->row->name))
            strings_note(arena, &names, "%s", all->results[i].row->name);
    if (names.count)
        strings_note(arena, notes, "worse at the bad commit too, and not searched for: %s",
                     strings_join(arena, &names, ", "));
}

bool bisect_compare_ends(const struct bisect_request *request, const struct past_suites *past,
                         const struct commit_rounds *common, struct bisection *result,
                         struct error *err)
{
    struct arena *arena = common->arena;
    struct strings suites = { 0 }; /* of each result */
    struct verdict all = { 0 };
    struct rows known = { 0 };
    struct error failure = { 0 };
    size_t failed = 0;
    bool is_open = false;

    for (size_t i = 0; i < past->suites.count; i++) {
        struct commit_rounds rounds = *common;
        struct verdict verdict = { 0 };

        error_clear(&failure);
        rounds.builder.suite = &past->suites.items[i];
        if (!compare_suite(rounds, &request->selector, result, &known, &verdict, &failure)) {
            /* A suite may be younger than the good commit. */
            if (failure.kind != ERROR_INPUT || ++failed == past->suites.count) {
                *err = failure;
                return false;
            }
            strings_note(arena, common->notes, "suite %s was left out: %s",
                         rounds.builder.suite->name, failure.message);
            is_open = true;
        }
        is_open |= verdict.outcome == OUTCOME_INCONCLUSIVE;
        for (size_t k = 0; k < verdict.count; k++) {
            *ARENA_PUSH(arena, all.results, all.count) = verdict.results[k];
            strings_add(arena, &suites, rounds.builder.suite->name);
        }
    }
    error_clear(&failure);

    const struct result *worst = focus_worst(&all);

    if (!worst && !is_open && focus_choose(arena, &known, &request->selector).count == 0)
        return refuse_pattern(arena, &request->selector, &known, err);
    result->total = worsening_of(worst);
    result->outcome = is_open || !worst ? BISECTION_UNCONFIRMED : BISECTION_NO_SLOWDOWN;
    if (!worst)
        return true;

    struct row *series = arena_copy(arena, worst->row, 1, sizeof *series);

    series->better = worst->better;
    result->series = series;
    result->suite = suites.items[worst - all.results];
    if (worst->finding.status == STATUS_REGRESSED)
        result->outcome = BISECTION_UNDECIDED;
    note_others(arena, &all, worst, common->notes);
    return true;
}
