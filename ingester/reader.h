/*
 * What a format builds its rows with: fill in `host` and `run`, then for each benchmark call
 * reader_begin and add its metrics. Everything passed in is copied. Slugs, repeated names, naming
 * rules, thinning and limits are dealt with here.
 */
#ifndef INGESTER_READER_H
#define INGESTER_READER_H

#include "base/json_writer.h"
#include "base/metric.h"
#include "ingester/input.h"
#include "ingester/samples.h"

struct reader {
    struct arena *scratch;     /* lives as long as the JSON document, text or folder */
    const struct input *input; /* the file being read; NULL in a folder until one is loaded */
    /* What the report states. Each starts empty, and holds for the benchmarks begun afterwards. */
    struct host host;
    struct provenance run;
    const char *source; /* only where it is not the format's own */
    const char *runtime;
    const char *runtime_version;
    const char *benchmark_version;
    /* Members put here go into the meta of every row of the current benchmark. */
    struct json_writer *meta;
    /*
     * For console formats: what the last digit of the figures added next stood for, in their unit.
     * It is 0, which means exact, at the start of each benchmark.
     */
    double rounded_to;
    struct parser *parser; /* private */
};

/* Call it once for each benchmark: a name that comes again under one runtime is numbered. */
void reader_begin(struct reader *reader, const char *name);

/*
 * The name and runtime, unnumbered, under which earlier releases stored the current benchmark; NULL
 * for one that is the same. `was_split` says that they stored it as several numbered ones.
 */
void reader_formerly(struct reader *reader, const char *name, const char *runtime, bool was_split);

/*
 * Starts another report of a file, as each JSON document does by itself. Reports of one `program`
 * are repeats, whose samples are pooled. With NULL, so are those that list the same benchmarks.
 */
void reader_report(struct reader *reader, const char *program);

/* The same for a report below a title, which may be NULL. Those of two titles are no repeats. */
void reader_titled_report(struct reader *reader, const char *title);

/* A parameter of the current benchmark, for meta.params and naming rules. It is not the name. */
void reader_parameter(struct reader *reader, const char *name, const char *value);

/* One row, in the unit given. A value that is not finite was not measured, and adds nothing. */
void reader_metric(struct reader *reader, const char *metric, double value, const char *unit,
                   enum better better);

/* The same for a row that carries the summary's n, stddev and samples. */
void reader_sampled(struct reader *reader, const char *metric, double value, const char *unit,
                    enum better better, const struct summary *summary);

/* The direction that the caller gave for free-form metrics, if any. */
enum better reader_given_direction(struct reader *reader);

/* A JSON object or NULL as the meta of the rows that follow, in a benchmark that has no other. */
void reader_metric_meta(struct reader *reader, const char *meta);

/* median_ns and mean_ns with the samples, then stddev_ns, min_ns and max_ns: those known. */
void reader_timing(struct reader *reader, const struct summary *ns);

/* Makes the current benchmark a failure, whose only row is "error". `message` may be NULL. */
void reader_failure(struct reader *reader, const char *message);

/* A whole row, outside any benchmark. Nothing is copied, so build it in reader_arena. */
bool reader_row(struct reader *reader, const struct row *row, struct error *err);
struct arena *reader_arena(struct reader *reader);
const struct report_file *reader_file(struct reader *reader);

/* A warning about the current file, which is named before it. */
void reader_warn(struct reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/*
 * Call it after setting an error that says why this file is not results. The error then stands
 * only if the file was named; in a folder the file is passed over. Returns false.
 */
bool reader_decline(struct reader *reader);

/* A commit that the input describes. */
void reader_commit(struct reader *reader, const struct commit *commit);

/* A record that saved_profile_add wrote. Its benchmark's rows may come before or after it. */
void reader_profile(struct reader *reader, const cJSON *record);

/*
 * Says that the rows which follow, up to the document's end or the next call, are one export of the
 * run called `key`. Of the exports that share a key only the first of the highest rank counts.
 * Calls with no rows between them give one export several keys. A NULL key claims nothing.
 */
void reader_export(struct reader *reader, const char *key, int rank);

/* `size` zeroed bytes that this format keeps from one document of a file to the next. */
void *reader_state(struct reader *reader, size_t size);
struct arena *reader_state_arena(struct reader *reader);

/* The path of a file beside the current one; NULL when that came from standard input. */
const char *reader_sibling(struct reader *reader, const char *name);

/*
 * Reads one more JSON file for this format, into `arena`. It enters the checksum, is not read
 * again by the walk, and is the report file of the benchmarks begun afterwards. Errors name it.
 */
bool reader_load_json(struct reader *reader, struct arena *arena, const char *path,
                      const cJSON **root, struct error *err);

/* Reads a file that this one points to, in whatever format, unless it has been read already. */
bool reader_follow(struct reader *reader, const char *path, struct error *err);

/* Sets os_type, os_platform and os_arch from any texts that name them; either may be NULL. */
void reader_system(struct reader *reader, const char *os, const char *arch);

#endif
