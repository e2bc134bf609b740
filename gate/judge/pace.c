#include "gate/judge/pace.h"

#include "stats/descriptive.h"

struct pace pace_of(double *changes, size_t count)
{
    if (count < PACE_QUORUM)
        return (struct pace){ 0, 0, 0 };
    double half_rank = 0.5 / (double)(count - 1);

    return (struct pace){ .median = stats_select_median(changes, count),
                          .without_lower = stats_select_quantile(changes, count, 0.5 + half_rank),
                          .without_higher =
                              stats_select_quantile(changes, count, 0.5 - half_rank) };
}
