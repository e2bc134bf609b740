#include <string.h>

#include "measure/projects/proposal.h"
#include "measure/projects/survey.h"

#define LISTS "CMakeLists.txt"
#define SOURCES "*.c|*.cc|*.cpp|*.cxx|*.h|*.hpp"
#define SPACE "[[:space:]]"
#define OPEN SPACE "*\\(" SPACE "*"
#define NAME "([[:alnum:]_.+${}-]+)"
#define LINKS_GOOGLE_BENCHMARK                                                                     \
    "target_link_libraries" OPEN NAME "[^)]*[[:space:]:]benchmark(_main)?[[:space:])]"

struct project {
    struct arena *arena;
    struct strings lists;
    const char *text; /* of them all, the top one first */
};

static const char *without_comments(struct arena *arena, const char *path)
{
    struct strings lines = text_split(arena, survey_text(arena, path), '\n');

    for (size_t i = 0; i < lines.count; i++)
        lines.items[i] = arena_strndup(arena, lines.items[i], strcspn(lines.items[i], "#"));
    return strings_join(arena, &lines, "\n");
}

/* Projects tend to build their benchmarks only when an option says so. */
static const char *build_command(const struct project *project, const char *target)
{
    struct arena *arena = project->arena;
    struct strings options =
        survey_matches(arena, project->text, "option" OPEN "([[:alnum:]_]*BENCH[[:alnum:]_]*)");
    struct strings flags = { 0 };

    for (size_t i = 0; i < options.count; i++)
        if (!survey_match(arena, options.items[i], "(^BENCHMARK_|DISABLE|SKIP|NO_BENCH)"))
            strings_note(arena, &flags, " -D%s=ON", options.items[i]);
    return arena_printf(arena,
                        "cmake -B build -DCMAKE_BUILD_TYPE=Release%s && "
                        "cmake --build build --parallel \"$(nproc)\" --target %s",
                        strings_join(arena, &flags, ""), target);
}

static const char *program_of(const struct project *project, const char *list, const char *target)
{
    struct arena *arena = project->arena;
    const char *folder = arena_strndup(arena, list, strlen(list) - strlen(LISTS));

    if (survey_match(arena, project->text, "(RUNTIME_OUTPUT_DIRECTORY|EXECUTABLE_OUTPUT_PATH)"))
        return arena_printf(arena, "\"$(find . -type f -perm -u+x -name %s)\"", target);
    return survey_word(arena, arena_printf(arena, "build/%s%s", folder, target));
}

static struct proposal proposal_for(const struct project *project, const char *list,
                                    const char *target, bool is_google)
{
    struct arena *arena = project->arena;
    struct strings sources = survey_files(arena, SOURCES, "include.*benchmark/benchmark\\.h");
    const char *program = program_of(project, list, target);
    struct proposal suite = {
        .name = target,
        .description = "CMake; with an \"only\", later rounds could run just what is undecided",
        .recipe = { .build = build_command(project, target), .run = program },
        .image = "debian:12",
        .packages = "cmake g++",
    };

    if (!is_google)
        return suite;
    suite.description = "CMake, with Google Benchmark";
    suite.recipe.run = arena_printf(arena, "%s --benchmark_out=" RESULTS_FILE, program);
    suite.recipe.only = arena_printf(arena, "%s --benchmark_filter={regex}", suite.recipe.run);
    suite.recipe.output = RESULTS_FILE;
    suite.benchmark_files = survey_benchmark_files(arena, &sources, SOURCES);
    suite.packages = "cmake g++ libbenchmark-dev";
    return suite;
}

/* NULL for a name that only CMake could work out. */
static const char *resolved(const struct project *project, const char *text, const char *target)
{
    struct arena *arena = project->arena;
    const char *rest = text_after(target, "${PROJECT_NAME}");
    const char *name = survey_match(arena, arena_printf(arena, "\n%s\n%s", text, project->text),
                                    "\n[ \t]*project" OPEN "\"?" NAME);

    if (rest && name)
        target = arena_printf(arena, "%s%s", name, rest);
    return strpbrk(target, "${}") ? NULL : target;
}

static void propose_programs(const struct project *project, bool wants_google,
                             struct proposals *out)
{
    struct arena *arena = project->arena;
    struct strings seen = { 0 };

    for (size_t i = 0; i < project->lists.count; i++) {
        const char *list = project->lists.items[i];
        const char *text = without_comments(arena, list);
        struct strings programs = survey_matches(arena, text, "add_executable" OPEN NAME);
        struct strings linked = survey_matches(arena, text, LINKS_GOOGLE_BENCHMARK);

        for (size_t j = 0; j < programs.count; j++) {
            const char *target = resolved(project, text, programs.items[j]);

            if (!target || strings_contain(&seen, target) ||
                !(wants_google ? strings_contain(&linked, programs.items[j])
                               : survey_match(arena, target, "(bench)") != NULL))
                continue;
            strings_add(arena, &seen, target);
            *ARENA_PUSH(arena, out->items, out->count) =
                proposal_for(project, list, target, wants_google);
        }
    }
}

void propose_cmake(struct arena *arena, struct proposals *out)
{
    if (!path_is_file(LISTS))
        return;

    struct project project = { arena, survey_files(arena, LISTS, "."),
                               without_comments(arena, LISTS) };
    size_t before = out->count;

    for (size_t i = 0; i < project.lists.count; i++)
        project.text = arena_printf(arena, "%s\n%s", project.text,
                                    without_comments(arena, project.lists.items[i]));
    propose_programs(&project, true, out);
    if (out->count == before)
        propose_programs(&project, false, out);
    if (out->count > before)
        return;

    struct proposal *suite = ARENA_PUSH(arena, out->items, out->count);

    *suite = proposal_for(&project, LISTS, "bench", true);
    suite->lacking =
        "add a program \"bench\" that links Google Benchmark, or name yours in its place";
}
