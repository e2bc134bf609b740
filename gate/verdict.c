#include "gate/verdict.h"

#include <math.h>
#include <stdlib.h>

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

double result_worsening(const struct result *result)
{
    double ratio = result->finding.ratio;

    return result->better == BETTER_HIGHER ? 1 / ratio : ratio;
}

bool result_is_flagged(const struct result *result)
{
    return result->finding.status == STATUS_REGRESSED || result->finding.status == STATUS_SUSPECT;
}

bool result_is_uncompared(const struct result *result)
{
    return result->finding.status == STATUS_MISSING && !result->warn_only;
}

bool result_fails(const struct result *result)
{
    return !result->warn_only &&
           (result->finding.status <= STATUS_REGRESSED || result->is_required);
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

const struct result *verdict_worst(const struct verdict *verdict, enum status status)
{
    for (size_t i = 0; i < verdict->count; i++)
        if (verdict->results[i].finding.status == status && !verdict->results[i].warn_only)
            return &verdict->results[i];
    return NULL;
}

bool verdict_may_blame_base(const struct verdict *verdict)
{
    return verdict->unmeasured.count &&
           (verdict->outcome == OUTCOME_FAIL || verdict->outcome == OUTCOME_INCONCLUSIVE);
}

static enum outcome outcome_of(const struct verdict *verdict)
{
    for (size_t i = 0; i < verdict->count; i++)
        if (result_fails(&verdict->results[i]))
            return OUTCOME_FAIL;
    if (verdict->is_unrelated)
        return OUTCOME_NO_BASELINE;
    if (verdict_counting(verdict, STATUS_SUSPECT) || verdict_counting(verdict, STATUS_MISSING))
        return OUTCOME_INCONCLUSIVE;
    return verdict->compared || verdict->by_status[STATUS_ACCEPTED] ? OUTCOME_PASS
                                                                    : OUTCOME_NO_BASELINE;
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
