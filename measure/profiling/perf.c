#include "measure/profiling/perf.h"

#include <stdlib.h>
#include <string.h>

enum { PROBE_SECONDS = 60 };

/* perf heads its reason with a line that says only "Error:". */
static const char *reason_of(struct arena *arena, const struct process_result *result)
{
    struct strings said = text_split(arena, result->errors.data, '\n');
    size_t first = said.count > 1 && text_equal(said.items[0], "Error:");

    if (result->timed_out)
        return "it did not end within the time limit";
    return text_or(text_trim(arena, said.items[first]), shell_ending(arena, result));
}

static bool try_wrapper(struct arena *arena, const struct shell *shell,
                        const struct strings *wrapper, struct error *err)
{
    struct process process = shell_process(arena, shell, wrapper, ":");
    struct process_result result;

    process.timeout_seconds = PROBE_SECONDS;
    return process_run(arena, &process, &result, err) &&
           (result.status == 0 || error_set(err, ERROR_SERVICE, "%s cannot record here: %s",
                                            wrapper->items[0], reason_of(arena, &result)));
}

bool perf_wrapper(struct arena *arena, const struct shell *shell, const char *data, int frequency,
                  struct strings *out, struct error *err)
{
    /* perf often cannot unwind a child at a random address. Containers may forbid fixing it. */
    struct strings fixed = text_split(arena, "setarch -R", ' ');
    struct strings perf = text_split(
        arena,
        arena_printf(arena, "perf record -q -B -N -e cpu-clock:u -F %d --call-graph dwarf -o",
                     frequency),
        ' ');

    strings_add(arena, &perf, data);
    strings_add(arena, &perf, "--");
    if (!try_wrapper(arena, shell, &perf, err))
        return error_hint(err, "install perf, and set kernel.perf_event_paranoid to 2 or less");
    *out = try_wrapper(arena, shell, &fixed, err) ? fixed : (struct strings){ 0 };
    error_clear(err);
    for (size_t i = 0; i < perf.count; i++)
        strings_add(arena, out, perf.items[i]);
    return true;
}

static bool run_script(struct arena *arena, const struct shell *shell, const char *options,
                       double time_limit, struct process_result *result, struct error *err)
{
    struct process process =
        shell_process(arena, shell, NULL,
                      arena_printf(arena, "perf script -i \"$BENCHGATE_PERF_DATA\" %s", options));

    process.timeout_seconds = time_limit;
    return process_run(arena, &process, result, err) &&
           (result->status == 0 ||
            error_set(err, ERROR_SERVICE, "perf could not print its recording: %s",
                      reason_of(arena, result)));
}

/* A sample is a line with its process, and then a line for each frame that starts with a tab. */
static struct strings processes_within(struct arena *arena, const char *samples,
                                       const char *project)
{
    char *real = realpath(project, NULL);
    const char *within = arena_printf(arena, "(%s/", text_or(real, project));
    struct strings lines = text_split(arena, samples, '\n');
    struct strings processes = { 0 };
    long process = 0;

    free(real);
    for (size_t i = 0; i < lines.count; i++) {
        if (*lines.items[i] != '\t')
            process = strtol(lines.items[i], NULL, 10);
        if (process > 0 && strstr(lines.items[i], within)) {
            strings_note(arena, &processes, "%ld", process);
            process = 0;
        }
    }
    return processes;
}

bool perf_print(struct arena *arena, struct shell shell, const char *data, const char *project,
                double time_limit, const char *text, struct error *err)
{
    struct process_result result;

    shell_set(arena, &shell, "BENCHGATE_PERF_DATA", data);
    shell_set(arena, &shell, "BENCHGATE_PROFILE", text);
    /* It would fetch the symbols of each system library. */
    shell_set(arena, &shell, "DEBUGINFOD_URLS", NULL);
    if (!run_script(arena, &shell, "-F pid,ip,dso --no-inline", time_limit, &result, err))
        return false;

    struct strings processes = processes_within(arena, result.out.data, project);

    return run_script(
        arena, &shell,
        arena_printf(arena, "%s%s -F +srcline --full-source-path >\"$BENCHGATE_PROFILE\"",
                     processes.count ? "--pid=" : "", strings_join(arena, &processes, ",")),
        time_limit, &result, err);
}
