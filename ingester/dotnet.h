/* What BenchmarkDotNet's JSON and its Markdown table share, so that both give the same series. */
#ifndef INGESTER_DOTNET_H
#define INGESTER_DOTNET_H

#include "ingester/reader.h"

#define DOTNET_SOURCE "benchmarkdotnet"
#define DOTNET_FAILURE "it did not build, threw or crashed; BenchmarkDotNet's log says why"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DOTNET_GC_UNIT "collections_per_1000_ops"

/* A results folder holds one run several times. */
enum dotnet_export {
    EXPORT_CSV,
    EXPORT_PLAIN_TABLE,
    EXPORT_GITHUB_TABLE,
    EXPORT_BRIEF,
    EXPORT_FULL
};

struct dotnet_pair {
    const char *key;
    const char *value;
};

struct dotnet_pairs {
    struct dotnet_pair *items;
    size_t count;
};

struct dotnet_case {
    const char *name; /* with its parameters, without its job */
    const char *type;
    const char *method;
    const char *title;
    const char *categories; /* where a table shows them */
    struct dotnet_pairs parameters;
    const char *job_id;
    struct dotnet_pairs settings;
    const char *job_runtime; /* as the report describes it, where it does */
};

struct dotnet_report {
    const char *version;
    const char *host_runtime; /* of the launcher, and of each job that names no other */
    bool is_debug_build;
    bool has_debugger;
};

void dotnet_pairs_add(struct arena *arena, struct dotnet_pairs *pairs, const char *key,
                      const char *value);

/* "Prefix.Method(N: 1, Kind: a)", for reports that have no full name. `prefix` may be NULL. */
const char *dotnet_name(struct arena *arena, const char *prefix, const char *method,
                        const struct dotnet_pairs *parameters);

/* The class that a file named as BenchmarkDotNet names it reports on; else NULL. */
const char *dotnet_class_of_file(struct reader *reader, const char *path);

/* Claims the run that the file's folder and name stand for, if it has the usual name. */
void dotnet_claim_file(struct reader *reader, enum dotnet_export rank);

/* Whether an item of "Measurements" is a sample, and not of warming up or before correction. */
bool dotnet_is_result(const cJSON *measurement);

void dotnet_warn_of_setup(struct reader *reader, const struct dotnet_report *report);

/* Begins a benchmark. Its job gives the runtime, and what else the job sets extends the name. */
void dotnet_begin(struct reader *reader, const struct dotnet_report *report,
                  const struct dotnet_case *benchmark);

/* A diagnoser's figure by its id or its heading: NULL for one that is not known. */
struct dotnet_metric {
    const char *id;
    const char *headings; /* separated by "|" */
    const char *metric;
    const char *unit;
};

const struct dotnet_metric *dotnet_metric_known_as(const char *id_or_heading);

/* "CacheMisses" or "CacheMisses/Op" as "cache_misses". */
const char *dotnet_metric_name(struct arena *arena, const char *id_or_heading);

#endif
