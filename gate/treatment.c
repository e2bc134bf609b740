/* Applying a policy's rules and aliases to rows. */
#include "gate/policy.h"

#include <math.h>
#include <string.h>

#include "base/metric.h"
#include "gate/continuity.h"

#define DEFAULT_SMALLEST_RATIO 1.05
#define DEFAULT_SMALLEST_COUNT_RATIO 1.01
#define DEFAULT_SMALLEST_NS 0.5
#define DEFAULT_SMALLEST_BYTES 8

static bool field_matches(const char *pattern, const char *text)
{
    return !pattern || text_matches(pattern, text);
}

static bool names_match(const struct selector *selector, const struct row *row)
{
    return field_matches(selector->metric, row->metric) &&
           field_matches(selector->source, row->source) &&
           field_matches(selector->runtime, row->runtime) &&
           (field_matches(selector->scenario, row->scenario) ||
            field_matches(selector->scenario, row->name));
}

/* A rule or an acceptance that was written for a benchmark's former name still holds. */
bool selector_matches(const struct selector *selector, const struct row *row)
{
    if (names_match(selector, row))
        return true;
    if (!selector->scenario && !selector->runtime)
        return false;

    struct arena scratch = { 0 };
    struct row former = *row;
    bool matches = row_take_former_name(&scratch, &former) && names_match(selector, &former);

    arena_release(&scratch);
    return matches;
}

static bool quantity_fits(const struct quantity *quantity, const struct unit *unit)
{
    return !isnan(quantity->value) && (!quantity->unit || text_equal(quantity->unit, unit->base));
}

static void apply_quantity(const struct quantity *quantity, const struct unit *unit, double *field)
{
    if (quantity_fits(quantity, unit))
        *field = quantity->unit ? quantity->value / unit->scale : quantity->value;
}

/* "metric = *_ns" with only a threshold must not start gating every tail and spread. */
static bool asks_for_metric(const struct rule *rule)
{
    const char *pattern = rule->selector.metric;

    return pattern && (!strpbrk(pattern, "*?") || rule->action != RULE_UNSET ||
                       !isnan(rule->max.value) || !isnan(rule->min.value));
}

static void apply_rule(const struct rule *rule, const struct unit *unit, struct treatment *out)
{
    if (rule->action != RULE_UNSET)
        out->action = (enum action)rule->action;
    if (rule->better != RULE_UNSET)
        out->better = (enum better)rule->better;
    if (rule->missing_fails != RULE_UNSET)
        out->missing_fails = rule->missing_fails;
    if (!isnan(rule->smallest_change))
        out->smallest_ratio = 1 + rule->smallest_change;
    apply_quantity(&rule->smallest_absolute, unit, &out->smallest_absolute);
    apply_quantity(&rule->max, unit, &out->max);
    apply_quantity(&rule->min, unit, &out->min);
}

static double default_smallest_absolute(const struct unit *unit)
{
    if (unit->kind == UNIT_TIME)
        return DEFAULT_SMALLEST_NS / unit->scale;
    return unit->kind == UNIT_SIZE ? DEFAULT_SMALLEST_BYTES / unit->scale : 0;
}

static struct treatment apply_rules(struct arena *arena, const struct policy *policy,
                                    const struct row *row, bool by_default)
{
    struct unit unit = unit_lookup(row->unit);
    struct strings names = { 0 };
    bool is_wanted = by_default;
    struct treatment treatment = {
        .action = ACTION_GATE,
        .better = row->better,
        .smallest_ratio =
            row_is_instruction_count(row) ? DEFAULT_SMALLEST_COUNT_RATIO : DEFAULT_SMALLEST_RATIO,
        .smallest_absolute = default_smallest_absolute(&unit),
        .max = NAN,
        .min = NAN,
    };

    for (size_t i = 0; i < policy->rule_count; i++) {
        const struct rule *rule = &policy->rules[i];

        if (!selector_matches(&rule->selector, row))
            continue;
        apply_rule(rule, &unit, &treatment);
        is_wanted |= asks_for_metric(rule);
        if (rule->name)
            strings_add(arena, &names, rule->name);
    }

    bool can_be_judged = treatment.better != BETTER_NONE || !isnan(treatment.max) ||
                         !isnan(treatment.min) || row_is_failure(row);

    if (!is_wanted || !can_be_judged)
        treatment.action = ACTION_IGNORE;
    treatment.rule = names.count ? strings_join(arena, &names, ", ") : "default";
    return treatment;
}

static bool is_tighter(const struct treatment *a, const struct treatment *b)
{
    return a->smallest_ratio < b->smallest_ratio || a->smallest_absolute < b->smallest_absolute ||
           (!isnan(a->max) && !(a->max >= b->max)) || (!isnan(a->min) && !(a->min <= b->min)) ||
           a->missing_fails > b->missing_fails;
}

