#include "measure/build.h"

#include <string.h>
#include <sys/stat.h>

#include "base/scratch.h"
#include "measure/isolation.h"
#include "measure/profiling/hooks.h"
#include "measure/secrets.h"
#include "measure/turns.h"

/* Some builds take the project's name from its folder. */
static const char *checkout_in(struct arena *arena, const struct workshop *workshop,
                               const char *folder)
{
    return path_join(arena, folder, text_or(path_base_name(workshop->top), "project"));
}

static const char *place_in(struct arena *arena, const char *folder, const char *path)
{
    return *path == '/' ? path : *path ? path_join(arena, folder, path) : folder;
}

/*
 * Code that only moves across a cache line can get several percent slower. Cargo takes its flags
 * from the first of these variables that is set, and adds the last to a project's own. C has no
 * such variable, since CFLAGS replaces a Makefile's defaults.
 */
static void align_rust_functions(struct arena *arena, struct shell *shell)
{
    static const char flag[] = "-Cllvm-args=-align-all-functions=6";
    static const char *const lists[][2] = { { "CARGO_ENCODED_RUSTFLAGS", "\x1f" },
                                            { "RUSTFLAGS", " " } };

    if (shell_get(shell, "CARGO_BUILD_RUSTFLAGS"))
        return;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const char *own = shell_get(shell, lists[i][0]);

        if (own && !strstr(own, "align-all-functions"))
            shell_set(arena, shell, lists[i][0],
                      arena_printf(arena, "%s%s%s", own, *own ? lists[i][1] : "", flag));
    }
    shell_set(arena, shell, "CARGO_BUILD_RUSTFLAGS", flag);
}

static struct shell shell_for(struct arena *arena, const struct workshop *workshop,
                              const struct build_request *request, struct build *build)
{
    build->withheld = (struct strings){ 0 };

    struct shell shell = secrets_withhold(arena, &request->suite->pass_env, &build->withheld);

    shell.folder = place_in(arena, build->checkout, request->recipe->folder);
    isolation_apply(arena, workshop->top, build->checkout, &shell);
    align_rust_functions(arena, &shell);
    return shell;
}

static bool ask_for_debug_information(struct arena *arena, const struct build_request *request,
                                      struct shell *shell, struct error *err)
{
    return !request->debug_hooks || hook_compilers(arena, shell, request->debug_hooks, err);
}

/* TMPDIR may lie in the user's tree, where a checkout would count among the untracked files. */
static bool hide_from_git(struct arena *arena, const struct workshop *workshop, const char *folder,
                          struct error *err)
{
    return !text_starts_with(folder, path_join(arena, workshop->top, "")) ||
           (folder_create(folder, S_IRWXU, err) &&
            file_write(path_join(arena, folder, ".gitignore"), "*\n", 2, err));
}

/* The copies come from a fresh checkout, because a built one has binaries among them. */
static bool take_benchmark_files(struct arena *arena, const struct workshop *workshop,
                                 const struct build_request *request, struct build *build,
                                 struct error *err)
{
    const char *fresh = arena_printf(arena, "%s.benchmarks", build->checkout);

    return checkout_create(arena, workshop->top, *request->benchmarks_from, fresh,
                           workshop->progress, err) &&
           checkout_overlay(arena, fresh, build->checkout, &request->suite->benchmark_files,
                            &build->removed, err) &&
           path_remove_all(fresh, err);
}

static bool run_build(struct arena *arena, const struct build_request *request,
                      const struct shell *shell, struct build *build, struct error *err)
{
    struct arena scratch = { 0 };
    struct process process = shell_process(&scratch, shell, NULL, request->recipe->build);
    struct process_result result;

    process.timeout_seconds = request->suite->time_limit;
    process.merges_errors = true;

    bool ok = process_run(&scratch, &process, &result, err);

    if (ok && (result.timed_out || result.status != 0)) {
        build->last_lines = shell_last_lines(arena, &result);
        ok = result.timed_out
                 ? error_set(err, ERROR_INPUT,
                             "the %s's build did not end within the time limit of %s",
                             request->side, duration_text(&scratch, process.timeout_seconds))
                 : error_set(err, ERROR_INPUT, "the %s's build %s", request->side,
                             shell_ending(&scratch, &result));
    }
    arena_release(&scratch);
    return ok;
}

bool build_reuse(struct arena *arena, const struct workshop *workshop,
                 const struct build_request *request, struct build *out, struct error *err)
{
    const struct recipe *recipe = request->recipe;
    enum measure measure = request->suite->measure;

    *out = (struct build){ .request = *request,
                           .checkout = checkout_in(arena, workshop, request->folder) };

    struct shell shell = shell_for(arena, workshop, request, out);
    bool reads = measure <= MEASURE_OUTPUT;

    out->command = (struct measured_command){
        .side = request->side,
        .text = recipe->run,
        .only = reads ? recipe->only : NULL,
        .output = reads && recipe->output ? place_in(arena, shell.folder, recipe->output) : NULL,
        .name = request->suite->name,
        .shell = shell,
        .measure = reads && recipe->output ? MEASURE_OUTPUT : measure,
        .ingest = workshop->ingest,
        .taken = workshop->taken,
    };
    return ask_for_debug_information(arena, request, &out->command.shell, err) &&
           (measure != MEASURE_INSTRUCTIONS ||
            instructions_choose_counter(&out->command.counter, err));
}

bool build_create(struct arena *arena, const struct workshop *workshop,
                  const struct build_request *request, struct build *out, struct error *err)
{
    const struct recipe *recipe = request->recipe;
    const char *name = request->suite->name;
    struct stat checked_out;

    *out = (struct build){ .checkout = checkout_in(arena, workshop, request->folder) };
    workshop->progress->step("%s%s%s the %s, %.10s", text_or(name, ""), name ? ": " : "",
                             recipe->build ? "building" : "checking out", request->side,
                             request->revision.sha);
    if (!path_remove_all(request->folder, err) ||
        !hide_from_git(arena, workshop, request->folder, err) ||
        !checkout_create(arena, workshop->top, request->revision, out->checkout, workshop->progress,
                         err) ||
        (request->benchmarks_from && !take_benchmark_files(arena, workshop, request, out, err)) ||
        !isolation_move_links(arena, workshop->top, out->checkout, err))
        return false;

    struct shell shell = shell_for(arena, workshop, request, out);
    struct strings removed = out->removed;

    if (!path_is_folder(shell.folder) || stat(out->checkout, &checked_out) != 0)
        return error_set(err, ERROR_INPUT, "the %s has no folder \"%s\"", request->side,
                         recipe->folder);

    /* Among the edits may be a tool that only the user's tree has, and that is fine to name. */
    const char *committed = request->revision.with_edits ? NULL : out->checkout;

    if (!isolation_check_tree(arena, workshop->top, committed, recipe->build, err) ||
        !ask_for_debug_information(arena, request, &shell, err) ||
        (recipe->build && !run_build(arena, request, &shell, out, err)) ||
        !isolation_check_tree(arena, workshop->top, committed, recipe->run, err) ||
        !build_reuse(arena, workshop, request, out, err))
        return false;
    out->removed = removed;
    return !recipe->build || isolation_check_shared(arena, &out->command.shell, out->checkout,
                                                    recipe->run, checked_out.st_ctim, err);
}
