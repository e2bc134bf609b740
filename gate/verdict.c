#include "gate/verdict.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"

enum { NAME_COLUMNS_IN_SENTENCE = 40 };

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = { "pass", "fail", "inconclusive", "no-baseline" };

    return names[outcome];
}

const char *status_name(enum status status)
{
    static const char *const names[STATUS_COUNT] = {
        "failed", "regressed", "suspect", "missing", "accepted", "improved", "new", "unchanged",
    };

    return names[status];
}

struct finding finding_without_numbers(enum status status, const char *reason)
{
    return (struct finding){
        .status = status,
        .base = NAN,
        .head = NAN,
        .ratio = NAN,
        .ratio_sd = NAN,
        .ci_low = NAN,
        .ci_high = NAN,
        .p_value = NAN,
        .noise = NAN,
        .smallest_detectable = NAN,
        .method = "none",
        .reason = reason,
    };
}

double result_worsening(const struct result *result)
{
    double ratio = result->finding.ratio;

    return result->better == BETTER_HIGHER ? 1 / ratio : ratio;
}

bool result_is_flagged(const struct result *result)
{
    return result->finding.status == STATUS_REGRESSED || result->finding.status == STATUS_SUSPECT;
}

/* A change from zero has no ratio, and is the largest there is. */
static double severity(const struct result *result)
{
    double worsening = result_worsening(result);

    if (isnan(worsening))
        return result_is_flagged(result) ? INFINITY : 1;
    return result->finding.status == STATUS_IMPROVED ? 1 / worsening : worsening;
}

static int compare_results(const void *a, const void *b)
{
    const struct result *first = a;
    const struct result *second = b;
    const char *texts[][2] = {
        { first->row->source, second->row->source },
        { first->row->name, second->row->name },
        { first->row->runtime, second->row->runtime },
        { first->row->metric, second->row->metric },
        { first->row->host->label, second->row->host->label },
        { first->row->unit, second->row->unit },
        { first->row->benchmark_version, second->row->benchmark_version },
    };
    int order = 0;

    if (first->finding.status != second->finding.status)
        return first->finding.status < second->finding.status ? -1 : 1;
    if (first->warn_only != second->warn_only)
        return first->warn_only ? 1 : -1;
    if (severity(first) != severity(second))
        return severity(first) > severity(second) ? -1 : 1;
    for (size_t i = 0; !order && i < COUNT_OF(texts); i++)
        order = text_compare(texts[i][0], texts[i][1]);
    return order;
}

size_t verdict_counting(const struct verdict *verdict, enum status status)
{
    size_t count = 0;

    for (size_t i = 0; i < verdict->count; i++)
        count += verdict->results[i].finding.status == status && !verdict->results[i].warn_only;
    return count;
}

static enum outcome outcome_of(const struct verdict *verdict)
{
    for (size_t i = 0; i < verdict->count; i++) {
        const struct result *result = &verdict->results[i];

        if (!result->warn_only &&
            (result->finding.status <= STATUS_REGRESSED || result->is_required))
            return OUTCOME_FAIL;
    }
    if (verdict_counting(verdict, STATUS_SUSPECT) || verdict->has_silent_job)
        return OUTCOME_INCONCLUSIVE;
    if (verdict->compared == 0)
        return OUTCOME_NO_BASELINE;
    return verdict->absent_jobs.count ? OUTCOME_INCONCLUSIVE : OUTCOME_PASS;
}

void verdict_finish(struct verdict *verdict)
{
    if (verdict->count)
        qsort(verdict->results, verdict->count, sizeof *verdict->results, compare_results);
    verdict->compared = 0;
    for (int status = 0; status < STATUS_COUNT; status++)
        verdict->by_status[status] = 0;
    for (size_t i = 0; i < verdict->count; i++) {
        const struct finding *finding = &verdict->results[i].finding;

        verdict->by_status[finding->status]++;
        verdict->compared += !isnan(finding->base) && !isnan(finding->head);
    }
    verdict->outcome = outcome_of(verdict);
}

/* The worst result of a status, as " (parse, ×1.52)". */
static const char *example_of(struct arena *arena, const struct verdict *verdict,
                              enum status status)
{
    const struct result *result = verdict->results;

    while (result->finding.status != status)
        result++;

    const char *name = utf8_shorten(arena, result->row->name, NAME_COLUMNS_IN_SENTENCE);
    const char *lead = verdict->by_status[status] > 1 ? "worst: " : "";

    if (!isfinite(result->finding.ratio))
        return arena_printf(arena, " (%s%s)", name, *lead ? ", …" : "");
    return arena_printf(arena, " (%s%s, ×%.2f)", lead, name, result->finding.ratio);
}

const char *verdict_sentence(struct arena *arena, const struct verdict *verdict)
{
    struct strings parts = { 0 };
    size_t warned = 0;

    for (enum status status = 0; status < STATUS_UNCHANGED; status++) {
        bool is_alarm = status <= STATUS_SUSPECT;
        size_t count = is_alarm ? verdict_counting(verdict, status) : verdict->by_status[status];

        warned += verdict->by_status[status] - count;
        if (count)
            strings_note(arena, &parts, "%zu %s%s", count, status_name(status),
                         is_alarm && !parts.count ? example_of(arena, verdict, status) : "");
        if (status == STATUS_SUSPECT && verdict->absent_jobs.count)
            strings_note(arena, &parts, "%zu job%s absent", verdict->absent_jobs.count,
                         text_plural(verdict->absent_jobs.count));
    }
    if (warned)
        strings_note(arena, &parts, "%zu warning%s", warned, text_plural(warned));

    bool is_empty = verdict->compared == 0 && verdict->outcome != OUTCOME_FAIL;
    const char *opening = is_empty                           ? "nothing was compared"
                          : verdict->outcome != OUTCOME_PASS ? ""
                          : warned                           ? "nothing that fails"
                                                             : "no regression";

    return arena_printf(arena, "%s%s%s; compared %zu of %zu series", opening,
                        *opening && parts.count ? ", " : "", strings_join(arena, &parts, ", "),
                        verdict->compared, verdict->count);
}
