/* A made-up suite to judge: every series reads 100, times its noise and whatever a test plants. */
#ifndef TESTS_UNIT_SUPPORT_MADE_SUITE_H
#define TESTS_UNIT_SUPPORT_MADE_SUITE_H

#include "gate/judge.h"

struct recipe {
    size_t series;
    size_t past;  /* runs, each of its own commit */
    size_t heads; /* runs under test */
    double noise;
    double runner_noise; /* which all series of a run share */
    uint64_t seed;
};

/* The runs are numbered through: the past ones first, then those under test. */
struct made_suite {
    struct arena *arena;
    struct suite suite;
    struct provenance *runs;
    struct row *rows;
    size_t run_count;
};

struct made_suite make_suite(struct arena *arena, struct recipe recipe);

/* A number of series, from one to many, which the seeds take in turn. */
size_t made_size(uint64_t seed);

struct row *made_row(const struct made_suite *made, size_t series, size_t run);

/* Multiplies a series in the runs from `first` up to `end`, or to the last. */
void made_scale(const struct made_suite *made, size_t series, size_t first, size_t end,
                double factor);
void made_step(const struct made_suite *made, size_t series, size_t first, double factor);

/* Puts every run on a hosted runner. */
void made_host(const struct made_suite *made);

/* Also checks what must hold of every finding, such as that its interval agrees with its status. */
struct finding *made_judge(const struct made_suite *made);

/* How many of the findings have the status. */
size_t made_count(const struct made_suite *made, enum status status);

#endif
