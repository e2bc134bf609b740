#include "measure/projects/trial.h"

#include "base/row_key.h"
#include "base/scratch.h"
#include "base/timestamp.h"

static bool run_once(struct arena *arena, struct measured_command *command, struct command_run run,
                     struct rows *out, struct error *err)
{
    struct ingested given;

    if (!command_measure(arena, command, &run, &given, err))
        return false;
    *out = given.rows;
    for (size_t i = 0; i < out->count; i++)
        if (row_is_failure(&out->items[i]))
            return error_set(err, ERROR_INPUT, "benchmark \"%s\" failed", out->items[i].name);
    return out->count || error_set(err, ERROR_INPUT, "it did not end within its time limit");
}

static bool try_only(struct arena *arena, struct measured_command *command, double seconds,
                     struct row *wanted, struct error *err)
{
    struct rows asked = { wanted, 1 };
    struct rows rows;

    if (!run_once(arena, command, (struct command_run){ .seconds = seconds, .asked = &asked },
                  &rows, err))
        return error_wrap(err, "with \"only\"");
    for (size_t i = 0; i < rows.count; i++)
        if (text_equal(rows.items[i].name, wanted->name))
            return true;
    return error_set(err, ERROR_INPUT, "\"only\" did not run \"%s\", which it was asked for",
                     wanted->name);
}

static bool try_commands(struct arena *arena, struct measured_command *command, double seconds,
                         struct trial *out, struct error *err)
{
    double start = monotonic_seconds();
    struct map benchmarks = { 0 };
    struct rows rows;

    if (!run_once(arena, command, (struct command_run){ .seconds = seconds }, &rows, err))
        return false;
    out->run_seconds = monotonic_seconds() - start;
    rows_index_benchmarks(arena, &rows, &benchmarks);
    out->benchmarks = benchmarks.count;
    out->is_timed_whole = command->measure == MEASURE_WALL;
    return !command->only || try_only(arena, command, seconds, &rows.items[0], err);
}

bool trial_run(struct arena *arena, const struct workshop *workshop,
               const struct suite_config *suite, const char *head, struct trial *out,
               struct error *err)
{
    struct build_request request = { .suite = suite,
                                     .recipe = &suite->recipe,
                                     .revision = { head, .with_edits = true },
                                     .side = "head" };
    struct arena scratch = { 0 };
    struct build build = { 0 };
    const char *folder;
    bool ok = scratch_create(&scratch, &folder, err);

    *out = (struct trial){ 0 };
    if (ok) {
        request.folder = path_join(arena, folder, request.side);
        ok = build_create(arena, workshop, &request, &build, err);
    }
    if (ok) {
        workshop->progress->step("%s: running it", suite->name);
        ok = try_commands(arena, &build.command, suite->time_limit, out, err);
    }
    out->last_lines = build.last_lines.count ? build.last_lines : build.command.last_lines;
    arena_release(&scratch);
    return ok || error_wrap(err, "suite \"%s\" does not work yet", suite->name);
}
