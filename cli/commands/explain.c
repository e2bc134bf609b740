#include <string.h>

#include "base/file.h"
#include "base/rereadable.h"
#include "ci/git.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/print.h"
#include "cli/profiles.h"
#include "cli/profiling.h"
#include "report/explanation.h"
#include "report/json/json.h"

enum { SHORTEST_SHA = 7 };

#define FEWEST_OPERATIONS 1e-6
#define MOST_OPERATIONS 1e18

struct explain_options {
    const char *format;
    const char *out;
    const char *base;
    const char *sample_type;
    const char *diff;
    const char *run;
    const char *measure;
    double base_ops;
    double head_ops;
    struct ownership ownership;
};

#define OPTIONS struct explain_options

static const OPTIONS defaults = { .format = "text" };

static const struct option options[] = {
    CHOICE_OPTION("format", OPTIONS, format, "text|markdown|json|html", "default: text"),
    TEXT_OPTION("out", OPTIONS, out, "DIR", "also write insights.md, .json and .html there"),
    TEXT_OPTION("run", OPTIONS, run, "CMD", "record a profile of this command, and explain it"),
    CHOICE_OPTION("measure", OPTIONS, measure, "cpu|instructions", "what --run records"),
    TEXT_OPTION("base", OPTIONS, base, "REF", "the base of a stored commit"),
    TEXT_OPTION("sample-type", OPTIONS, sample_type, "TYPE", "which values of a profile to read"),
    TEXT_OPTION("diff", OPTIONS, diff, "FILE", "mark the lines that this unified diff changes"),
    NUMBER_OPTION("base-ops", OPTIONS, base_ops, "N", FEWEST_OPERATIONS, MOST_OPERATIONS,
                  "operations in the base profile"),
    NUMBER_OPTION("head-ops", OPTIONS, head_ops, "N", FEWEST_OPERATIONS, MOST_OPERATIONS,
                  "operations in the head profile, or the only one"),
    LIST_OPTION("own", OPTIONS, ownership.own, "PATTERN", "only this is the project's code"),
    LIST_OPTION("library", OPTIONS, ownership.library, "PATTERN", "this is not the project's code"),
    END_OF_OPTIONS,
};

/* One operand: results, or else profiles with no results. */
struct input {
    const char *path;
    bool is_profile;
    struct attachments profiles;
};

static bool is_commit(struct arena *arena, const char *operand)
{
    size_t length = strlen(operand);

    if (path_exists(operand))
        return false;
    return (length >= SHORTEST_SHA && strspn(operand, "0123456789abcdef") == length) ||
           git_resolve(arena, operand);
}

/* Damaged results are results too, so that their error is shown. */
static bool holds_results(const char *folder, const char *encoding)
{
    struct ingest_options plain = { .encoding = encoding };
    struct ingested found = { 0 };
    struct arena scratch = { 0 };
    struct error err = { 0 };
    bool has_any = ingest_paths(&scratch, &(struct strings){ &folder, 1 }, &plain, &found, &err) ||
                   !found.is_not_results;

    error_clear(&err);
    arena_release(&scratch);
    return has_any;
}

/* A run that died before it wrote its results leaves a folder of profiles alone. */
static bool open_folder(struct context *context, struct input *input, struct error *err)
{
    struct strings files = { 0 };

    if (!find_profile_files(context->arena, input->path, &files, err))
        return false;
    if (files.count == 0 || holds_results(input->path, context->shared.encoding))
        return true;
    input->is_profile = true;
    if (!profiles_collect(context, &(struct strings){ &input->path, 1 }, &(struct strings){ 0 },
                          &(struct rows){ 0 }, &input->profiles, err))
        return false;
    return input->profiles.count ||
           error_set(err, ERROR_INPUT, "found no results and no readable profile in \"%s\"",
                     input->path);
}

static bool open_input(struct context *context, const OPTIONS *given, struct input *input,
                       struct error *err)
{
    struct arena *arena = context->arena;
    struct bytes content;

