#include "measure/command.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>

#include "base/json_parse.h"
#include "base/metric.h"
#include "base/process.h"
#include "base/utf8.h"
#include "measure/fresh_output.h"

enum { LAST_WORDS_COLUMNS = 300 };

static double children_cpu_seconds(void)
{
    struct rusage usage = { 0 };

    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

static bool refuse_failure(struct arena *arena, const struct measured_command *command,
                           const struct process_result *result, struct error *err)
{
    const char *said =
        text_trim(arena, result->errors.size ? result->errors.data : result->out.data);
    const char *last_break = strrchr(said, '\n');

    error_record(err, ERROR_INPUT, "the %s command exited with status %d", command->side,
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

static bool read_printed(struct arena *arena, struct measured_command *command,
                         const struct bytes *printed, struct ingested *out, struct error *err)
{
    const char *name = arena_printf(arena, "the %s command's output", command->side);

    if (ingest_bytes(arena, name, printed->data, printed->size, command->ingest, out, err)) {
        command->measure = MEASURE_OUTPUT;
        return true;
    }
    if (command->measure != MEASURE_AUTO)
        return false;
    if (!out->is_not_results || is_damaged_json(arena, printed))
        return error_hint(err, "to time the commands instead, pass --measure wall");
    error_clear(err);
    command->measure = MEASURE_WALL;
    return true;
}

bool command_measure(struct arena *arena, struct measured_command *command, double seconds,
                     struct ingested *out, struct error *err)
{
    const char *const argv[] = { "/bin/sh", "-c", command->text, NULL };
    double mark = command->output ? fresh_output_mark(arena, command->output) : 0;
    double cpu_before = children_cpu_seconds();
    struct process_result result;

    *out = (struct ingested){ 0 };
    if (!process_run(arena, &(struct process){ .argv = argv, .timeout_seconds = seconds }, &result,
                     err))
        return false;
    if (result.timed_out)
        return true;
    if (result.status != 0)
        return refuse_failure(arena, command, &result, err);
    if (command->output)
        return fresh_output_read(arena, command->output, mark, command->ingest, out, err) ||
               error_wrap(err, "the %s command", command->side);
    if ((command->measure == MEASURE_AUTO || command->measure == MEASURE_OUTPUT) &&
        !read_printed(arena, command, &result.out, out, err))
        return false;
    if (command->measure == MEASURE_WALL)
        add_timing(arena, "wall time", result.seconds, out);
    if (command->measure == MEASURE_CPU)
        add_timing(arena, "cpu time", children_cpu_seconds() - cpu_before, out);
    return true;
}
