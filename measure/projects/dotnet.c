#include "measure/projects/proposal.h"
#include "measure/projects/survey.h"

#define PROJECTS "*.csproj|*.fsproj|*.vbproj"
#define SOURCES "*.cs|*.fs|*.vb"
#define ARTIFACTS "BenchmarkDotNet.Artifacts"

/* `dotnet run` refuses to choose among several frameworks; the newest is usually listed last. */
static const char *framework_option(struct arena *arena, const char *project)
{
    const char *last = survey_match(arena, survey_text(arena, project),
                                    "[>;](net[0-9]+\\.[0-9]+)[^<.]*</TargetFrameworks>");

    return last ? arena_printf(arena, " -f %s", last) : "";
}

static struct proposal proposal_for(struct arena *arena, const char *project)
{
    const char *options = arena_printf(arena, "%s -c Release%s", survey_word(arena, project),
                                       framework_option(arena, project));
    const char *filter = arena_printf(arena,
                                      "dotnet run --no-build --project %s -- --job short "
                                      "--exporters json --artifacts " ARTIFACTS " --filter",
                                      options);
    const char *version =
        survey_match(arena, survey_text(arena, project), "[>;]net([0-9]+\\.[0-9]+)[^<.]*</Target");
    struct strings sources = survey_files(arena, SOURCES, "\\[<?Benchmark[](>,]");

    return (struct proposal){
        .name = text_slug(arena, survey_match(arena, path_base_name(project), "(.*)\\.")),
        .description = ".NET, with BenchmarkDotNet",
        .recipe = { .build = arena_printf(arena, "dotnet build %s", options),
                    .run = arena_printf(arena, "%s '*'", filter),
                    /* The filter takes one method's name in each argument. */
                    .only = arena_printf(arena,
                                         "printf '%%s\\n' {names} | sed 's/$/*/' | "
                                         "xargs %s",
                                         filter),
                    .output = ARTIFACTS "/results" },
        .benchmark_files = survey_benchmark_files(arena, &sources, SOURCES),
        .image = arena_printf(arena, "mcr.microsoft.com/dotnet/sdk:%s", text_or(version, "latest")),
    };
}

void propose_dotnet(struct arena *arena, struct proposals *out)
{
    struct strings with_harness = survey_files(arena, PROJECTS, "Include=\"BenchmarkDotNet\"");
    struct strings all = survey_files(arena, PROJECTS, ".");

    for (size_t i = 0; i < with_harness.count; i++)
        *ARENA_PUSH(arena, out->items, out->count) = proposal_for(arena, with_harness.items[i]);
    if (with_harness.count || all.count == 0)
        return;

    struct proposal *suite = ARENA_PUSH(arena, out->items, out->count);

    *suite = proposal_for(arena, all.items[0]);
    suite->lacking = "add a console project that uses BenchmarkDotNet, and name it in the suite";
}
