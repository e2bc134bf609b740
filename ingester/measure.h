/* One value of a benchmark, with its metric, unit and direction. */
#ifndef INGESTER_MEASURE_H
#define INGESTER_MEASURE_H

#include "ingester/reader.h"

#define NS_PER_SECOND 1e9

struct measure {
    const char *metric;
    double value;
    const char *unit;
    enum better better;
    double rounded_to; /* as in the reader */
};

/* In the base unit of the spelling, and with its direction, where unit_lookup knows it. */
struct measure measure_in(const char *metric, double value, const char *unit);

/* The same for a printed number, whose last digit stood for `last_digit` of that unit. */
struct measure measure_printed(const char *metric, double value, double last_digit,
                               const char *unit);

/* A figure that the harness's user named. It never takes one of our names. A rate is better higher.
 */
struct measure measure_custom(struct arena *arena, const char *name, double value,
                              const char *unit);

/* The same beside a harness's own figures, whose names it does not take either. */
struct measure measure_counter(struct arena *arena, const char *name, double value,
                               const char *unit);

/*
 * For a script's own figure: the "better" that `entry` states, else the caller's, else the unit's.
 */
struct measure measure_directed(struct reader *reader, const cJSON *entry, struct measure measure);

void measure_write(struct reader *reader, struct measure measure);

/* A time that is lower when better, and a figure that only describes. */
void measure_time(struct reader *reader, const char *metric, double ns);
void measure_count(struct reader *reader, const char *metric, double count);

/* A benchmark that chose not to run: one row, "skipped", which is not a failure. */
void measure_skip(struct reader *reader, const char *reason);

/* How many nanoseconds a unit of time is; an error for any other unit. */
bool time_unit_scale(const char *unit, double *scale, struct error *err);

#endif
