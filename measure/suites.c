#include "measure/suites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/metric.h"
#include "base/number.h"
#include "ci/git.h"
#include "measure/patterns.h"
#include "measure/selection.h"

#define LIST_SEPARATORS ", \t"
#define UNNAMED_SUITE "default"

enum { DEFAULT_TIME_LIMIT = 30 * 60, DEFAULT_MAX_ROUNDS = 100 };

struct suite_config suite_config_start(const char *name, const char *folder)
{
    return (struct suite_config){ .name = name,
                                  .recipe.folder = folder,
                                  .time_limit = DEFAULT_TIME_LIMIT,
                                  .max_rounds = DEFAULT_MAX_ROUNDS };
}

static bool refuse_value(const struct config_entry *entry, const char *wanted, struct error *err)
{
    return error_set(err, ERROR_CONFIG, "key \"%s\" takes %s, not \"%s\"", entry->key, wanted,
                     entry->value);
}

/* A bare number is seconds, as for --time-limit. */
static bool read_duration(struct arena *arena, const struct config_entry *entry, double *seconds,
                          struct error *err)
{
    char *end;
    double number = strtod(entry->value, &end);
    const char *word = text_or(text_trim(arena, end), "s");
    struct unit unit = unit_lookup(text_equal(word, "m") ? "min" : word);

    *seconds = number * unit.scale * 1e-9;
    return (unit.kind == UNIT_TIME && isfinite(*seconds) && *seconds > 0) ||
           refuse_value(entry, "a time such as 90 s or 20 min", err);
}

static bool read_rounds(const struct config_entry *entry, size_t *rounds, struct error *err)
{
    int64_t number;

    if (!integer_parse(entry->value, &number) || number < 1 || number > ROW_SAMPLE_LIMIT)
        return refuse_value(entry, "a whole number from 1 to 10000", err);
    *rounds = (size_t)number;
    return true;
}

static bool read_path(struct arena *arena, const struct config_entry *entry, const char *folder,
                      const char *path, const char **out, struct error *err)
{
    *out = path_within(arena, folder, path);
    return *out || error_set(err, ERROR_CONFIG,
                             "key \"%s\" names \"%s\", which is not a relative "
                             "path within the repository",
                             entry->key, path);
}

static bool read_patterns(struct arena *arena, const struct config_entry *entry, const char *folder,
                          struct strings *out, struct error *err)
{
    *out = text_words(arena, entry->value, LIST_SEPARATORS);
    for (size_t i = 0; i < out->count; i++) {
        const char *excluded = text_after(out->items[i], "!");

        if (!read_path(arena, entry, folder, excluded ? excluded : out->items[i], &out->items[i],
                       err))
            return false;
        if (excluded)
            out->items[i] = arena_printf(arena, "!%s", out->items[i]);
    }
    return true;
}

static bool read_entry(struct arena *arena, const struct config_entry *entry, const char *folder,
                       struct suite_config *suite, struct error *err)
{
    const char *key = entry->key;

    if (text_equal(key, "folder"))
        return read_path(arena, entry, folder, entry->value, &suite->recipe.folder, err);
    if (text_equal(key, "measure"))
        return measure_parse(entry->value, &suite->measure) ||
               refuse_value(entry, "one of auto, output, wall, cpu, instructions", err);
    if (text_equal(key, "time_limit"))
        return read_duration(arena, entry, &suite->time_limit, err);
    if (text_equal(key, "max_rounds"))
        return read_rounds(entry, &suite->max_rounds, err);
    if (text_equal(key, "paths"))
        return read_patterns(arena, entry, folder, &suite->paths, err);
    if (text_equal(key, "benchmark_files"))
        return read_patterns(arena, entry, folder, &suite->benchmark_files, err);
    if (text_equal(key, "pass_env"))
        suite->pass_env = text_words(arena, entry->value, LIST_SEPARATORS);
    else if (text_equal(key, "profile"))
        suite->profile = entry->value;
    else if (text_equal(key, "build"))
        suite->recipe.build = entry->value;
    else if (text_equal(key, "run"))
        suite->recipe.run = entry->value;
    else if (text_equal(key, "only"))
        suite->recipe.only = entry->value;
    else
        suite->recipe.output = entry->value;
    return true;
}

