/* Steps that the readers of JSON reports share. */
#ifndef INGESTER_REPORT_JSON_H
#define INGESTER_REPORT_JSON_H

#include "ingester/measure.h"

/*
 * A required member. Null, NaN and infinity say that it was not measured, which gives NaN and a
 * warning about the benchmark `name`; anything else that is not a number is an error.
 */
bool measure_read(struct reader *reader, const char *name, const cJSON *object, const char *key,
                  double *out, struct error *err);

/* Takes the members "median", "mean", "min", "max" and the deviation, each times `scale`. */
void summary_stated(struct summary *summary, const cJSON *object, const char *stddev_key,
                    double scale);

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
