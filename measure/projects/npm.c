#include "base/json.h"
#include "measure/projects/proposal.h"
#include "measure/projects/survey.h"

#include <string.h>

#define SCRIPTS "*.js|*.mjs|*.cjs|*.jsx|*.ts|*.mts|*.tsx"
#define VITEST "npx vitest bench --run --reporter=json --outputFile=" RESULTS_FILE
#define VITEST_4 "npx vitest bench --run --outputJson " RESULTS_FILE
#define VITEST_FILES "*.bench.*|*.benchmark.*"
/* On one line, or alone on its own in a longer list. */
#define IMPORTS_BENCH "[{, ]bench[,} ][^()'\"]*['\"]vitest['\"]|^[[:space:]]*bench,?[[:space:]]*$"
#define MITATA_HELPER "benchgate-mitata.mjs"

static const char *install_command(void)
{
    if (path_is_file("pnpm-lock.yaml"))
        return "npx --yes pnpm install --frozen-lockfile";
    if (path_is_file("yarn.lock"))
        return "npx --yes yarn install --frozen-lockfile";
    return path_is_file("package-lock.json") ? "npm ci --no-audit" : "npm install --no-audit";
}

static const cJSON *read_scripts(struct arena *arena)
{
    const char *text = survey_text(arena, "package.json");
    const cJSON *package = NULL;
    struct error ignored = { 0 };
    bool is_read = json_parse(arena, text, strlen(text), &package, &ignored);

    error_clear(&ignored);
    return is_read ? json_object(package, "scripts") : NULL;
}

/* The shortest name, so "bench" before "bench:compare" and "prebench". */
static const char *benchmark_script(const cJSON *scripts)
{
    const char *best = NULL;

    JSON_EACH (script, scripts)
        if (strstr(script->string, "bench") && !strpbrk(script->string, "\r\n") &&
            (!best || strlen(script->string) < strlen(best)))
            best = script->string;
    return best;
}

static struct strings importers_of(struct arena *arena, const char *module)
{
    return survey_files(arena, SCRIPTS,
                        arena_printf(arena, "(from|require\\(|import\\() *['\"]%s['\"]", module));
}

/* The project's own script, else its files one after another. NULL if it has neither. */
static const char *run_command(struct arena *arena, const char *script, const struct strings *files)
{
    struct strings commands = { 0 };

    if (script)
        return arena_printf(arena, "npm run --silent %s", survey_word(arena, script));
    for (size_t i = 0; i < files->count; i++)
        strings_note(arena, &commands, "node %s", survey_word(arena, files->items[i]));
    return text_or(strings_join(arena, &commands, " && "), NULL);
}

static void use_mitata(struct arena *arena, struct proposal *suite)
{
    const char *run = suite->recipe.run;
    const char *options = "export NODE_OPTIONS=--import=./" MITATA_HELPER;

    suite->description = "npm, with mitata";
    suite->recipe.run = arena_printf(arena, "%s; %s", options, run);
    suite->recipe.only = arena_printf(arena, "%s BENCHMARKS={regex}; %s", options, run);
    suite->helper = "measure/projects/" MITATA_HELPER;
    strings_add(arena, &suite->benchmark_files, MITATA_HELPER);
}

static void use_vitest(struct arena *arena, struct proposal *suite)
{
    /* Up to version 4 bench is imported. From 5 on it is an argument of a test. */
    bool is_before_5 = survey_files(arena, VITEST_FILES, IMPORTS_BENCH).count > 0;

    suite->description = "npm, with Vitest";
    suite->recipe.run = is_before_5 ? VITEST_4 : VITEST;
    suite->recipe.only = arena_printf(arena, "%s -t {regex}", suite->recipe.run);
    suite->recipe.output = RESULTS_FILE;
    suite->benchmark_files = text_split(arena, "*.bench.* *.benchmark.*", ' ');
}

void propose_npm(struct arena *arena, struct proposals *out)
{
    if (!path_is_file("package.json"))
        return;

    struct proposal *suite = ARENA_PUSH(arena, out->items, out->count);
    const cJSON *scripts = read_scripts(arena);
    struct strings mitata = importers_of(arena, "mitata");
    struct strings files = mitata.count ? mitata : importers_of(arena, "benchmark");
    bool has_vitest = survey_files(arena, VITEST_FILES, "['\"]vitest['\"]").count > 0;

    *suite = (struct proposal){
        .name = "npm",
        .description = "npm; with an \"only\", later rounds could run just what is undecided",
        .recipe = { .build = arena_printf(arena, "%s%s", install_command(),
                                          json_string(scripts, "build") ? " && npm run build" : ""),
                    .run = run_command(arena, benchmark_script(scripts), &files) },
        .benchmark_files = survey_benchmark_files(arena, &files, SCRIPTS),
        .image = "node:lts",
    };
    if (!has_vitest && !suite->recipe.run)
        suite->lacking = "add a script \"bench\", or benchmarks for Vitest or mitata";
    if (has_vitest || suite->lacking)
        use_vitest(arena, suite);
    else if (mitata.count)
        use_mitata(arena, suite);
}
