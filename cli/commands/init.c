#include <string.h>
#include <sys/stat.h>

#include "base/embedded.h"
#include "ci/git.h"
#include "ci/starter.h"
#include "cli/checking/sides.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/pairing.h"
#include "measure/projects/proposal.h"
#include "measure/projects/survey.h"
#include "measure/projects/trial.h"

struct init_options {
    const char *forge;
    const char *from;
    bool no_trial;
};

static const struct init_options defaults = { .from = STARTER_REPOSITORY "@" STARTER_REF };

static const struct option options[] = {
    CHOICE_OPTION("forge", struct init_options, forge, "github|gitlab", "default: as origin is"),
    TEXT_OPTION("from", struct init_options, from, "OWNER/NAME@REF",
                "where on GitHub the workflow gets benchgate"),
    FLAG_OPTION("no-trial", struct init_options, no_trial, "write the files and run nothing"),
    END_OF_OPTIONS,
};

/* A link that leads nowhere is someone's file too. */
static bool is_taken(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0;
}

static bool write_new(struct context *context, const char *folder, const char *name,
                      const char *text, struct error *err)
{
    const char *path = path_join(context->arena, folder, name);

    if (is_taken(path)) {
        buf_printf(&context->out, "kept %s, which is there already\n", name);
        return true;
    }
    if (!folder_create(path_folder(context->arena, path), 0777, err) ||
        !file_write(path, text, strlen(text), err))
        return false;
    buf_printf(&context->out, "wrote %s\n", name);
    return true;
}

/* The file's own suites if it has any; else the proposed ones, which it gets if it is new. */
static bool settle_suites(struct context *context, const struct proposals *proposals,
                          struct suite_configs *out, struct error *err)
{
    struct arena *arena = context->arena;
    const char *text = proposals_text(arena, proposals);
    const char *folder = sides_current_folder(arena);
    struct config *proposed = ARENA_NEW(arena, struct config);
    const struct config *own;
    bool has_file = is_taken(CONFIG_FILE_NAME);

    *out = (struct suite_configs){ 0 };
    if (has_file &&
        !(context_config(context, &own, err) && suite_configs_read(arena, own, folder, out, err)))
        return false;
    if (out->count == 0 && proposals->count == 0) {
        error_record(err, ERROR_USAGE,
                     "this folder has no Cargo, Go, npm, pytest, CMake or .NET project");
        return error_hint(err, "run it where the project's build file is; or put a [suite] with "
                               "\"build\" and \"run\" into " CONFIG_FILE_NAME ", and run it again");
    }
    if (!write_new(context, ".", CONFIG_FILE_NAME, text, err))
        return false;
    if (out->count)
        return true;
    if (has_file)
        buf_printf(&context->out, "it has no [suite], so add this to it:\n\n%s\n", text);
    for (size_t i = 0; i < proposals->count; i++) {
        const char *helper = proposals->items[i].helper;

        if (helper && !write_new(context, ".", path_base_name(helper), embedded_text(helper), err))
            return false;
        if (proposals->items[i].lacking)
            console_warning("found no benchmarks: %s", proposals->items[i].lacking);
    }
    return config_parse(arena, CONFIG_FILE_NAME, text, strlen(text), proposed, err) &&
           suite_configs_read(arena, proposed, folder, out, err);
}

static bool plan_workflow(struct arena *arena, const struct init_options *given, const char *top,
                          const struct proposals *proposals, struct starter *out, struct error *err)
{
    struct strings packages = { 0 };

    for (size_t i = 0; i < proposals->count; i++)
        if (proposals->items[i].packages)
            strings_note(arena, &packages, "%s", proposals->items[i].packages);
    *out = (struct starter){
        .forge = !given->forge                        ? starter_guess_forge(arena, top)
                 : text_equal(given->forge, "gitlab") ? FORGE_GITLAB
                                                      : FORGE_GITHUB,
        .repository = survey_match(arena, given->from, "^([[:alnum:]_.-]+/[[:alnum:]_.-]+)@"),
        .ref = survey_match(arena, given->from, "^[^@]*@([[:alnum:]_./-]+)$"),
        .branch = text_or(git_default_branch(arena), text_or(git_checkout(arena).branch, "main")),
        .folder = sides_current_folder(arena),
        .image = proposals->count ? proposals->items[0].image : "debian:12",
        .packages = strings_join(arena, &packages, " "),
    };
    return (out->repository && out->ref) ||
           error_set(err, ERROR_USAGE, "--from takes OWNER/NAME@REF, not \"%s\"", given->from);
}