    if (path_is_folder(input->path))
        return open_folder(context, input, err);
    if (!file_read(arena, input->path, &content, err))
        return false;
    input->is_profile = profile_file_stem(arena, path_base_name(input->path)) ||
                        given->sample_type ||
                        profile_recognises(content.data, content.size, context->shared.encoding);
    if (!input->is_profile)
        return file_make_rereadable(arena, &input->path, &content, err);

    struct attachment *only = ARENA_PUSH(arena, input->profiles.items, input->profiles.count);

    if (!profile_parse(arena, input->path, content.data, content.size, context->shared.encoding,
                       given->sample_type, &only->profile, err))
        return false;
    console_warnings(&only->profile.warnings);
    return true;
}

static bool gather_stored(struct context *context, const OPTIONS *given, struct evidence *evidence,
                          struct explanation *sides, struct error *err)
{
    const struct strings *operands = &context->operands;
    const struct strings no_paths = { 0 };
    struct judgement judgement;

    if (operands->count) {
        const char *head = operands->items[operands->count - 1];

        context->shared.overrides.sha = text_or(git_resolve(context->arena, head), head);
    }
    if (!judge_commit(context, operands->count == 2 ? operands->items[0] : given->base, &no_paths,
                      &judgement, err))
        return false;
    sides->head = judgement.run.sha;
    sides->base = judgement.base.count ? judgement.verdict.base.sha : NULL;
    return gather_evidence(context, &judgement, &no_paths, evidence, err);
}

static bool gather_one(struct context *context, const OPTIONS *given, struct evidence *evidence,
                       struct error *err)
{
    struct input input = { .path = context->operands.items[0] };

    if (!open_input(context, given, &input, err))
        return false;
    evidence->head = input.profiles;
    return input.is_profile ||
           (read_side(context, input.path, false, &evidence->results.head, err) &&
            profiles_collect(context, &(struct strings){ &input.path, 1 }, &(struct strings){ 0 },
                             &evidence->results.head, &evidence->head, err));
}

static bool gather_two(struct context *context, const OPTIONS *given, struct evidence *evidence,
                       struct error *err)
{
    struct input base = { .path = context->operands.items[0] };
    struct input head = { .path = context->operands.items[1] };
    struct judgement judgement;

    if (!open_input(context, given, &base, err) || !open_input(context, given, &head, err))
        return false;
    if (base.is_profile != head.is_profile)
        return error_set(err, ERROR_INPUT, "\"%s\" is a profile and \"%s\" is not",
                         base.is_profile ? base.path : head.path,
                         base.is_profile ? head.path : base.path);
    if (!head.is_profile)
        return judge_paths(context, base.path, head.path, false, &judgement, err) &&
               gather_evidence(context, &judgement, &context->operands, evidence, err);
    evidence->base = base.profiles;
    evidence->head = head.profiles;
    return base.profiles.count > 1 || head.profiles.count > 1 ||
           profiles_check_alike(&base.profiles.items->profile, &head.profiles.items->profile, err);
}

static bool gather_run(struct context *context, const OPTIONS *given, struct evidence *evidence,
                       struct error *err)
{
    struct attachments *head = &evidence->head;

    return profiling_run(context, given->run, text_equal(given->measure, "instructions"),
                         &evidence->source.ownership,
                         &ARENA_PUSH(context->arena, head->items, head->count)->profile, err);
}

static bool choose_workload(const OPTIONS *given, bool has_base, struct workload *out,
                            struct error *err)
{
    if (has_base && (given->base_ops > 0) != (given->head_ops > 0))
        return error_set(err, ERROR_USAGE, "two sides need both --base-ops and --head-ops");
    if (!has_base && given->base_ops > 0)
        return error_set(err, ERROR_USAGE, "--base-ops needs a base");
    if (given->head_ops > 0)
        *out = (struct workload){ BASIS_COUNTED, given->base_ops, given->head_ops, NULL, false };
    return true;
}

static bool read_diff(struct context *context, const char *path, struct changed_lines *out,
                      struct error *err)
{
    struct bytes diff;

    if (!file_read(context->arena, path, &diff, err))
        return false;
    return changed_lines_load(context->arena, &diff, context->shared.encoding, out, err) ||
           error_wrap(err, "could not read diff \"%s\"", path);
}

