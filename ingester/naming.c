#include "ingester/naming.h"

#include <string.h>

#include "base/key.h"
#include "ingester/naming_rules.h"
#include "ingester/project_file.h"

/* A benchmark's names as the rules have left them so far. */
struct names {
    const char *name;
    const char *runtime;
    const char *runtime_version;
};

static bool selects(const char *pattern, const char *text)
{
    return !pattern || text_matches(pattern, text);
}

static const cJSON *parameter_named(const cJSON *meta, const char *name)
{
    JSON_EACH (parameter, name ? json_object(meta, "params") : NULL)
        if (cJSON_IsString(parameter) && text_equal_fold(parameter->string, name))
            return parameter;
    return NULL;
}

/* The other parameters stay in the name, or results that differ in them would be merged. */
static const char *name_from(struct arena *arena, const cJSON *meta, const cJSON *scenario,
                             const cJSON *runtime)
{
    struct strings others = { 0 };

    JSON_EACH (parameter, json_object(meta, "params"))
        if (parameter != scenario && parameter != runtime && cJSON_IsString(parameter))
            strings_add(arena, &others,
                        arena_printf(arena, "%s=%s", parameter->string, parameter->valuestring));
    if (!others.count)
        return scenario->valuestring;
    strings_sort(&others);
    return arena_printf(arena, "%s (%s)", scenario->valuestring,
                        strings_join(arena, &others, ", "));
}

static const char *unquoted(struct arena *arena, const char *title)
{
    size_t length = strlen(title);

    return length > 2 && title[0] == '\'' && title[length - 1] == '\''
               ? arena_strndup(arena, title + 1, length - 2)
               : title;
}

/* A text with no letter or digit of a slug stays as it is. */
static const char *slug_of(struct arena *arena, const char *text)
{
    const char *slug = text_slug(arena, text);

    return text_equal(slug, "unknown") ? text : slug;
}

/* A project file is read once, and one that fails leaves the version unknown. */
static const char *version_from(struct ingestion *ingestion, struct naming_arrow *arrow)
{
    struct error err = { 0 };

    if (arrow->project_file && !project_file_version(&ingestion->scratch, arrow->project_file,
                                                     arrow->package, &arrow->value, &err))
        strings_note(ingestion->arena, &ingestion->out->warnings, "no version for package %s: %s",
                     arrow->package, err.message);
    error_clear(&err);
    arrow->project_file = NULL;
    return arrow->variable ? env_text(arrow->variable) : arrow->value;
}

static void apply_arrows(struct ingestion *ingestion, const struct naming_rule *rule,
                         struct names *names)
{
    for (size_t i = 0; i < rule->aliases.count; i++) {
        if (text_matches(rule->aliases.items[i].pattern, names->runtime)) {
            names->runtime = rule->aliases.items[i].value;
            break;
        }
    }
    for (size_t i = 0; i < rule->versions.count && !names->runtime_version; i++)
        if (text_matches(rule->versions.items[i].pattern, names->runtime))
            names->runtime_version = version_from(ingestion, &rule->versions.items[i]);
}

/* A rule that needs something which the benchmark lacks does not apply to it at all. */
static void apply_rule(struct ingestion *ingestion, const struct naming_rule *rule,
                       const cJSON *meta, struct names *names)
{
    struct arena *arena = &ingestion->scratch;
    const cJSON *scenario = parameter_named(meta, rule->scenario_parameter);
    const cJSON *runtime = rule->runtime_meta_key ? json_member(meta, rule->runtime_meta_key)
                                                  : parameter_named(meta, rule->runtime_parameter);

    bool is_named = selects(rule->scenario, names->name) ||
                    selects(rule->scenario, text_slug(arena, names->name));

    if (!is_named || !selects(rule->runtime, names->runtime) ||
        (rule->scenario_parameter && text_is_empty(cJSON_GetStringValue(scenario))) ||
        ((rule->runtime_meta_key || rule->runtime_parameter) &&
         text_is_empty(cJSON_GetStringValue(runtime))))
        return;
    if (scenario)
        names->name = name_from(arena, meta, scenario, runtime);
    if (runtime) {
        names->runtime = unquoted(arena, runtime->valuestring);
        names->runtime_version = NULL;
    }
    if (rule->slugs) {
        names->name = slug_of(arena, names->name);
        names->runtime = slug_of(arena, names->runtime);
    }
    apply_arrows(ingestion, rule, names);
}

