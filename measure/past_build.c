#include "measure/past_build.h"

#include <string.h>

#include "base/sha256.h"
#include "measure/turns.h"

/* The variables by which people choose a compiler and its options. */
static bool shapes_builds(const char *variable)
{
    static const char *const patterns[] = { "PATH",       "CC",      "CXX",       "*FLAGS",
                                            "GO*",        "CGO_*",   "CARGO_*",   "RUST*",
                                            "CMAKE_*",    "NODE_*",  "JAVA_HOME", "VIRTUAL_ENV",
                                            "DOTNET_*",   "PYTHON*", "CPATH",     "LD_*",
                                            "PKG_CONFIG*" };
    struct arena scratch = { 0 };
    const char *name = arena_strndup(&scratch, variable, strcspn(variable, "="));
    bool shapes = false;

    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        shapes |= text_matches(patterns[i], name);
    arena_release(&scratch);
    return shapes;
}

const char *suite_fingerprint(struct arena *arena, const struct suite_config *suite,
                              const struct recipe *recipe)
{
    struct strings variables = shell_inherit(arena).variables;
    struct strings shaping = { 0 };

    for (size_t i = 0; i < variables.count; i++)
        if (variables.items[i] && shapes_builds(variables.items[i]))
            strings_add(arena, &shaping, variables.items[i]);
    strings_sort(&shaping);
    return arena_printf(
        arena, "%s\x1f%s\x1f%s\x1f%s\x1f%s\x1f%s", text_or(recipe->build, ""), recipe->run,
        recipe->folder, strings_join(arena, &suite->benchmark_files, "\n"),
        strings_join(arena, &suite->pass_env, "\n"), strings_join(arena, &shaping, "\n"));
}

/* All of one length, as builds that are compared need. */
static const char *folder_of(struct arena *arena, const struct past_builder *builder,
                             const struct build_request *request)
{
    const char *key = arena_printf(arena, "%s %s %s", request->revision.sha,
                                   request->benchmarks_from ? request->benchmarks_from->sha : "",
                                   suite_fingerprint(arena, request->suite, request->recipe));

    return arena_printf(arena, "%s/%.10s-%.12s", builder->folder, request->revision.sha,
                        sha256_text(arena, key, strlen(key)));
}

static bool build_once(struct arena *arena, const struct workshop *workshop,
                       const struct build_request *request, struct build *out, struct error *err)
{
    const char *mark = path_join(arena, request->folder, ".built");

    if (path_exists(mark))
        return build_reuse(arena, workshop, request, out, err);
    return build_create(arena, workshop, request, out, err) && file_write(mark, "", 0, err);
}

bool past_build_run(struct arena *arena, const struct past_builder *builder,
                    const struct rows *asked, struct past_build *built, struct error *err)
{
    double seconds = builder->suite->time_limit;
    struct measured_command *command = &built->build.command;
    struct command_run run = { .seconds = seconds, .asked = command->only ? asked : NULL };
    struct ingested given = { 0 };
    bool ok = command_measure(arena, command, &run, &given, err);

    /* An old commit's harness may lack the filter, or know the benchmark by another name. */
    if (!ok && run.asked && err->kind == ERROR_INPUT) {
        error_clear(err);
        command->only = NULL;
        run.asked = NULL;
        ok = command_measure(arena, command, &run, &given, err);
    }
    built->build.last_lines = command->last_lines;
    built->rows = given.rows;
    return ok &&
           (given.rows.count ||
            error_set(err, ERROR_INPUT, "the %s command did not end within the time limit of %s",
                      command->side, duration_text(arena, seconds)));
}

static size_t plan(struct arena *arena, const struct past_builder *builder, const char *sha,
                   struct build_request **requests)
{
    const struct suite_config *suite = builder->suite;
    struct suite_configs own = suite->name ? suite_configs_at(arena, sha, builder->config_path)
                                           : (struct suite_configs){ 0 };
    const struct suite_config *namesake = suite_configs_find(&own, suite->name);
    const struct recipe *recipes[] = { &suite->recipe, namesake ? &namesake->recipe : NULL };
    struct revision *newest = ARENA_NEW(arena, struct revision);
    size_t count = 0;

    newest->sha = builder->benchmarks_from;
    if (recipes[1] && recipes_are_equal(recipes[0], recipes[1]))
        recipes[1] = NULL;
    for (size_t i = 0; i < COUNT_OF(recipes) && recipes[i]; i++) {
        struct build_request request = {
            .suite = suite, .recipe = recipes[i], .revision.sha = sha, .side = "commit"
        };

        if (newest->sha && suite->benchmark_files.count && !text_equal(newest->sha, sha)) {
            *ARENA_PUSH(arena, *requests, count) = request;
            (*requests)[count - 1].benchmarks_from = newest;
        }
        *ARENA_PUSH(arena, *requests, count) = request;
    }
    return count;
}

bool past_build_create(struct arena *arena, const struct past_builder *builder, const char *sha,
                       const struct rows *asked, struct past_build *out, struct error *err)
{
    struct build_request *requests = NULL;
    size_t count = plan(arena, builder, sha, &requests);

    for (size_t i = 0; i < count; i++) {
        struct build_request *request = &requests[i];

        error_clear(err);
        *out = (struct past_build){ 0 };
        request->folder = folder_of(arena, builder, request);
        if (i > 0)
            out->difference = request->recipe == requests[0].recipe
                                  ? "with its own benchmark files"
                                  : "by the commands in its own file";
        if (build_once(arena, builder->workshop, request, &out->build, err) &&
            past_build_run(arena, builder, asked, out, err))
            return true;
        if (err->kind != ERROR_INPUT)
            break;
    }
    return false;
}
