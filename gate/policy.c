#include "gate/policy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/metric.h"
#include "base/number.h"

#define DEFAULT_ASSUMED_NOISE 0.05

/* `words` are separated by "|"; the result is the index of the one given. */
static bool read_word(struct arena *arena, const struct config_entry *entry, const char *words,
                      int *out, struct error *err)
{
    struct strings choices = text_split(arena, words, '|');

    for (*out = 0; (size_t)*out < choices.count; ++*out)
        if (text_equal_fold(choices.items[*out], entry->value))
            return true;
    return error_set(err, ERROR_CONFIG, "key \"%s\" takes one of %s, not \"%s\"", entry->key,
                     strings_join(arena, &choices, ", "), entry->value);
}

/* Splits "1.5 ms" into its number and what follows. */
static bool split_number(struct arena *arena, const char *text, double *number, const char **rest)
{
    char *end;

    (void)strtod(text, &end);
    *rest = text_trim(arena, end);
    return number_parse(arena_strndup(arena, text, (size_t)(end - text)), number);
}

/* The sign is required, because a bare 5 or 0.05 could mean either a percentage or a fraction. */
static bool read_percentage(struct arena *arena, const struct config_entry *entry, double *out,
                            struct error *err)
{
    const char *rest;

    if (!split_number(arena, entry->value, out, &rest) || !text_equal(rest, "%") || *out < 0)
        return error_set(err, ERROR_CONFIG, "key \"%s\" takes a percentage such as 5%%, not \"%s\"",
                         entry->key, entry->value);
    *out /= 100;
    return true;
}

static bool read_quantity(struct arena *arena, const struct config_entry *entry,
                          struct quantity *out, struct error *err)
{
    const char *rest;

    if (!split_number(arena, entry->value, &out->value, &rest) || strspn(rest, ",.0123456789"))
        return error_set(err, ERROR_CONFIG,
                         "key \"%s\" takes a number and its unit, such as 1.5 ms, not \"%s\"",
                         entry->key, entry->value);

    struct unit unit = unit_lookup(rest);

    out->value *= unit.scale;
    out->unit = text_or(unit.base, NULL);
    return true;
}

static bool read_rule_entry(struct arena *arena, const struct config_entry *entry,
                            struct rule *rule, struct error *err)
{
    const char *key = entry->key;

    if (text_equal(key, "action"))
        return read_word(arena, entry, "ignore|warn|gate", &rule->action, err);
    if (text_equal(key, "better"))
        return read_word(arena, entry, "none|lower|higher", &rule->better, err);
    if (text_equal(key, "missing"))
        return read_word(arena, entry, "report|fail", &rule->missing_fails, err);
    if (text_equal(key, "min_change"))
        return read_percentage(arena, entry, &rule->smallest_change, err);
    if (text_equal(key, "min_difference"))
        return read_quantity(arena, entry, &rule->smallest_absolute, err);
    if (text_equal(key, "budget_max"))
        return read_quantity(arena, entry, &rule->max, err);
    if (text_equal(key, "budget_min"))
        return read_quantity(arena, entry, &rule->min, err);
    if (text_equal(key, "source"))
        rule->selector.source = entry->value;
    else if (text_equal(key, "scenario"))
        rule->selector.scenario = entry->value;
    else if (text_equal(key, "runtime"))
        rule->selector.runtime = entry->value;
    else
        rule->selector.metric = entry->value;
    return true;
}

static bool read_gate_entry(struct arena *arena, const struct config_entry *entry,
                            struct policy *policy, struct rule *defaults, struct error *err)
{
    int allowed;

    if (text_equal(entry->key, "base_branch")) {
        policy->base_branch = entry->value;
        return true;
    }
    if (text_equal(entry->key, "assumed_noise"))
        return read_percentage(arena, entry, &policy->assumed_noise, err);
    if (!text_equal(entry->key, "allow_partial"))
        return read_rule_entry(arena, entry, defaults, err);
    if (!read_word(arena, entry, "false|true", &allowed, err))
        return false;
    policy->allow_partial = allowed;
    return true;
}

static const char *section_title(struct arena *arena, const struct config_section *section)
{
    return text_or(section->name,
                   arena_printf(arena, "%s at line %d", section->kind, section->line));
}

