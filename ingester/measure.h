/* Steps that most harnesses' readers share. */
#ifndef INGESTER_MEASURE_H
#define INGESTER_MEASURE_H

#include "ingester/reader.h"

#define NS_PER_SECOND 1e9

struct measure {
    const char *metric;
    double value;
    const char *unit;
    enum better better;
};

/* In the base unit of the spelling, and with its direction, where unit_lookup knows it. */
struct measure measure_in(const char *metric, double value, const char *unit);

/* A figure that the harness's user named. It has no direction, and never takes one of our names. */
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

/*
 * A required member. Null, NaN and infinity say that it was not measured, which gives NaN and a
 * warning about the benchmark `name`; anything else that is not a number is an error.
 */
bool measure_read(struct reader *reader, const char *name, const cJSON *object, const char *key,
                  double *out, struct error *err);

/* A benchmark that chose not to run: one row, "skipped", which is not a failure. */
void measure_skip(struct reader *reader, const char *reason);

/* Multiplies the values in place, and summarises them. */
struct summary summary_scaled(double *values, size_t count, double scale);

/* Takes the members "median", "mean", "min", "max" and the deviation, each times `scale`. */
void summary_stated(struct summary *summary, const cJSON *object, const char *stddev_key,
                    double scale);

/* How many nanoseconds a unit of time is; an error for any other unit. */
bool time_unit_scale(const char *unit, double *scale, struct error *err);

/* Copies into meta those of the members named that the object has. `keys` ends with NULL. */
void meta_copy(struct reader *reader, const cJSON *object, const char *const *keys);

/* Every member of an object, which may be NULL, as a parameter of the current benchmark. */
void parameters_copy(struct reader *reader, const cJSON *object);

/* "NAME/KEY=VALUE..." in the order of the keys, for an object of strings that may be NULL. */
const char *name_with_parameters(struct arena *arena, const char *name, const cJSON *parameters);

/* A JSON file's contents, for recognising a folder; NULL where it is absent or damaged. */
const cJSON *peek_json(struct arena *arena, const char *path);

typedef bool benchmark_reader(struct reader *reader, const cJSON *benchmark, const char *name,
                              void *context, struct error *err);

/* Reads each item of a list, whose member `name_key` names it. Errors say which item it was. */
bool read_benchmarks(struct reader *reader, const cJSON *list, const char *name_key,
                     benchmark_reader *read, void *context, struct error *err);

#endif
