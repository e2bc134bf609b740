#include "ingester/naming_rules.h"

#include <string.h>

#include "base/file.h"
#include "base/words.h"

static bool read_arrow(struct arena *arena, const struct config_entry *entry,
                       struct naming_arrows *arrows, struct error *err)
{
    const char *tip = strstr(entry->value, "->");
    struct naming_arrow *arrow = ARENA_PUSH(arena, arrows->items, arrows->count);

    if (tip) {
        arrow->pattern =
            text_trim(arena, arena_strndup(arena, entry->value, (size_t)(tip - entry->value)));
        arrow->value = text_trim(arena, tip + 2);
    }
    return (!text_is_empty(arrow->pattern) && !text_is_empty(arrow->value)) ||
           error_set(err, ERROR_CONFIG, "\"%s\" must have the form PATTERN -> VALUE", entry->key);
}

/* A version is stored and printed, and a pull request can edit this file. */
static bool may_be_secret(struct arena *arena, const char *variable)
{
    struct strings words = text_split(arena, variable, '_');

    for (size_t i = 0; i < words.count; i++)
        if (words_contain("token|key|secret|password|pgpassword|db|url", words.items[i]))
            return true;
    return false;
}

/* "$VARIABLE", "package ID in FILE", or the version itself. */
static bool read_version_source(struct arena *arena, const struct config *config,
                                struct naming_arrow *arrow, struct error *err)
{
    const char *package = text_after(arrow->value, "package ");
    const char *in = package ? strstr(package, " in ") : NULL;

    arrow->variable = text_after(arrow->value, "$");
    if (arrow->variable && may_be_secret(arena, arrow->variable))
        return error_set(err, ERROR_CONFIG, "%s may hold a secret, so it cannot be a version",
                         arrow->value);
    if (package && !in)
        return error_set(err, ERROR_CONFIG, "expected \"package ID in FILE\"");
    if (package) {
        const char *file = text_trim(arena, in + strlen(" in "));

        arrow->package = text_trim(arena, arena_strndup(arena, package, (size_t)(in - package)));
        arrow->project_file =
            *file == '/' ? file : path_join(arena, path_folder(arena, config->path), file);
    }
    if (package || arrow->variable)
        arrow->value = NULL;
    return true;
}

static bool read_runtime_source(const char *value, struct naming_rule *rule, struct error *err)
{
    static const char *const keys[][2] = { { "title", "benchmark_title" },
                                           { "method", "benchmark_method" },
                                           { "type", "benchmark_type" },
                                           { "group", "group" } };

    rule->runtime_parameter = text_after(value, "parameter ");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_equal(value, keys[i][0]))
            rule->runtime_meta_key = keys[i][1];
    return rule->runtime_parameter || rule->runtime_meta_key ||
           error_set(err, ERROR_CONFIG,
                     "\"runtime_from\" must be title, method, type, group or \"parameter NAME\"");
}

static bool read_entry(struct arena *arena, const struct config *config,
                       const struct config_entry *entry, struct naming_rule *rule,
                       struct error *err)
{
    const char *key = entry->key;

    if (!*entry->value)
        return error_set(err, ERROR_CONFIG, "\"%s\" has no value", key);
    if (text_equal(key, "runtime_from"))
        return read_runtime_source(entry->value, rule, err);
    if (text_equal(key, "runtime_alias"))
        return read_arrow(arena, entry, &rule->aliases, err);
    if (text_equal(key, "runtime_version"))
        return read_arrow(arena, entry, &rule->versions, err) &&
               read_version_source(arena, config, &rule->versions.items[rule->versions.count - 1],
                                   err);
    if (text_equal(key, "slugs")) {
        rule->slugs = words_contain("true|yes|on", entry->value);
        return rule->slugs || words_contain("false|no|off", entry->value) ||
               error_set(err, ERROR_CONFIG, "\"slugs\" must be true or false");
    }

    const char **text = text_equal(key, "source")     ? &rule->source
                        : text_equal(key, "scenario") ? &rule->scenario
                        : text_equal(key, "runtime")  ? &rule->runtime
                                                      : &rule->scenario_parameter;

    if (*text)
        return error_set(err, ERROR_CONFIG, "\"%s\" is set twice", key);
    *text = entry->value;
    return true;
}

bool naming_rules_read(struct arena *arena, const struct config *config, struct naming_rules *out,
                       struct error *err)
{
    static const char *const keys[] = { "source",
                                        "scenario",
                                        "runtime",
                                        "scenario_from_parameter",
                                        "runtime_from",
                                        "slugs",
                                        "runtime_alias",
                                        "runtime_version",
                                        NULL };

    *out = (struct naming_rules){ 0 };
    for (size_t i = 0; config && i < config->count; i++) {
        const struct config_section *section = &config->sections[i];

        if (!text_equal(section->kind, "naming"))
            continue;
        if (!config_check_keys(config, section, keys, err))
            return false;

        struct naming_rule *rule = ARENA_PUSH(arena, out->items, out->count);

        for (size_t k = 0; k < section->count; k++)
            if (!read_entry(arena, config, &section->entries[k], rule, err))
                return config_blame(config, section->entries[k].line, err);
    }
    return true;
}
