#include "measure/command.h"

#include <math.h>
#include <string.h>

#include "base/decode.h"
#include "base/json_parse.h"
#include "base/metric.h"
#include "base/row_key.h"
#include "base/words.h"
#include "ingester/hints.h"
#include "measure/fresh_output.h"
#include "measure/selection.h"

#define PADDING_VARIABLE "BENCHGATE_PADDING"

/* With this many samples, a cold first one does not move their median. */
enum { SAMPLES_FOR_WARMUP = 3 };

bool measure_parse(const char *name, enum measure *out)
{
    struct arena scratch = { 0 };
    struct strings names = text_split(&scratch, MEASURE_NAMES, '|');
    size_t i = 0;

    while (i < names.count && !text_equal_fold(names.items[i], name))
        i++;
    arena_release(&scratch);
    *out = i < names.count ? (enum measure)i : MEASURE_AUTO;
    return i < names.count;
}

static const char *measure_name(struct arena *arena, enum measure measure)
{
    return text_split(arena, MEASURE_NAMES, '|').items[measure];
}

static void add_whole_command(struct arena *arena, const struct measured_command *command,
                              double amount, struct ingested *out)
{
    static const struct provenance no_run;
    static const struct host no_host;
    const char *measure = measure_name(arena, command->measure);
    bool is_count = command->measure == MEASURE_INSTRUCTIONS;
    const char *name =
        text_or(command->name, is_count ? measure : arena_printf(arena, "%s time", measure));
    const char *runtime = text_or(command->ingest->runtime, "default");
    const char *variant = command->ingest->variant;

    rows_add(arena, &out->rows,
             &(struct row){
                 .run = &no_run,
                 .host = &no_host,
                 .source = command->name || is_count ? COMMAND_SOURCE : "ab",
                 .name = name,
                 .scenario = text_slug(arena, name),
                 .runtime = variant ? arena_printf(arena, "%s@%s", runtime, variant) : runtime,
                 /* A history must not run on from one way of measuring into another. */
                 .benchmark_version = is_count        ? instructions_counter_name(command->counter)
                                      : command->name ? measure
                                                      : NULL,
                 .metric = is_count ? METRIC_INSTRUCTIONS : METRIC_MEDIAN_NS,
                 .unit = is_count ? METRIC_INSTRUCTIONS : "ns",
                 .value = is_count ? amount : round(amount * 1e9),
                 .stddev = NAN,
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
                         const struct process_result *result, struct ingested *out,
                         struct error *err)
{
    const struct bytes *printed = &result->out;
    const char *name = arena_printf(arena, "the %s command's output", command->side);

    if (ingest_bytes(arena, name, printed->data, printed->size, command->ingest, out, err)) {
        command->measure = MEASURE_OUTPUT;
        return true;
    }

    /* A harness runs for a set time, so timing it whole would pass any slowdown. */
    const char *harness = text_or(hint_for_text(printed->data), hint_for_text(result->errors.data));

    if (harness)
        return error_hint(err, "%s; name a file of results with --output, or a suite's \"output\"",
                          harness);
    if (command->measure != MEASURE_AUTO)
        return false;
    /* Text in another encoding may well hold results; what has a NUL is no text. */
    if (text_equal(err->hint, ENCODING_HINT) && !memchr(printed->data, 0, printed->size))
        return error_hint(
            err, "name its encoding with --encoding, or time the commands with --measure wall");
    if (!out->is_not_results || is_damaged_json(arena, printed))
        return error_hint(err, "to time the commands instead, pass --measure wall");
    error_clear(err);
    command->measure = MEASURE_WALL;
    return true;
}

static bool read_results(struct arena *arena, struct measured_command *command, double mark,
                         const struct process_result *result, struct ingested *out,
                         struct error *err)
{
    if (command->output)
        return fresh_output_read(arena, command->output, mark, command->ingest, out, err) ||
               error_wrap(err, "the %s command", command->side);
    return command->measure > MEASURE_OUTPUT || read_printed(arena, command, result, out, err);
}

static void set_namesakes_apart(struct arena *arena, const struct measured_command *command,
                                struct rows *rows)
{
    struct buf key = { 0 };

    for (size_t i = 0; i < rows->count; i++) {
        struct row *row = &rows->items[i];

        if (map_get(command->taken, row_key(&key, row, KEY_BENCHMARK), NULL))
            row->runtime = arena_printf(arena, "%s@%s", row->runtime, command->name);
    }
    buf_release(&key);
}

/* `amount` is in seconds or instructions, as the command's measure has it. */
static bool execute(struct arena *arena, const struct measured_command *command,
                    const struct command_run *run, struct process_result *result, double *amount,
                    struct error *err)
{
    struct shell shell = command->shell;
    const char *narrowed =
        run->asked ? selection_apply(arena, command->only, run->asked, &shell) : NULL;

    if (!narrowed)
        shell = command->shell;
    if (shell.variables.count)
        shell_set(arena, &shell, PADDING_VARIABLE,
                  arena_printf(arena, "%0*d", (int)run->padding, 0));

    const char *text = text_or(narrowed, command->text);

    if (command->measure == MEASURE_INSTRUCTIONS)
        return instructions_count(arena, command->counter, &shell, text, run->seconds, result,
                                  amount, err);

    struct process process = shell_process(arena, &shell, NULL, text);
    double cpu_before = children_cpu_seconds();

    process.timeout_seconds = run->seconds;
    if (!process_run(arena, &process, result, err))
        return false;
    *amount =
        command->measure == MEASURE_CPU ? children_cpu_seconds() - cpu_before : result->seconds;
    return true;
}

bool command_measure(struct arena *arena, struct measured_command *command,
                     const struct command_run *run, struct ingested *out, struct error *err)
{
    double mark = command->output ? fresh_output_mark(arena, command->output) : 0;
    struct process_result result;
    double amount = 0;

    *out = (struct ingested){ 0 };
    command->last_lines = (struct strings){ 0 };
    if (!execute(arena, command, run, &result, &amount, err))
        return false;
    if (result.timed_out)
        return true;
    if (result.status == 0 && read_results(arena, command, mark, &result, out, err)) {
        if (command->measure > MEASURE_OUTPUT)
            add_whole_command(arena, command, amount, out);
        if (command->taken)
            set_namesakes_apart(arena, command, &out->rows);
        return true;
    }
    command->last_lines = shell_last_lines(arena, &result);
    if (result.status == 0)
        return false;
    error_record(err, ERROR_INPUT, "the %s command %s", command->side,
                 shell_ending(arena, &result));
    if (command->last_lines.count)
        error_advise(err, LAST_LINE_HINT "%s",
                     text_trim(arena, command->last_lines.items[command->last_lines.count - 1]));
    return false;
}

/* The harnesses named here run each benchmark for a while, to size its loop, before they time it.
 */
static bool is_warm(const struct row *row)
{
    return row->n >= SAMPLES_FOR_WARMUP || row->samples.count >= SAMPLES_FOR_WARMUP ||
           row_is_failure(row) || row_is_instruction_count(row) ||
           words_contain("google-benchmark|go|criterion|libtest|jmh|mitata|pytest-benchmark|"
                         "benchmarkdotnet|catch2|vitest|benchmarkjs|tinybench|deno|pyperf|asv|"
                         "divan|gungraun|benchmarktools",
                         row->source);
}

bool rows_need_no_warmup(const struct rows *rows)
{
    struct arena scratch = { 0 };
    struct buf key = { 0 };
    struct map all = { 0 };
    struct map warm = { 0 };

    for (size_t i = 0; i < rows->count; i++) {
        map_intern(&scratch, &all, row_key(&key, &rows->items[i], KEY_BENCHMARK));
        if (is_warm(&rows->items[i]))
            map_intern(&scratch, &warm, buf_text(&key));
    }
    buf_release(&key);
    arena_release(&scratch);
    return warm.count == all.count;
}