static bool read_rule(struct arena *arena, const struct config_section *section,
                      struct policy *policy, struct error *err)
{
    static const char *const gate_keys[] = {
        "base_branch",    "assumed_noise", "allow_partial", "min_change",
        "min_difference", "missing",       "action",        NULL,
    };
    static const char *const rule_keys[] = {
        "source",     "scenario",       "runtime",    "metric",     "action",  "better",
        "min_change", "min_difference", "budget_max", "budget_min", "missing", NULL,
    };
    const struct quantity unset = { NAN, NULL };
    bool is_gate = text_equal(section->kind, "gate");
    struct rule *rule = ARENA_PUSH(arena, policy->rules, policy->rule_count);

    *rule = (struct rule){
        .name = is_gate ? NULL : section_title(arena, section),
        .line = section->line,
        .action = RULE_UNSET,
        .better = RULE_UNSET,
        .missing_fails = RULE_UNSET,
        .smallest_change = NAN,
        .smallest_absolute = unset,
        .max = unset,
        .min = unset,
    };
    if (!config_check_section(policy->config, section, is_gate ? gate_keys : rule_keys, err))
        return false;
    for (size_t i = 0; i < section->count; i++) {
        const struct config_entry *entry = &section->entries[i];

        if (is_gate ? !read_gate_entry(arena, entry, policy, rule, err)
                    : !read_rule_entry(arena, entry, rule, err))
            return config_blame(policy->config, entry->line, err);
    }
    return true;
}

static size_t star_count(const char *text)
{
    size_t count = 0;

    for (; *text; text++)
        count += *text == '*';
    return count;
}

static bool read_alias(struct arena *arena, const struct config_section *section,
                       struct policy *policy, struct error *err)
{
    static const char *const keys[] = { "from", "to", "field", NULL };
    struct alias alias = { .name = section_title(arena, section), .line = section->line };
    int field = 0;

    if (!config_check_section(policy->config, section, keys, err))
        return false;
    for (size_t i = 0; i < section->count; i++) {
        const struct config_entry *entry = &section->entries[i];

        if (text_equal(entry->key, "from"))
            alias.from = entry->value;
        else if (text_equal(entry->key, "to"))
            alias.to = entry->value;
        else if (!read_word(arena, entry, "name|runtime|source|metric", &field, err))
            return config_blame(policy->config, entry->line, err);
    }
    if (!alias.from || !alias.to) {
        error_record(err, ERROR_CONFIG, "an alias needs both \"from\" and \"to\"");
        return config_blame(policy->config, section->line, err);
    }
    alias.field = (enum alias_field)field;
    alias.has_wildcard = star_count(alias.from) == 1 && star_count(alias.to) == 1;
    *ARENA_PUSH(arena, policy->aliases, policy->alias_count) = alias;
    return true;
}

bool policy_read(struct arena *arena, const struct config *config, struct policy *out,
                 struct error *err)
{
    /* [gate] holds the defaults wherever it stands, so it is read before any rule. */
    static const char *const kinds[] = { "gate", "rule", "alias" };

    *out = (struct policy){ .config = config, .assumed_noise = DEFAULT_ASSUMED_NOISE };
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (size_t i = 0; i < config->count; i++) {
            const struct config_section *section = &config->sections[i];

            if (text_equal(section->kind, kinds[kind]) &&
                !(text_equal(section->kind, "alias") ? read_alias(arena, section, out, err)
                                                     : read_rule(arena, section, out, err)))
                return false;
        }
    }
    return true;
}

static bool has_alias(const struct policy *policy, const struct alias *alias)
{
    for (size_t i = 0; i < policy->alias_count; i++) {
        const struct alias *other = &policy->aliases[i];

        if (other->field == alias->field && text_equal(other->from, alias->from) &&
            text_equal(other->to, alias->to))
            return true;
    }
    return false;
}

void policy_propose(struct arena *arena, struct policy *policy, const struct policy *proposed)
{
    policy->proposed = proposed;
    policy->assumed_noise = fmin(policy->assumed_noise, proposed->assumed_noise);
    policy->allow_partial &= proposed->allow_partial;
    for (size_t i = 0; i < proposed->alias_count; i++) {
        struct alias alias = proposed->aliases[i];

        alias.is_proposed = true;
        if (!has_alias(policy, &alias))
            *ARENA_PUSH(arena, policy->aliases, policy->alias_count) = alias;
    }
}
