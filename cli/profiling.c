#include "cli/profiling.h"

#include "ci/git.h"
#include "cli/console.h"
#include "cli/profiles.h"
#include "explain/resource.h"
#include "measure/repository.h"

/* Each takes several seconds, and many regressions mostly have one cause. */
enum { MOST_PROFILED = 3 };

struct reading {
    struct arena *arena;
    const struct ownership *ownership;
    struct recorded *recorded;
};

static bool take(void *data, const struct strings *files, const char *sample_type,
                 struct own_cost *cost, struct error *err)
{
    const struct reading *reading = data;
    struct recorded *recorded = reading->recorded;

    if (!recorded_choose(reading->arena, files, sample_type, reading->ownership, recorded, err))
        return false;
    cost->seconds = text_equal(recorded->profile.unit, "ns") ? recorded->own_cost * 1e-9 : 0;
    cost->has_lines = recorded->has_lines;
    return true;
}

static void profile_result(struct arena *arena, struct profiling *profiling,
                           const struct source_hints *source, struct result *result)
{
    const struct row rows[SIDE_COUNT] = { result->past.count ? *result->past.items[0]
                                                             : *result->row,
                                          *result->row };
    struct recorded_pair pair = { .row = result->row,
                                  .values = { result->finding.base, result->finding.head } };
    struct arena scratch = { 0 };
    struct reading readings[SIDE_COUNT];
    struct error err = { 0 };

    console_step("profiling %s on both sides", result->row->name);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        readings[side] = (struct reading){ arena, &source->ownership, &pair.sides[side] };
        profiling->readers[side] = (struct profile_reader){ &readings[side], take };
    }
    if (!profiling_record(&scratch, profiling, rows, row_resource(result->row) == RESOURCE_MEMORY,
                          &pair.is_alone, &err) ||
        !recorded_add_leads(arena, &pair, source, &result->leads, &err))
        strings_note(arena, &result->leads, "No line is named: %s%s%s.", err.message,
                     err.hint ? "; " : "", text_or(err.hint, ""));
    error_clear(&err);
    arena_release(&scratch);
}

static struct changed_lines lines_changed_between(struct arena *arena, struct revision base,
                                                  struct revision head)
{
    struct changed_lines changed =
        changed_lines_parse(arena, git_diff(arena, base.sha, head.with_edits ? NULL : head.sha));
    struct edits edits = { 0 };
    struct error err = { 0 };

    if (head.with_edits &&
        repository_edits(arena, text_or(git_top_folder(arena), "."), &edits, &err))
        for (size_t i = 0; i < edits.untracked.count; i++)
            changed_lines_add_file(arena, &changed, edits.untracked.items[i]);
    error_clear(&err);
    return changed;
}

void profiling_add_leads(struct context *context, struct profiling profiling,
                         struct result *results, size_t count)
{
    struct arena *arena = context->arena;
    struct revision base = profiling.builds[SIDE_BASE].request.revision;
    struct revision head = profiling.builds[SIDE_HEAD].request.revision;
    struct source_hints source = { 0 };
    struct arena rebuilt = { 0 };
    struct map profiled = { 0 };
    struct error err = { 0 };

    if (!profiling_is_wanted(profiling.suite))
        return;
    if (!profiles_configure(context, &source.ownership, &err))
        console_warning("%s", err.message);
    error_clear(&err);
    profiling.rebuilt = &rebuilt;
    for (size_t i = 0; i < count && profiled.count < MOST_PROFILED; i++) {
        enum resource resource = row_resource(results[i].row);
        size_t done = profiled.count;

        if (results[i].finding.status != STATUS_REGRESSED || resource == RESOURCE_OTHER ||
            text_equal(results[i].finding.method, "budget") ||
            map_intern(arena, &profiled, resource_key(arena, results[i].row, resource)) != done)
            continue;
        if (done == 0)
            source.changed = lines_changed_between(arena, base, head);
        profile_result(arena, &profiling, &source, &results[i]);
    }
    arena_release(&rebuilt);
}

bool profiling_run(struct context *context, const char *command, bool counts_instructions,
                   const struct ownership *ownership, struct profile *out, struct error *err)
{
    struct arena scratch = { 0 };
    struct recorded recorded = { 0 };
    struct reading reading = { context->arena, ownership, &recorded };
    struct recording recording = { .arena = &scratch,
                                   .shell = shell_inherit(&scratch),
                                   .command = command,
                                   .project = text_or(git_top_folder(&scratch), "."),
                                   .reader = { &reading, take } };

    console_step("recording a profile");

    bool ok = (counts_instructions ? record_with_callgrind : record_once)(&recording, err);

    console_progress_done();
    console_output(&recording.last_lines);
    arena_release(&scratch);
    if (ok && !recorded.has_lines)
        console_warning("the profile has no lines: build with -g, or in Cargo with debug = true");
    *out = recorded.profile;
    out->name = command;
    return ok;
}
