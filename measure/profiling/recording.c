#include "measure/profiling/recording.h"

#include <math.h>
#include <sys/stat.h>

#include "base/metric.h"
#include "base/scratch.h"
#include "measure/profiling/hooks.h"
#include "measure/profiling/perf.h"
#include "measure/turns.h"

enum {
    /* Each costs perf 8 KB of stack, and 1,000 show a growth of 5%. */
    WANTED_SAMPLES = 2000,
    /* Odd, so as not to fall in step with a timer. */
    USUAL_FREQUENCY = 499,
    HIGHEST_FREQUENCY = 1999
};

/* Of the command's processor time: with less in the project's scripts, Node only helped out. */
static const double node_share = 0.05;

static bool start(struct recording *recording, struct error *err)
{
    recording->last_lines = (struct strings){ 0 };
    return scratch_create(recording->arena, &recording->folder, err);
}

static bool run(struct recording *recording, const struct shell *shell,
                const struct strings *wrapper, const char *command, struct bytes *printed,
                struct error *err)
{
    struct arena *arena = recording->arena;
    struct process process = shell_process(arena, shell, wrapper, command);
    struct process_result result;
    double cpu_before = children_cpu_seconds();

    process.timeout_seconds = recording->time_limit;
    if (!process_run(arena, &process, &result, err))
        return false;
    recording->seconds = result.seconds;
    recording->cpu_seconds = children_cpu_seconds() - cpu_before;
    if (printed)
        *printed = result.out;
    if (result.timed_out)
        return error_set(err, ERROR_INPUT, "the profiled command did not end within %s",
                         duration_text(arena, recording->time_limit));
    if (result.status == 0)
        return true;
    recording->last_lines = shell_last_lines(arena, &result);
    return error_set(err, ERROR_INPUT, "the profiled command %s", shell_ending(arena, &result));
}

static struct strings files_starting(const struct recording *recording, const char *prefix)
{
    struct strings names = { 0 };
    struct strings files = { 0 };
    struct error ignored = { 0 };

    folder_list(recording->arena, recording->folder, &names, &ignored);
    error_clear(&ignored);
    for (size_t i = 0; i < names.count; i++)
        if (text_starts_with(names.items[i], prefix))
            strings_add(recording->arena, &files,
                        path_join(recording->arena, recording->folder, names.items[i]));
    return files;
}

static bool take(struct recording *recording, struct strings files, const char *sample_type,
                 struct error *err)
{
    return recording->reader.take(recording->reader.data, &files, sample_type, &recording->cost,
                                  err);
}

static bool take_of_runtime(struct recording *recording, enum profiler *used, struct error *err)
{
    struct strings of_go = files_starting(recording, GO_PROFILE_PREFIX);
    struct strings of_node = files_starting(recording, NODE_PROFILE_PREFIX);
    bool counts_objects =
        recording->is_of_memory && text_equal(recording->benchmark->metric, METRIC_ALLOCATIONS);

    *used = of_go.count ? PROFILER_GO : PROFILER_NONE;
    if (of_go.count)
        return take(recording, of_go, counts_objects ? "alloc_objects" : NULL, err);
    if (of_node.count && !recording->is_of_memory && take(recording, of_node, NULL, err) &&
        recording->cost.seconds >= node_share * recording->cpu_seconds)
        *used = PROFILER_NODE;
    error_clear(err);
    return true;
}

static bool run_hooked(struct recording *recording, const struct strings *wrapper,
                       enum profiler *used, struct error *err)
{
    struct shell shell = recording->shell;
    const char *command = recording->command;

    return hook_runtimes(recording->arena, &shell, recording->folder, recording->benchmark,
                         recording->is_of_memory, &command, err) &&
           run(recording, &shell, wrapper, command, NULL, err) &&
           take_of_runtime(recording, used, err);
}

bool record_by_runtime(struct recording *recording, enum profiler *used, struct error *err)
{
    return start(recording, err) && run_hooked(recording, NULL, used, err);
}

static const char *perf_data(const struct recording *recording)
{
    return path_join(recording->arena, recording->folder, "perf.data");
}

static bool take_of_perf(struct recording *recording, const char *data, struct error *err)
{
    const char *text = path_join(recording->arena, recording->folder, "perf.txt");
    struct stat status;

    if (!perf_print(recording->arena, recording->shell, data, recording->project,
                    recording->time_limit, text, err) ||
        !path_remove_all(data, err))
        return false;
    if (stat(text, &status) == 0 && status.st_size == 0) {
        error_record(err, ERROR_INPUT, "perf took no samples of the command");
        return error_hint(err, "make it use the processor for a second or more");
    }
    return take(recording, (struct strings){ &text, 1 }, NULL, err);
}

