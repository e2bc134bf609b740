#include "gate/to_accept.h"

#include <math.h>

#include "base/row_key.h"

/* With no --ratio, a slowdown is accepted up to the end of its interval, within these margins. */
#define LEAST_HEADROOM 1.02
#define MOST_HEADROOM 1.15

static double ratio_with_headroom(const struct result *result)
{
    const struct finding *finding = &result->finding;
    double worsening = result_worsening(result);
    double far_end = result->better == BETTER_HIGHER ? 1 / finding->ci_low : finding->ci_high;

    /* A change from zero has no ratio, and any acceptance covers it. */
    if (!isfinite(worsening))
        return LEAST_HEADROOM;
    return ceil(100 * fmin(fmax(far_end, worsening * LEAST_HEADROOM), worsening * MOST_HEADROOM)) /
           100;
}

static struct map compared_series(struct arena *arena, const struct verdict *verdict)
{
    struct map compared = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < verdict->count; i++)
        if (!isnan(verdict->results[i].finding.base) && !isnan(verdict->results[i].finding.head))
            map_intern(arena, &compared, row_key(&key, verdict->results[i].row, KEY_METRIC));
    buf_release(&key);
    return compared;
}

/* What other hosts still compare is absent only on its own, and stays required on them. */
static const char *host_of_absence(struct arena *arena, const struct map *compared,
                                   const struct row *row)
{
    struct buf key = { 0 };
    bool is_compared = map_get(compared, row_key(&key, row, KEY_METRIC), NULL);

    buf_release(&key);
    return is_compared ? text_as_pattern(arena, text_or(row->host->runner_label, row->host->label))
                       : NULL;
}

struct acceptances verdict_to_accept(struct arena *arena, const struct verdict *verdict,
                                     const struct acceptance *wanted)
{
    struct selector selector = acceptance_selector(wanted);
    struct map compared = compared_series(arena, verdict);
    struct acceptances made = { 0 };

    for (size_t i = 0; i < verdict->count; i++) {
        const struct result *result = &verdict->results[i];
        bool is_slowdown = result_is_flagged(result) && wanted->max_ratio != RATIO_OF_ABSENCE &&
                           !text_equal(result->finding.method, "budget");

        if (!(is_slowdown || result_is_uncompared(result)) ||
            !selector_matches(&selector, result->row))
            continue;

        struct acceptance *one = ARENA_PUSH(arena, made.items, made.count);

        *one = *wanted;
        one->source = text_as_pattern(arena, result->row->source);
        one->scenario = text_as_pattern(arena, result->row->name);
        one->runtime = text_as_pattern(arena, result->row->runtime);
        one->metric = text_as_pattern(arena, result->row->metric);
        if (!is_slowdown) {
            one->max_ratio = RATIO_OF_ABSENCE;
            one->host = host_of_absence(arena, &compared, result->row);
        } else if (one->max_ratio == 0) {
            one->max_ratio = ratio_with_headroom(result);
        }
    }
    return made;
}