/* A direction is neither strict nor lax, so the base's stands wherever it has one. */
static struct treatment stricter(struct arena *arena, struct treatment base, struct treatment own)
{
    if (base.better != BETTER_NONE)
        own.better = base.better;
    if (own.action != base.action)
        return own.action > base.action ? own : base;
    base.better = own.better;
    if (!is_tighter(&own, &base))
        return base;
    base.smallest_ratio = fmin(base.smallest_ratio, own.smallest_ratio);
    base.smallest_absolute = fmin(base.smallest_absolute, own.smallest_absolute);
    base.max = fmin(base.max, own.max);
    base.min = fmax(base.min, own.min);
    base.missing_fails |= own.missing_fails;
    if (text_equal(base.rule, "default"))
        base.rule = own.rule;
    else if (!text_equal(base.rule, own.rule) && !text_equal(own.rule, "default"))
        base.rule = arena_printf(arena, "%s, %s", base.rule, own.rule);
    return base;
}

struct treatment policy_treatment_renamed(struct arena *arena, const struct policy *policy,
                                          const struct row *on_base, const struct row *row,
                                          bool by_default)
{
    struct treatment treatment = apply_rules(arena, policy, on_base, by_default);

    if (!policy->proposed)
        return treatment;
    return stricter(arena, treatment, apply_rules(arena, policy->proposed, row, by_default));
}

struct treatment policy_treatment(struct arena *arena, const struct policy *policy,
                                  const struct row *row, bool by_default)
{
    return policy_treatment_renamed(arena, policy, row, row, by_default);
}

static const struct {
    const char *name;
    size_t offset;
} alias_fields[ALIAS_FIELD_COUNT] = {
    [ALIAS_NAME] = { "name", offsetof(struct row, name) },
    [ALIAS_RUNTIME] = { "runtime", offsetof(struct row, runtime) },
    [ALIAS_SOURCE] = { "source", offsetof(struct row, source) },
    [ALIAS_METRIC] = { "metric", offsetof(struct row, metric) },
};

const char *alias_field_name(enum alias_field field)
{
    return alias_fields[field].name;
}

const char *alias_field_of(const struct row *row, enum alias_field field)
{
    return *(const char *const *)(const void *)((const char *)row + alias_fields[field].offset);
}

static bool rename_field(struct arena *arena, const struct alias *alias, const char *from,
                         const char *to, struct row *row)
{
    const char **field = (const char **)(void *)((char *)row + alias_fields[alias->field].offset);

    if (!alias->has_wildcard) {
        bool applies = text_equal(*field, from);

        *field = applies ? to : *field;
        return applies;
    }

    size_t before = strcspn(from, "*");
    size_t fixed = strlen(from) - 1;
    size_t length = strlen(*field);

    if (length < fixed || strncmp(*field, from, before) != 0 ||
        !text_ends_with(*field, from + before + 1))
        return false;

    size_t star = strcspn(to, "*");

    *field = arena_printf(arena, "%.*s%.*s%s", (int)star, to, (int)(length - fixed),
                          *field + before, to + star + 1);
    return true;
}

bool alias_forward(struct arena *arena, const struct alias *alias, struct row *row)
{
    return rename_field(arena, alias, alias->from, alias->to, row);
}

bool alias_backward(struct arena *arena, const struct alias *alias, struct row *row)
{
    return rename_field(arena, alias, alias->to, alias->from, row);
}

/* A budget in a unit that none of the selected series has would otherwise pass in silence. */
static bool rule_takes_effect(const struct rule *rule, const struct rows *rows)
{
    const struct quantity *budget = isnan(rule->max.value) ? &rule->min : &rule->max;

    for (size_t i = 0; i < rows->count; i++) {
        if (!selector_matches(&rule->selector, &rows->items[i]))
            continue;

        struct unit unit = unit_lookup(rows->items[i].unit);

        if (isnan(budget->value) || quantity_fits(budget, &unit))
            return true;
    }
    return false;
}

static bool alias_takes_effect(struct arena *arena, const struct alias *alias,
                               const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        struct row copy = rows->items[i];

        if (alias_forward(arena, alias, &copy))
            return true;
    }
    return false;
}

void policy_check_use(struct arena *arena, const struct policy *policy, const struct rows *base,
                      const struct rows *head, struct strings *warnings)
{
    for (size_t i = 0; i < policy->rule_count; i++) {
        const struct rule *rule = &policy->rules[i];
        bool has_unit = rule->max.unit || rule->min.unit;

        if (rule->name && !rule_takes_effect(rule, head) && !rule_takes_effect(rule, base))
            strings_note(arena, warnings, "%s:%d: rule \"%s\" matches no series%s",
                         policy->config->path, rule->line, rule->name,
                         has_unit ? " in its budget's unit" : "");
    }
    for (size_t i = 0; i < policy->alias_count; i++) {
        const struct alias *alias = &policy->aliases[i];
        const struct config *config = (alias->is_proposed ? policy->proposed : policy)->config;

        if (base->count && !alias_takes_effect(arena, alias, base))
            strings_note(arena, warnings, "%s:%d: alias \"%s\" matches nothing in the baseline",
                         config->path, alias->line, alias->name);
    }
}
