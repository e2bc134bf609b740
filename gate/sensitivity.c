#include "gate/sensitivity.h"

#include <math.h>

/* A series whose noise could hide a slowdown of this size is not guarded to any purpose. */
static const double too_noisy_from = 0.5;

static bool is_too_noisy(const struct finding *finding)
{
    /* A large min_change, or min_difference on a small value, is a choice and not noise. */
    return finding->smallest_detectable >= too_noisy_from && finding->is_limited_by_noise;
}

struct sensitivity sensitivity_of(struct arena *arena, const struct verdict *verdict)
{
    struct sensitivity guarded = { NAN, NAN, { 0 } };
    struct sensitivity all = guarded;

    for (size_t i = 0; i < verdict->count; i++) {
        const struct result *result = &verdict->results[i];
        double smallest = result->finding.smallest_detectable;

        if (result->warn_only)
            continue;
        all.least = fmin(all.least, smallest);
        all.most = fmax(all.most, smallest);
        if (is_too_noisy(&result->finding)) {
            strings_add(arena, &guarded.too_noisy, result->row->name);
        } else {
            guarded.least = fmin(guarded.least, smallest);
            guarded.most = fmax(guarded.most, smallest);
        }
    }
    all.too_noisy = guarded.too_noisy;
    return isnan(guarded.least) ? all : guarded;
}

const char *slowdown_in_words(struct arena *arena, double share)
{
    double percent = 100 * share * (1 - 1e-9);

    return percent < 1 ? arena_printf(arena, "%.2g%%", 100 * share)
                       : arena_printf(arena, "%.0f%%", ceil(percent));
}
