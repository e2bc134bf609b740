#include "stats/estimate.h"

#include <math.h>

/* The chance that any of the intervals misses, on each side. */
#define TAIL 0.025

/*
 * A runner that seems fast adds to a change, but the change must show as measured too: the interval
 * reaches at least this share of its margin to either side of the measurement.
 */
static const double least_margin_share = 0.25;

struct pool {
    const struct run_change *runs;
    size_t count;
    const struct difference **chosen; /* for each run */
    double *errors;
    double *work;
};

struct run_change stats_plain_change(struct difference change, double freedom)
{
    return (struct run_change){
        .measured = change.size, .own = change, .whole = change, .freedom = freedom
    };
}

/* An end of the interval is one that most runs reach, so that many runs' noise averages out. */
static double error_of(const struct difference *change, size_t count)
{
    size_t majority = count / 2 + 1;

    return sqrt(change->run_variance / (double)majority + change->base_variance);
}

/* The runner is no excuse for a change that stands out even from the differences between runners.
 */
static const struct difference *choose(const struct run_change *run, size_t count, double t)
{
    double own = t * error_of(&run->own, count);
    double whole = t * error_of(&run->whole, count);

    if (run->is_runner_too_fast || run->whole.size.low - whole > run->own.size.low - own)
        return &run->whole;
    return &run->own;
}

/* Half a rank below or above the median: of two runs the better or the worse. */
static double beside_median(double *values, size_t count, int side)
{
    return stats_select_quantile(values, count,
                                 count > 1 ? 0.5 + 0.5 * side / (double)(count - 1) : 0);
}

/* The lower (-1) or upper (1) end of the interval that reaches t standard errors. */
static double end_at(const struct pool *pool, int side, double t)
{
    for (size_t i = 0; i < pool->count; i++) {
        struct interval measured = pool->runs[i].measured;
        struct interval size = pool->chosen[i]->size;
        double margin = t * pool->errors[i];
        double least = least_margin_share * t * error_of(&pool->runs[i].own, pool->count);

        pool->work[i] =
            side < 0 ? fmin(size.low - margin, measured.low - pool->runs[i].slow_mode - least)
                     : fmax(size.high + margin, measured.high + least);
    }
    return beside_median(pool->work, pool->count, side);
}

/* How many standard errors it takes for an end of the interval to reach 0, by bisection. */
static double t_statistic(const struct pool *pool, int side)
{
    enum { HALVINGS = 60 };
    struct interval log_t = { log(1e-3), log(1e9) };

    if (side * end_at(pool, side, 0) >= 0)
        return 0;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (log_t.low + log_t.high) / 2;

        *(side * end_at(pool, side, exp(middle)) < 0 ? &log_t.low : &log_t.high) = middle;
    }
    return exp(log_t.low);
}

/* Sets `out` to the median of an expression in `i` over the runs. */
#define MEDIAN_OF_RUNS(out, pool, expression)                                                      \
    do {                                                                                           \
        for (size_t i = 0; i < (pool).count; i++)                                                  \
            (pool).work[i] = (expression);                                                         \
        (out) = stats_select_median((pool).work, (pool).count);                                    \
    } while (0)

static bool is_beyond_outliers(const struct run_change *run)
{
    return run->whole.size.low > run->whole.outlier_limit ||
           (!run->is_runner_too_fast &&
            fmin(run->own.size.low, run->measured.low) > run->own.outlier_limit);
}

struct estimate stats_estimate(const struct run_change *runs, size_t count, size_t tests)
{
    struct arena scratch = { 0 };
    struct pool pool = { runs, count, ARENA_ARRAY(&scratch, const struct difference *, count),
                         ARENA_ARRAY(&scratch, double, count),
                         ARENA_ARRAY(&scratch, double, count) };
    struct estimate out = { .runs = count };
    size_t whole = 0;
    size_t extreme = 0;
    double freedom = 0;

    MEDIAN_OF_RUNS(freedom, pool, runs[i].freedom);

    double t = stats_t_critical(TAIL / (double)tests, freedom);

    for (size_t i = 0; i < count; i++) {
        pool.chosen[i] = choose(&runs[i], count, t);
        pool.errors[i] = error_of(pool.chosen[i], count);
        whole += pool.chosen[i] == &runs[i].whole;
        extreme += is_beyond_outliers(&runs[i]);
    }
    out.interval = (struct interval){ end_at(&pool, -1, t), end_at(&pool, 1, t) };
    out.p_value =
        fmin(1, 2 * (double)tests *
                    stats_t_tail(fmax(t_statistic(&pool, -1), t_statistic(&pool, 1)), freedom));
    MEDIAN_OF_RUNS(out.error, pool, pool.errors[i]);
    MEDIAN_OF_RUNS(out.measured.low, pool, runs[i].measured.low);
    MEDIAN_OF_RUNS(out.measured.high, pool, runs[i].measured.high);
    MEDIAN_OF_RUNS(out.own.low, pool, pool.chosen[i]->size.low);
    MEDIAN_OF_RUNS(out.own.high, pool, pool.chosen[i]->size.high);
    MEDIAN_OF_RUNS(out.runner, pool, runs[i].runner);
    out.margin = fmax(t * out.error, runs->slow_mode + least_margin_share * t * out.error);
    out.slow_mode = runs->slow_mode;
    out.is_whole = 2 * whole > count;
    out.is_extreme = 2 * extreme >= count;
    arena_release(&scratch);
    return out;
}
