/*
 * Times the statistics within the process, and prints the CPU seconds of the fastest round.
 *     verdict bootstrap
 *     verdict judge SERIES PAST_RUNS SAMPLES
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "gate/judge.h"
#include "stats/bootstrap.h"
#include "stats/random.h"

enum { ROUNDS = 5, SAMPLES_A_SIDE = 100, RESAMPLES = 10000 };

static double *draw(struct arena *arena, size_t count, struct random *random)
{
    double *values = ARENA_ARRAY(arena, double, count);

    for (size_t i = 0; i < count; i++)
        values[i] = 100 * exp(0.05 * random_normal(random));
    return values;
}

static double time_bootstrap(struct arena *arena, struct random *random)
{
    struct sampled_run sides[] = {
        { .samples = draw(arena, SAMPLES_A_SIDE, random), .count = SAMPLES_A_SIDE },
        { .samples = draw(arena, SAMPLES_A_SIDE, random), .count = SAMPLES_A_SIDE },
    };
    clock_t start = clock();

    for (size_t i = 0; i < COUNT_OF(sides); i++)
        stats_bootstrap_error(&sides[i], 1, (struct resampling){ NULL, 1, RESAMPLES });
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static double time_judge(struct arena *arena, struct random *random, size_t count, size_t past,
                         size_t samples)
{
    struct provenance *runs = ARENA_ARRAY(arena, struct provenance, past + 1);
    static const struct host host;
    struct suite suite = { .series = ARENA_ARRAY(arena, struct suite_series, count),
                           .count = count,
                           .past_runs = ARENA_ARRAY(arena, const struct provenance *, past),
                           .past_count = past,
                           .head_count = 1,
                           .assumed_noise = 0.05,
                           .family_size = count };

    for (size_t j = 0; j < past; j++) {
        runs[j].run_id = arena_printf(arena, "%zu", j);
        suite.past_runs[j] = &runs[j];
    }
    for (size_t i = 0; i < count; i++) {
        struct row *rows = ARENA_ARRAY(arena, struct row, past + 1);
        const struct row **cells = ARENA_ARRAY(arena, const struct row *, past + 1);

        for (size_t j = 0; j <= past; j++) {
            rows[j] =
                (struct row){ .run = &runs[j], .host = &host, .value = *draw(arena, 1, random) };
            rows[j].samples = (struct samples){ draw(arena, samples, random), samples, NULL, 0 };
            cells[j] = &rows[j];
        }
        suite.series[i] =
            (struct suite_series){ BETTER_LOWER, true, 1.05, 0, cells, cells + past, NULL };
    }
    clock_t start = clock();

    judge_suite(arena, &suite);
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

int main(int argc, char **argv)
{
    struct random random = random_seeded(1);
    double fastest = INFINITY;

    for (int round = 0; round < ROUNDS; round++) {
        struct arena arena = { 0 };

        fastest = fmin(fastest, argc == 5 ? time_judge(&arena, &random, strtoul(argv[2], NULL, 10),
                                                       strtoul(argv[3], NULL, 10),
                                                       strtoul(argv[4], NULL, 10))
                                          : time_bootstrap(&arena, &random));
        arena_release(&arena);
    }
    printf("%g\n", fastest);
    return 0;
}
