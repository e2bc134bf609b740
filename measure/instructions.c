/* For syscall: the C library has no wrapper for perf_event_open. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "measure/instructions.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/scratch.h"

#define COUNTER_VARIABLE "BENCHGATE_COUNTER"
#define SUMMARY_MARK "\nsummary:"

enum { PROBE_SECONDS = 60 };

/* What reading a counter gives, in the order that read_format sets. */
struct counter_value {
    uint64_t count;
    uint64_t time_enabled;
    uint64_t time_running;
};

static bool has_succeeded(const struct process_result *result)
{
    return !result->timed_out && result->status == 0;
}

/*
 * The counter is this process's own and stays off here. A child inherits it, turns it on by
 * starting a program, and adds its count to ours when it ends.
 */
static int open_counter(void)
{
    struct perf_event_attr counter = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof counter,
        .config = PERF_COUNT_HW_INSTRUCTIONS,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .inherit = 1,
        .enable_on_exec = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };

    return (int)syscall(SYS_perf_event_open, &counter, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static bool count_in_hardware(struct arena *arena, const struct process *process,
                              struct process_result *result, double *count, struct error *err)
{
    struct counter_value value = { 0 };
    int counter = open_counter();

    if (counter < 0)
        return error_set(err, ERROR_SERVICE, "could not open the instruction counter: %s",
                         strerror(errno));

    bool ok = process_run(arena, process, result, err);
    bool is_whole = read(counter, &value, sizeof value) == sizeof value && value.count > 0 &&
                    value.time_running >= value.time_enabled;

    close(counter);
    *count = (double)value.count;
    if (!ok || !has_succeeded(result) || is_whole)
        return ok;
    error_record(err, ERROR_SERVICE, "the instruction counter ran for only part of the command");
    return error_hint(err, "stop other profilers, or set " COUNTER_VARIABLE "=cachegrind");
}

/* Each process leaves a file, whose last line has its total. */
static bool add_summaries(struct arena *arena, const char *folder, double *count, struct error *err)
{
    struct strings names = { 0 };

    *count = 0;
    if (!folder_list(arena, folder, &names, err))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        struct arena scratch = { 0 };
        struct bytes text;
        bool ok = file_read(&scratch, path_join(&scratch, folder, names.items[i]), &text, err);
        const char *summary = ok ? strstr(text.data, SUMMARY_MARK) : NULL;

        if (summary && text_starts_with(names.items[i], "counts."))
            *count += strtod(summary + strlen(SUMMARY_MARK), NULL);
        arena_release(&scratch);
        if (!ok)
            return false;
    }
    return *count > 0 || error_set(err, ERROR_SERVICE, "cachegrind wrote no counts");
}

/* valgrind reads "%" in the name of a file as a placeholder. */
static struct strings cachegrind_words(struct arena *arena, const char *folder)
{
    struct strings parts = text_split(arena, folder, '%');
    const char *literal = strings_join(arena, &parts, "%%");
    struct strings words = text_split(
        arena, "valgrind --tool=cachegrind --cache-sim=no --trace-children=yes --vgdb=no -q", ' ');

    strings_note(arena, &words, "--cachegrind-out-file=%s/counts.%%p", literal);
    strings_note(arena, &words, "--log-file=%s/log.%%p", literal);
    return words;
}

static bool count_under_cachegrind(struct arena *arena, const struct shell *shell,
                                   const char *command, double seconds,
                                   struct process_result *result, double *count, struct error *err)
{
    struct arena scratch = { 0 };
    const char *folder;
    bool ok = scratch_create(&scratch, &folder, err);

    if (ok) {
        struct strings wrapper = cachegrind_words(&scratch, folder);
        struct process process = shell_process(&scratch, shell, &wrapper, command);

        process.timeout_seconds = seconds;
        process.is_contained = true;
        ok = process_run(arena, &process, result, err) &&
             (!has_succeeded(result) || add_summaries(&scratch, folder, count, err));
    }
    arena_release(&scratch);
    return ok;
}

bool instructions_count(struct arena *arena, enum instruction_counter counter,
                        const struct shell *shell, const char *command, double seconds,
                        struct process_result *result, double *count, struct error *err)
{
    if (counter == COUNTER_CACHEGRIND)
        return count_under_cachegrind(arena, shell, command, seconds, result, count, err);

    struct process process = shell_process(arena, shell, NULL, command);

    process.timeout_seconds = seconds;
    return count_in_hardware(arena, &process, result, count, err);
}

/* Virtual machines can offer a counter that opens and then counts nothing, so it is tried. */
static bool hardware_counts(struct arena *scratch)
{
    struct process_result result;
    struct error ignored = { 0 };
    double count;
    /* With two kinds of core, one counter sees only the time spent on its own kind. */
    bool counts = !path_exists("/sys/bus/event_source/devices/cpu_atom") &&
                  instructions_count(scratch, COUNTER_HARDWARE, &(struct shell){ 0 }, ":",
                                     PROBE_SECONDS, &result, &count, &ignored);

    error_clear(&ignored);
    return counts;
}

static bool check_valgrind(struct arena *scratch, struct error *err)
{
    const char *const argv[] = { "valgrind", "--version", NULL };
    struct process_result result;

    if (process_run(scratch, &(struct process){ .argv = argv }, &result, err))
        return true;
    error_prefix(err, "cannot count instructions without a hardware counter or valgrind");
    return error_hint(err, "install valgrind");
}

bool instructions_choose_counter(enum instruction_counter *out, struct error *err)
{
    const char *asked = env_text(COUNTER_VARIABLE);
    struct arena scratch = { 0 };

    if (asked && !text_equal(asked, "cachegrind"))
        return error_set(err, ERROR_CONFIG,
                         COUNTER_VARIABLE " can only be \"cachegrind\", not \"%s\"", asked);
    *out = !asked && hardware_counts(&scratch) ? COUNTER_HARDWARE : COUNTER_CACHEGRIND;

    bool ok = *out == COUNTER_HARDWARE || check_valgrind(&scratch, err);

    arena_release(&scratch);
    return ok;
}

const char *instructions_counter_name(enum instruction_counter counter)
{
    return counter == COUNTER_HARDWARE ? "hardware" : "cachegrind";
}