static struct names apply_rules(struct ingestion *ingestion, const struct naming_rules *rules,
                                const struct row *row)
{
    struct names names = { row->name, row->runtime, row->runtime_version };
    const cJSON *meta = row_meta(&ingestion->scratch, row);

    for (size_t i = 0; i < rules->count; i++)
        if (selects(rules->items[i].source, row->source))
            apply_rule(ingestion, &rules->items[i], meta, &names);
    return names;
}

/* The benchmarks that the rules give one name and runtime. */
struct name_group {
    const struct row *first;
    bool names_differ;
    bool runtimes_differ;
};

static void rename_rows(struct ingestion *ingestion, const struct span *span, struct names names,
                        const struct name_group *name_group)
{
    struct arena *arena = ingestion->arena;
    struct row *rows = ingestion->out->rows.items + span->first;
    const char *name = name_group->names_differ ? rows->name : arena_strdup(arena, names.name);
    const char *runtime = name_group->runtimes_differ
                              ? arena_printf(arena, "%s+%s", names.runtime, rows->runtime)
                              : arena_strdup(arena, names.runtime);
    const char *version = arena_strdup(arena, names.runtime_version);

    if ((name_group->names_differ || name_group->runtimes_differ) && name_group->first == rows)
        strings_add(arena, &ingestion->out->warnings,
                    arena_printf(arena,
                                 "the naming rules would merge several benchmarks as \"%s\" on %s, "
                                 "so those keep what tells them apart",
                                 names.name, names.runtime));
    for (size_t i = 0; i < span->count; i++) {
        rows[i].name = name;
        rows[i].runtime = runtime;
        rows[i].runtime_version = version;
    }
}

/* Earlier releases stored what the same rules made of the former names. */
static void rename_former(struct ingestion *ingestion, const struct naming_rules *rules,
                          struct row row, struct former *former)
{
    if (!former->name && !former->runtime)
        return;
    row.name = text_or(former->name, row.name);
    row.runtime = text_or(former->runtime, row.runtime);

    struct names names = apply_rules(ingestion, rules, &row);

    former->name = names.name;
    former->runtime = names.runtime;
}

static void rename_benchmarks(struct ingestion *ingestion, const struct naming_rules *rules)
{
    struct arena *scratch = &ingestion->scratch;
    const struct spans *spans = &ingestion->spans;
    struct names *names = ARENA_ARRAY(scratch, struct names, spans->count);
    struct name_group *name_groups = ARENA_ARRAY(scratch, struct name_group, spans->count);
    size_t *name_group_of = ARENA_ARRAY(scratch, size_t, spans->count);
    struct map keys = { 0 };

    for (size_t i = 0; i < spans->count; i++) {
        const struct row *row = &ingestion->out->rows.items[spans->items[i].first];

        if (!spans->items[i].is_benchmark)
            continue;
        names[i] = apply_rules(ingestion, rules, row);
        rename_former(ingestion, rules, *row, &spans->items[i].former);
        name_group_of[i] = KEY_INTERN(scratch, &keys, row->source, names[i].runtime, names[i].name);

        struct name_group *name_group = &name_groups[name_group_of[i]];

        if (!name_group->first)
            name_group->first = row;
        name_group->names_differ |= !text_equal(row->name, name_group->first->name);
        name_group->runtimes_differ |= !text_equal(row->runtime, name_group->first->runtime);
    }
    for (size_t i = 0; i < spans->count; i++)
        if (spans->items[i].is_benchmark)
            rename_rows(ingestion, &spans->items[i], names[i], &name_groups[name_group_of[i]]);
}

bool naming_apply(struct ingestion *ingestion, struct error *err)
{
    struct naming_rules rules;

    if (!naming_rules_read(&ingestion->scratch, ingestion->options->config, &rules, err))
        return false;
    if (rules.count)
        rename_benchmarks(ingestion, &rules);
    return true;
}