bool suite_config_finish(struct suite_config *suite, struct error *err)
{
    const struct recipe *recipe = &suite->recipe;

    if (!recipe->run)
        return error_set(err, ERROR_CONFIG, "a suite needs \"run\", the command to measure");
    if (recipe->only && !selection_has_placeholder(recipe->only))
        return error_set(err, ERROR_CONFIG, "\"only\" needs {regex} or {names} in its command");
    if (selection_has_placeholder(recipe->run))
        return error_set(err, ERROR_CONFIG,
                         "{regex} and {names} belong in \"only\", not in \"run\"");
    if (suite->measure == MEASURE_AUTO && (recipe->only || recipe->output))
        suite->measure = MEASURE_OUTPUT;
    return true;
}

static bool read_section(struct arena *arena, const struct config *config,
                         const struct config_section *section, const char *folder,
                         struct suite_configs *suites, struct error *err)
{
    static const char *const keys[] = {
        "build",    "run",        "only",       "output", "folder",
        "measure",  "time_limit", "max_rounds", "paths",  "benchmark_files",
        "pass_env", "profile",    NULL,
    };
    struct suite_config suite = suite_config_start(text_or(section->name, UNNAMED_SUITE), folder);

    if (suite_configs_find(suites, suite.name)) {
        error_record(err, ERROR_CONFIG, "there is already a suite \"%s\"", suite.name);
        return config_blame(config, section->line, err);
    }
    if (!config_check_section(config, section, keys, err))
        return false;
    for (size_t i = 0; i < section->count; i++)
        if (!read_entry(arena, &section->entries[i], folder, &suite, err))
            return config_blame(config, section->entries[i].line, err);
    if (!suite_config_finish(&suite, err))
        return config_blame(config, section->line, err);
    *ARENA_PUSH(arena, suites->items, suites->count) = suite;
    return true;
}

bool suite_configs_read(struct arena *arena, const struct config *config, const char *folder,
                        struct suite_configs *out, struct error *err)
{
    *out = (struct suite_configs){ 0 };
    for (size_t i = 0; i < config->count; i++)
        if (text_equal(config->sections[i].kind, "suite") &&
            !read_section(arena, config, &config->sections[i], folder, out, err))
            return false;
    return true;
}

struct suite_configs suite_configs_at(struct arena *arena, const char *sha, const char *path)
{
    const char *text = git_file_at(arena, sha, path);
    struct suite_configs suites = { 0 };
    struct config config;
    struct error ignored = { 0 };

    if (text && config_parse(arena, path, text, strlen(text), &config, &ignored) &&
        suite_configs_read(arena, &config, path_within(arena, path, ".."), &suites, &ignored))
        return suites;
    error_clear(&ignored);
    return (struct suite_configs){ 0 };
}

const struct suite_config *suite_configs_find(const struct suite_configs *suites, const char *name)
{
    for (size_t i = 0; i < suites->count; i++)
        if (text_equal(suites->items[i].name, name))
            return &suites->items[i];
    return NULL;
}

bool suite_configs_select(struct arena *arena, struct suite_configs *suites,
                          const struct strings *names, struct error *err)
{
    struct suite_configs chosen = { 0 };
    struct strings known = { 0 };

    for (size_t i = 0; i < suites->count; i++) {
        strings_add(arena, &known, suites->items[i].name);
        if (names->count == 0 || strings_contain(names, suites->items[i].name))
            *ARENA_PUSH(arena, chosen.items, chosen.count) = suites->items[i];
    }
    for (size_t i = 0; i < names->count; i++) {
        if (!strings_contain(&known, names->items[i])) {
            error_record(err, ERROR_USAGE, "there is no suite \"%s\"", names->items[i]);
            return error_hint(err, "the suites are %s", strings_join(arena, &known, ", "));
        }
    }
    *suites = chosen;
    return true;
}

void suite_config_take_limits(struct suite_config *suite, const struct suite_config *proposed)
{
    if (proposed && proposed->time_limit > suite->time_limit)
        suite->time_limit = proposed->time_limit;
    if (proposed && proposed->max_rounds > suite->max_rounds)
        suite->max_rounds = proposed->max_rounds;
}

bool recipes_are_equal(const struct recipe *a, const struct recipe *b)
{
    return text_equal(a->build, b->build) && text_equal(a->run, b->run) &&
           text_equal(a->only, b->only) && text_equal(a->output, b->output) &&
           text_equal(a->folder, b->folder);
}