static void render(struct arena *arena, const struct explanation *explanation, const char *format,
                   struct buf *out)
{
    if (text_equal(format, "json"))
        explanation_json(arena, explanation, out);
    else
        print_document(explanation_document(arena, explanation), format, out);
}

static bool write_files(struct arena *arena, const struct explanation *explanation,
                        const char *folder, struct error *err)
{
    static const char *const files[][2] = {
        { "insights.md", "markdown" },
        { "insights.json", "json" },
        { "insights.html", "html" },
    };
    struct buf content = { 0 };
    bool ok = folder_create(folder, 0777, err);

    for (size_t i = 0; ok && i < COUNT_OF(files); i++) {
        buf_set_length(&content, 0);
        render(arena, explanation, files[i][1], &content);
        ok = file_write(path_join(arena, folder, files[i][0]), content.data, content.length, err);
    }
    buf_release(&content);
    if (ok)
        console_note("wrote insights.md, insights.json and insights.html to \"%s\"", folder);
    return ok;
}

static bool run(struct context *context, const void *data, struct error *err)
{
    const OPTIONS *given = data;
    const struct strings *operands = &context->operands;
    struct evidence evidence = { .source.ownership = given->ownership };
    struct explanation sides = { 0 };
    bool is_stored =
        !given->run &&
        (operands->count == 0 || is_commit(context->arena, operands->items[operands->count - 1]));

    if (given->run && (operands->count || given->sample_type))
        return error_set(err, ERROR_USAGE, "--run records its own profile, so it reads no file");
    if (given->measure && !given->run)
        return error_set(err, ERROR_USAGE, "--measure needs --run");
    if (!is_stored && (given->base || context->shared.overrides.sha))
        return error_set(err, ERROR_USAGE, "--sha and --base choose stored results, not files");
    if (given->sample_type && (is_stored || path_is_folder(operands->items[0])))
        return error_set(err, ERROR_USAGE, "--sample-type needs the file of a profile");
    if (!is_stored) {
        sides.base = operands->count == 2 ? operands->items[0] : NULL;
        sides.head = given->run ? given->run : operands->items[operands->count - 1];
    }
    if (!choose_workload(given, is_stored || sides.base, &evidence.workload, err) ||
        !profiles_configure(context, &evidence.source.ownership, err))
        return false;
    if (!(is_stored    ? gather_stored(context, given, &evidence, &sides, err)
          : given->run ? gather_run(context, given, &evidence, err)
          : sides.base ? gather_two(context, given, &evidence, err)
                       : gather_one(context, given, &evidence, err)))
        return false;
    if (given->diff && !read_diff(context, given->diff, &evidence.source.changed, err))
        return false;

    struct explanation explanation = explain_evidence(context->arena, &evidence);

    explanation.base = sides.base;
    explanation.head = sides.head;
    render(context->arena, &explanation, given->format, &context->out);
    return !given->out || write_files(context->arena, &explanation, given->out, err);
}

const struct command explain_command = {
    .name = "explain",
    .summary = "say where to look, from results and profiles",
    .usage = "PATH [OPTION...]\nBASE HEAD [OPTION...]\n--run CMD [OPTION...]\n[--sha SHA] [--base "
             "REF] [OPTION...]",
    .description =
        "Gives the one finding that matters first. A side is results, a profile (pprof,\n"
        "perf script, V8, jfr print, callgrind, cachegrind, speedscope, folded stacks)\n"
        "or a folder with both. With no PATH, it explains the stored results of the\n"
        "commit against their baseline. With --run, it records the profile itself.",
    .examples = "benchgate explain results.json\n"
                "benchgate explain --run 'make bench'\n"
                "benchgate explain before.pprof after.pprof --out report\n"
                "perf script -F +srcline --full-source-path | benchgate explain -\n"
                "benchgate explain --sha 4f2a9c1 --format markdown",
    .takes = TAKES_INPUT | TAKES_COMMIT | TAKES_DB | TAKES_CONFIG,
    .max_operands = 2,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
