/* Judging one file or folder against another. */
#include "cli/judging/judging.h"

#include "base/file.h"
#include "cli/console.h"
#include "cli/sources.h"
#include "gate/baseline/baseline.h"
#include "gate/engine.h"
#include "gate/runs.h"

static bool read_path(struct context *context, const char *path, struct rows *out,
                      struct error *err)
{
    struct strings paths = { &path, 1 };
    struct ingested input;

    if (!context_read(context, &paths, &input, err))
        return false;
    *out = input.rows;
    return true;
}

static void add_as_run(struct arena *arena, const char *name, const struct rows *rows,
                       struct rows *out)
{
    struct provenance *run = arena_copy(arena, rows->items[0].run, 1, sizeof *run);

    run->run_id = name;
    run->run_attempt = 1;
    for (size_t i = 0; i < rows->count; i++)
        rows_add(arena, out, &rows->items[i])->run = run;
}

static bool read_entries(struct context *context, const char *folder, struct rows *out,
                         struct error *err)
{
    struct arena *arena = context->arena;
    struct strings names;

    if (!folder_list(arena, folder, &names, err))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        struct rows rows;

        if (names.items[i][0] == '.')
            continue;
        if (!read_path(context, path_join(arena, folder, names.items[i]), &rows, err))
            return false;
        add_as_run(arena, names.items[i], &rows, out);
    }
    return out->count || error_set(err, ERROR_INPUT, "folder \"%s\" has no runs", folder);
}

bool read_side(struct context *context, const char *path, bool entries_are_runs, struct rows *out,
               struct error *err)
{
    const struct strings no_ancestors = { 0 };

    *out = (struct rows){ 0 };
    if (entries_are_runs && path_is_folder(path) ? !read_entries(context, path, out, err)
                                                 : !read_path(context, path, out, err))
        return false;
    environment_stamp_hosts(context->arena, context->shared.overrides.host, out);
    rows_sort_by_commit(context->arena, out, &no_ancestors);
    return true;
}

bool judge_paths(struct context *context, const char *base, const char *head, bool entries_are_runs,
                 struct judgement *out, struct error *err)
{
    struct policy policy;
    struct strings notes = { 0 };

    *out = (struct judgement){ 0 };
    if (text_equal(base, "-") && text_equal(head, "-"))
        return error_set(err, ERROR_USAGE, "only one side can be read from standard input");
    if (!context_policy_in_force(context, &policy, &notes, err) ||
        !read_side(context, base, entries_are_runs, &out->base, err) ||
        !read_side(context, head, entries_are_runs, &out->head, err))
        return false;

    struct gate_input input =
        baseline_of_files(context->arena, &out->base, &out->head, &policy, notes);

    out->run = *out->head.items[out->head.count - 1].run;
    out->config = policy.config;
    out->verdict = gate_judge(context->arena, &input);
    out->verdict.base.label = base;
    out->verdict.head.label = head;
    console_warnings(&out->verdict.warnings);
    return true;
}