static bool try_suites(struct context *context, const char *top, const struct suite_configs *suites,
                       struct error *err)
{
    struct arena *arena = context->arena;
    const char *head = git_resolve(arena, "HEAD");
    struct ingest_options ingest;
    struct workshop workshop = { .top = top, .ingest = &ingest, .progress = &console_display };
    struct trial trial;

    if (!head) {
        console_warning("nothing was tried, as there is no git commit to check out yet");
        return true;
    }
    if (!context_flush(context, err) || !context_ingest_options(context, &ingest, err))
        return false;
    for (size_t i = 0; i < suites->count; i++) {
        if (!trial_run(arena, &workshop, &suites->items[i], head, &trial, err)) {
            console_output(&trial.last_lines);
            return error_hint(err, "mend it in " CONFIG_FILE_NAME "; \"benchgate init\" then tries "
                                   "it again");
        }
        buf_printf(&context->out, "suite %s works: %zu benchmark%s in %s%s\n",
                   suites->items[i].name, trial.benchmarks, text_plural(trial.benchmarks),
                   duration_text(arena, trial.run_seconds),
                   trial.is_timed_whole ? "; it prints no results, so it is timed as a whole" : "");
    }
    console_progress_done();
    return true;
}

static void add_next_steps(struct buf *out, const struct starter *starter, const char *path,
                           bool must_include)
{
    buf_add(out, "\nnext:\n");
    if (text_equal(starter->repository, STARTER_REPOSITORY))
        buf_printf(out, "- in %s, put the repository that you got benchgate from for %s\n", path,
                   STARTER_REPOSITORY);
    if (must_include)
        buf_printf(out, "- add to .gitlab-ci.yml:  include: [{ local: %s }]\n", path);
    buf_add(out, starter->forge == FORGE_GITLAB
                     ? "- commit the files and open a merge request\n"
                       "- turn on \"Pipelines must succeed\"\n"
                     : "- commit the files and open a pull request\n"
                       "- in the branch's rules, require the check \"benchmarks\"\n");
    buf_add(out, "- to check a change before you push it, run \"benchgate check\"\n");
}

static bool run(struct context *context, const void *data, struct error *err)
{
    const struct init_options *given = data;
    struct arena *arena = context->arena;
    const char *top = text_or(git_top_folder(arena), ".");
    struct proposals proposals = proposals_find(arena);
    struct suite_configs suites;
    struct starter starter;
    bool must_include;

    if (!plan_workflow(arena, given, top, &proposals, &starter, err) ||
        !settle_suites(context, &proposals, &suites, err))
        return false;

    const char *path = starter_path(arena, top, &starter, &must_include);

    if (!write_new(context, top, path, starter_text(arena, &starter), err) ||
        (!given->no_trial && !try_suites(context, top, &suites, err)))
        return false;
    add_next_steps(&context->out, &starter, path, must_include);
    return true;
}

const struct command init_command = {
    .name = "init",
    .summary = "set a project up: write benchgate.ini and a workflow, and try them",
    .usage = "[OPTION...]",
    .description =
        "Recognises a Cargo, Go, npm, pytest, CMake or .NET project in this folder.\n"
        "Writes its [suite] to benchgate.ini, and a workflow for GitHub or GitLab that\n"
        "runs \"check\". Then builds and runs the suite in a scratch checkout, and exits\n"
        "2 if that fails. It never changes a file that is there already.",
    .examples = "benchgate init\n"
                "benchgate init --forge gitlab --from acme/benchgate@v1",
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
