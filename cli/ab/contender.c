#include "cli/ab/contender.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>

#include "base/json_parse.h"
#include "base/metric.h"
#include "base/process.h"
#include "base/utf8.h"
#include "cli/ab/fresh_output.h"

enum { LAST_WORDS_COLUMNS = 300 };

static double children_cpu_seconds(void)
{
    struct rusage usage = { 0 };

    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

static bool refuse_failure(struct arena *arena, const struct contender *contender,
                           const struct process_result *result, struct error *err)
{
    const char *said =
        text_trim(arena, result->errors.size ? result->errors.data : result->out.data);
    const char *last_break = strrchr(said, '\n');

    error_record(err, ERROR_INPUT, "the %s command exited with status %d", contender->side,
                 result->status);
    if (*said)
        error_advise(err, "its last line was: %s",
                     utf8_shorten(arena, last_break ? last_break + 1 : said, LAST_WORDS_COLUMNS));
    return false;
}

static void add_timing(struct arena *arena, const char *name, double seconds, struct ingested *out)
{
    static const struct provenance no_run;
    static const struct host no_host;

    rows_add(arena, &out->rows,
             &(struct row){ .run = &no_run,
                            .host = &no_host,
                            .source = "ab",
                            .name = name,
                            .scenario = text_slug(arena, name),
                            .runtime = "default",
                            .metric = METRIC_MEDIAN_NS,
                            .unit = "ns",
                            .value = round(seconds * 1e9),
                            .better = BETTER_LOWER });
}

/* A harness that broke off leaves this, so it is a fault rather than a program's chatter. */
static bool is_damaged_json(struct arena *arena, const struct bytes *printed)
{
    struct json_cursor cursor = { .at = printed->data + strspn(printed->data, " \t\r\n"),
                                  .end = printed->data + printed->size };
    const cJSON *root;

    return *cursor.at == '{' && cursor.at[1 + strspn(cursor.at + 1, " \t\r\n")] == '"' &&
           !json_read(arena, &cursor, &root);
}

static bool read_printed(struct arena *arena, struct contender *contender,
                         const struct bytes *printed, struct ingested *out, struct error *err)
{
    const char *name = arena_printf(arena, "the %s command's output", contender->side);

    if (ingest_bytes(arena, name, printed->data, printed->size, contender->reading, out, err)) {
        contender->measure = MEASURE_OUTPUT;
        return true;
    }
    if (contender->measure != MEASURE_AUTO)
        return false;
    if (!out->is_not_results || is_damaged_json(arena, printed))
        return error_hint(err, "to time the commands instead, pass --measure wall");
    error_clear(err);
    contender->measure = MEASURE_WALL;
    return true;
}

bool contender_run(struct arena *arena, struct contender *contender, double seconds,
                   struct ingested *out, struct error *err)
{
    const char *const argv[] = { "/bin/sh", "-c", contender->command, NULL };
    double mark = contender->output ? fresh_output_mark(arena, contender->output) : 0;
    double cpu_before = children_cpu_seconds();
    struct process_result result;

    *out = (struct ingested){ 0 };
    if (!process_run(arena, &(struct process){ .argv = argv, .timeout_seconds = seconds }, &result,
                     err))
        return false;
    if (result.timed_out)
        return true;
    if (result.status != 0)
        return refuse_failure(arena, contender, &result, err);
    if (contender->output)
        return fresh_output_read(arena, contender->output, mark, contender->reading, out, err) ||
               error_wrap(err, "the %s command", contender->side);
    if ((contender->measure == MEASURE_AUTO || contender->measure == MEASURE_OUTPUT) &&
        !read_printed(arena, contender, &result.out, out, err))
        return false;
    if (contender->measure == MEASURE_WALL)
        add_timing(arena, "wall time", result.seconds, out);
    if (contender->measure == MEASURE_CPU)
        add_timing(arena, "cpu time", children_cpu_seconds() - cpu_before, out);
    return true;
}
