#include "measure/profiling/sides.h"

#include <math.h>

#include "base/scratch.h"
#include "base/words.h"
#include "measure/selection.h"

/* A short command is repeated until perf has this much to sample, within limits. */
enum { WANTED_CPU_SECONDS = 1, LONGEST_REPEATING_SECONDS = 10, MOST_REPEATS = 200 };

bool profiling_is_wanted(const struct suite_config *suite)
{
    return !text_equal(suite->profile, "off") &&
           !text_equal(env_text("BENCHGATE_PROFILING"), "off");
}

/* Gives whether the command runs that benchmark alone. */
static bool prepare(struct arena *arena, const struct profiling *profiling, size_t side,
                    const struct row *row, struct recording *out)
{
    const struct measured_command *command = &profiling->builds[side].command;
    const char *own = profiling->suite->profile;
    const char *selecting = own ? (selection_has_placeholder(own) ? own : NULL) : command->only;
    struct row benchmark = *row;
    struct rows asked = { &benchmark, 1 };

    *out = (struct recording){ .arena = arena,
                               .shell = command->shell,
                               .project = profiling->builds[side].checkout,
                               .time_limit = profiling->suite->time_limit,
                               .benchmark = row,
                               .reader = profiling->readers[side] };

    const char *narrowed =
        selecting ? selection_apply(arena, selecting, &asked, &out->shell) : NULL;

    out->command = text_or(narrowed, text_or(own, command->text));
    if (narrowed || !text_equal(row->source, "google-benchmark") ||
        !selection_apply(arena, "{regex}", &asked, &out->shell))
        return narrowed || profiling->benchmark_count == 1;
    /* Google Benchmark takes its flags from variables too. */
    shell_set(arena, &out->shell, "BENCHMARK_FILTER", shell_get(&out->shell, "BENCHGATE_REGEX"));
    return true;
}

static bool record_both(struct recording sides[SIDE_COUNT],
                        bool (*record)(struct recording *recording, struct error *err),
                        struct error *err)
{
    return record(&sides[SIDE_HEAD], err) && record(&sides[SIDE_BASE], err);
}

static bool refuse(const struct row *row, struct error *err)
{
    error_record(err, ERROR_CONFIG, "no profiler is known for %s from %s", row->metric,
                 row->source);
    return error_hint(err, "give the suite a \"profile\" command");
}

/* The head's first run shows whether a runtime does the work, and else how long that takes. */
static bool sample_both(struct recording sides[SIDE_COUNT], enum profiler *used, struct error *err)
{
    struct recording *head = &sides[SIDE_HEAD];
    enum profiler of_base;

    if (words_contain("jmh|benchmarkdotnet|pytest-benchmark", head->benchmark->source) ||
        (head->is_of_memory && !text_equal(head->benchmark->source, "go")))
        return refuse(head->benchmark, err);
    if (!record_by_runtime(head, used, err))
        return false;
    if (*used != PROFILER_NONE)
        return record_by_runtime(&sides[SIDE_BASE], &of_base, err);
    if (head->is_of_memory)
        return refuse(head->benchmark, err);

    double repeats = ceil(fmin(fmin(WANTED_CPU_SECONDS / head->cpu_seconds, MOST_REPEATS),
                               LONGEST_REPEATING_SECONDS / head->seconds));
    double cpu_seconds = repeats * head->cpu_seconds;

    return record_with_perf(head, (int)repeats, cpu_seconds, err) &&
           record_with_perf(&sides[SIDE_BASE], (int)repeats, cpu_seconds, err);
}

/* Apart from the builds that were measured, whose size it would change. */
static bool build_with_debug_information(struct profiling *profiling, struct error *err)
{
    struct arena *arena = profiling->rebuilt;
    struct build builds[SIDE_COUNT];
    const char *folder;

    profiling->has_rebuilt = true;
    profiling->workshop->progress->step("the profiles have no lines, so both sides get -g");
    if (!scratch_create(arena, &folder, err))
        return false;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        struct build_request request = profiling->builds[side].request;

        request.folder = path_join(arena, folder, side_name(side));
        request.debug_hooks = arena_printf(arena, "%s-hooks", request.folder);
        if (!build_create(arena, profiling->workshop, &request, &builds[side], err))
            return false;
    }
    for (size_t side = 0; side < SIDE_COUNT; side++)
        profiling->builds[side] = builds[side];
    return true;
}

bool profiling_record(struct arena *arena, struct profiling *profiling,
                      const struct row rows[SIDE_COUNT], bool is_of_memory, bool *is_alone,
                      struct error *err)
{
    struct recording sides[SIDE_COUNT];
    enum profiler used = PROFILER_NONE;

    *is_alone = true;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        *is_alone &= prepare(arena, profiling, side, &rows[side], &sides[side]);
        sides[side].is_of_memory = is_of_memory;
    }
    if (profiling->suite->profile)
        return record_both(sides, record_by_command, err);
    if (!(profiling->suite->measure == MEASURE_INSTRUCTIONS
              ? record_both(sides, record_with_callgrind, err)
              : sample_both(sides, &used, err)))
        return false;
    *is_alone |= used == PROFILER_GO && text_equal(rows[SIDE_HEAD].source, "go");
    if (sides[SIDE_HEAD].cost.has_lines || used != PROFILER_NONE || profiling->has_rebuilt)
        return true;
    if (build_with_debug_information(profiling, err))
        return profiling_record(arena, profiling, rows, is_of_memory, is_alone, err);
    /* The functions are still worth naming. */
    error_clear(err);
    return true;
}
