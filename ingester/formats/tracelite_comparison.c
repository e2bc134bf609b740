/* tracelite's compare file: one scenario, repeated on each of several libraries, the peers. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "ingester/formats/tracelite.h"
#include "ingester/report_json.h"
#include "ingester/sample_set.h"

#define CENTRAL "measured_elapsed_ns"

static struct measure figure(struct arena *arena, const char *metric, double value)
{
    return text_ends_with(metric, "_ns") ? measure_in(metric, value, "ns")
                                         : measure_custom(arena, metric, value, "count");
}

static void add_repetition(struct sample_set *set, struct sampled_benchmark *peer,
                           const cJSON *sample)
{
    static const char *const keys[] = {
        CENTRAL,
        "elapsed_ns",
        "setup_elapsed_ns",
        "warmup_elapsed_ns",
        "child_elapsed_ns",
        "trace_duration_ns",
        "events",
        "spans",
    };
    struct arena *arena = set->arena;
    const cJSON *groups = json_array(sample, "span_groups");
    double traced = groups ? 0 : NAN;

    for (size_t i = 0; i < COUNT_OF(keys); i++)
        sample_set_add(set, peer, figure(arena, keys[i], json_number(sample, keys[i])));
    JSON_EACH (counter, json_object(sample, "diagnostics"))
        sample_set_add(set, peer, figure(arena, counter->string, cJSON_GetNumberValue(counter)));
    JSON_EACH (group, groups) {
        traced += json_number(group, "total_ns");
        if (!text_equal(json_string(group, "span_name"), "sqlite3_step"))
            continue;
        sample_set_add(set, peer, figure(arena, "sqlite3_step_count", json_number(group, "count")));
        sample_set_add(set, peer,
                       figure(arena, "sqlite3_step_total_ns", json_number(group, "total_ns")));
    }
    sample_set_add(set, peer, figure(arena, "trace_span_total_ns", traced));
}

/* Graph data keeps the statistics only. tracelite's deviation divides by n, and ours by n - 1. */
static void write_statistics(struct reader *reader, const cJSON *summaries)
{
    JSON_EACH (stated, summaries) {
        struct summary summary = summary_scaled(NULL, 0, 1);
        struct measure measure =
            figure(reader->scratch, stated->string, json_number(stated, "median"));
        double n = (double)(summary.n = json_integer(stated, "count", 0));

        if (n > 1)
            summary.stddev = json_number(stated, "stddev") * sqrt(n / (n - 1));
        if (n > 0)
            reader_sampled(reader, measure.metric, measure.value, measure.unit, measure.better,
                           &summary);
    }
}

/* The first text that a repetition has under the key, without any stack trace after it. */
static const char *first_remark(struct arena *arena, const cJSON *peer, const char *key)
{
    JSON_EACH (sample, json_array(peer, "samples")) {
        const char *text = text_trim(arena, text_or(json_string(sample, key), ""));
        struct strings lines = text_split(arena, text, '\n');

        /* Dart gives "Unhandled exception:" a line of its own. */
        if (lines.count > 1 && text_ends_with(lines.items[0], ":"))
            return lines.items[1];
        if (*text)
            return lines.items[0];
    }
    return NULL;
}

static bool read_peer(struct reader *reader, const cJSON *peer, struct error *err)
{
    struct arena *arena = reader->scratch;
    struct sample_set set = { .arena = arena };
    struct sampled_benchmark *repetitions = sample_set_benchmark(&set, "");
    const char *status = NULL;

    if (!json_need_string(peer, "status", &status, err))
        return false;
    if (text_equal(status, "unsupported")) {
        measure_skip(reader, first_remark(arena, peer, "unsupported_reason"));
        return true;
    }
    if (!text_equal(status, "ok")) {
        const char *remark = first_remark(arena, peer, "stderr");

        reader_failure(reader, arena_printf(arena, "the peer's status is \"%s\"%s%s", status,
                                            remark ? ": " : "", text_or(remark, "")));
        return true;
    }
    JSON_EACH (sample, json_array(peer, "samples")) {
        double central = 0;

        if (!text_equal(json_string(sample, "status"), "ok"))
            return error_set(err, ERROR_INPUT, "its status is \"ok\", but a repetition's is not");
        if (!json_need_number(sample, CENTRAL, &central, err))
            return false;
        add_repetition(&set, repetitions, sample);
    }
    if (repetitions->metric_count)
        sample_set_write(reader, repetitions);
    else
        write_statistics(reader, json_object(peer, "summary"));
    return true;
}

/* No file names its run, but its total times tell it from any other. */
static const char *fingerprint(struct reader *reader, const char *name, const cJSON *peers)
{
    uint64_t sum = 0;

    JSON_EACH (peer, peers) {
        const cJSON *times = json_object(json_object(peer, "summary"), CENTRAL);

        if (!times)
            return NULL;
        sum += hash_text(arena_printf(reader->scratch, "%s %.17g %.17g",
                                      text_or(json_string(peer, "peer"), ""),
                                      json_number(times, "mean"), json_number(times, "max")));
    }
    return arena_printf(reader->scratch, "tracelite %s %s %" PRIx64,
                        text_or(reader->run.run_id, ""), name, sum);
}

static void read_environment(struct reader *reader, const cJSON *environment)
{
    const char *dart = json_string(environment, "dart_version");

    reader_system(reader, json_string(environment, "operating_system"), dart);
    reader->host.os_version = json_string(environment, "operating_system_version");
    reader->host.cpu_logical_cores = json_integer(environment, "number_of_processors", 0);
    reader->runtime_version =
        dart ? arena_strndup(reader->scratch, dart, strcspn(dart, " ")) : NULL;
}

bool tracelite_read_comparison(struct reader *reader, const cJSON *comparison,
                               enum tracelite_rank rank, struct error *err)
{
    static const char *const kept[] = { "generated_at", "runner", NULL };
    const char *name = NULL;
    const cJSON *peers = NULL;

    if (!json_need_string(comparison, "scenario", &name, err) ||
        !json_need_array(comparison, "peers", &peers, err))
        return false;
    if (json_member(comparison, "rows"))
        name = arena_printf(reader->scratch, "%s/rows=%" PRId64, name,
                            json_integer(comparison, "rows", 0));
    reader_export(reader, fingerprint(reader, name, peers), (int)rank);
    read_environment(reader, json_object(comparison, "environment"));
    JSON_EACH (peer, peers) {
        if (!json_need_string(peer, "peer", &reader->runtime, err))
            return false;
        reader_begin(reader, name);
        meta_copy(reader, comparison, kept);
        parameters_copy(reader, json_object(comparison, "workload"));
        if (!read_peer(reader, peer, err))
            return error_wrap(err, "peer \"%s\"", reader->runtime);
    }
    return true;
}