bool record_with_perf(struct recording *recording, int repeats, double cpu_seconds,
                      struct error *err)
{
    struct arena *arena = recording->arena;
    int frequency = (int)fmin(WANTED_SAMPLES / cpu_seconds, HIGHEST_FREQUENCY) | 1;
    const char *loop = arena_printf(
        arena, "n=%d; while [ $((n -= 1)) -ge 0 ]; do sh -c \"$BENCHGATE_COMMAND\" || exit; done",
        repeats);
    struct shell shell = recording->shell;
    struct strings wrapper;

    shell_set(arena, &shell, "BENCHGATE_COMMAND", recording->command);
    return start(recording, err) &&
           perf_wrapper(recording->arena, &recording->shell, perf_data(recording), frequency,
                        &wrapper, err) &&
           run(recording, &shell, &wrapper, loop, NULL, err) &&
           take_of_perf(recording, perf_data(recording), err);
}

bool record_once(struct recording *recording, struct error *err)
{
    struct error no_perf = { 0 };
    struct strings wrapper = { 0 };
    enum profiler used;

    if (!start(recording, err))
        return false;

    bool has_perf = perf_wrapper(recording->arena, &recording->shell, perf_data(recording),
                                 USUAL_FREQUENCY, &wrapper, &no_perf);
    bool ok = run_hooked(recording, &wrapper, &used, err);

    if (ok && used == PROFILER_NONE && !has_perf) {
        *err = no_perf;
        return false;
    }
    error_clear(&no_perf);
    return ok && (used != PROFILER_NONE || take_of_perf(recording, perf_data(recording), err));
}

bool record_with_callgrind(struct recording *recording, struct error *err)
{
    struct arena *arena = recording->arena;
    struct shell shell = recording->shell;
    struct strings wrapper =
        text_split(arena,
                   "valgrind --tool=callgrind --trace-children=yes --vgdb=no -q "
                   "--callgrind-out-file=%q{BENCHGATE_PROFILES}/callgrind.%p",
                   ' ');

    if (!start(recording, err))
        return false;
    shell_set(arena, &shell, "BENCHGATE_PROFILES", recording->folder);
    return run(recording, &shell, &wrapper, recording->command, NULL, err) &&
           take(recording, files_starting(recording, "callgrind."), NULL, err);
}

/* Those that lie directly in the command's folder. */
static struct strings files_written_since(const struct recording *recording, struct timespec since)
{
    struct strings names = { 0 };
    struct strings files = { 0 };
    struct error ignored = { 0 };

    folder_list(recording->arena, recording->shell.folder, &names, &ignored);
    error_clear(&ignored);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(recording->arena, recording->shell.folder, names.items[i]);
        struct stat status;

        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            (status.st_ctim.tv_sec != since.tv_sec ? status.st_ctim.tv_sec > since.tv_sec
                                                   : status.st_ctim.tv_nsec >= since.tv_nsec))
            strings_add(recording->arena, &files, path);
    }
    return files;
}

bool record_by_command(struct recording *recording, struct error *err)
{
    struct arena *arena = recording->arena;
    struct shell shell = recording->shell;
    struct stat started = { 0 };
    struct bytes printed;

    if (!start(recording, err))
        return false;

    const char *named = path_join(arena, recording->folder, "profile");

    stat(recording->folder, &started);
    shell_set(arena, &shell, "BENCHGATE_PROFILE", named);
    if (!run(recording, &shell, NULL, recording->command, &printed, err))
        return false;
    if (path_exists(named))
        return take(recording, (struct strings){ &named, 1 }, NULL, err);

    struct strings written = files_written_since(recording, started.st_ctim);
    const char *data = path_join(arena, shell.folder, "perf.data");

    if (strings_contain(&written, data))
        return take_of_perf(recording, data, err);
    if (written.count && take(recording, written, NULL, err))
        return true;
    error_clear(err);
    if (file_write(named, printed.data, printed.size, err) &&
        take(recording, (struct strings){ &named, 1 }, NULL, err))
        return true;
    error_clear(err);
    return error_set(err, ERROR_INPUT,
                     "the \"profile\" command left no readable profile of the project's code in "
                     "$BENCHGATE_PROFILE, its folder or its output");
}
