#include "gate/paired/focus.h"

#include <math.h>

#include "base/row_key.h"

struct policy focus_policy(struct arena *arena, const struct policy *policy, const char *metric)
{
    static const struct quantity unset = { NAN, NULL };
    struct policy focused = *policy;

    focused.rules = NULL;
    focused.rule_count = 0;
    for (size_t i = 0; i < policy->rule_count; i++) {
        struct rule *rule = ARENA_PUSH(arena, focused.rules, focused.rule_count);

        *rule = policy->rules[i];
        rule->max = rule->min = unset;
        if (rule->action == ACTION_WARN)
            rule->action = ACTION_GATE;
    }
    if (metric)
        *ARENA_PUSH(arena, focused.rules, focused.rule_count) =
            (struct rule){ .name = metric,
                           .selector.metric = metric,
                           .action = ACTION_GATE,
                           .better = RULE_UNSET,
                           .missing_fails = RULE_UNSET,
                           .smallest_change = NAN,
                           .smallest_absolute = unset,
                           .max = unset,
                           .min = unset };
    return focused;
}

static bool is_named(struct arena *arena, const struct row *row, const char *pattern, bool in_part)
{
    if (!in_part)
        return text_equal(pattern, row->name) ||
               selector_matches(&(struct selector){ .scenario = pattern }, row);
    return text_matches(arena_printf(arena, "*%s*", text_lower(arena, text_or(pattern, ""))),
                        text_lower(arena, row->name));
}

struct rows focus_choose(struct arena *arena, const struct rows *rows,
                         const struct selector *selector)
{
    struct selector others = *selector;
    struct rows chosen = { 0 };

    others.scenario = NULL;
    for (int in_part = 0; in_part <= 1 && chosen.count == 0; in_part++)
        for (size_t i = 0; i < rows->count; i++)
            if (!row_is_failure(&rows->items[i]) && selector_matches(&others, &rows->items[i]) &&
                is_named(arena, &rows->items[i], selector->scenario, in_part))
                rows_add(arena, &chosen, &rows->items[i]);
    return chosen;
}

static const char *key_today(struct arena *arena, const struct policy *policy, struct row *row,
                             struct buf *key)
{
    for (size_t i = 0; i < policy->alias_count; i++)
        alias_forward(arena, &policy->aliases[i], row);
    return row_key(key, row, KEY_METRIC);
}

struct rows focus_rows(struct arena *arena, const struct policy *policy, const struct rows *chosen,
                       const struct rows *rows)
{
    struct arena scratch = { 0 };
    struct map wanted = { 0 };
    struct rows kept = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < chosen->count; i++) {
        struct row row = chosen->items[i];

        map_intern(&scratch, &wanted, key_today(&scratch, policy, &row, &key));
    }
    for (size_t i = 0; i < rows->count; i++) {
        struct row row = rows->items[i];

        if (map_get(&wanted, key_today(arena, policy, &row, &key), NULL))
            rows_add(arena, &kept, &row);
    }
    buf_release(&key);
    arena_release(&scratch);
    return kept;
}

static bool is_worse(const struct result *result, const struct result *other)
{
    bool is_regressed = result->finding.status == STATUS_REGRESSED;

    if (is_regressed != (other->finding.status == STATUS_REGRESSED))
        return is_regressed;
    return worsening_of(result).size > worsening_of(other).size;
}

const struct result *focus_worst(const struct verdict *verdict)
{
    const struct result *worst = NULL;

    for (size_t i = 0; i < verdict->count; i++) {
        const struct result *result = &verdict->results[i];

        if (result->finding.base_runs && result->finding.head_runs &&
            (!worst || is_worse(result, worst)))
            worst = result;
    }
    return worst;
}

struct worsening worsening_of(const struct result *result)
{
    if (!result)
        return (struct worsening){ .margin = INFINITY, .base = NAN, .head = NAN };

    const struct finding *finding = &result->finding;
    double sign = result->better == BETTER_HIGHER ? -1 : 1;
    struct worsening slowdown = { sign * log(finding->ratio),
                                  log(finding->ci_high / finding->ratio), finding->head_runs,
                                  finding->base, finding->head };

    /* A count that leaves zero has no ratio. As in the paired test, only its direction counts. */
    if (isnan(finding->ratio)) {
        slowdown.size = sign * ((finding->head > finding->base) - (finding->head < finding->base));
        slowdown.margin = finding->status == STATUS_SUSPECT ? INFINITY : 0;
    }
    if (isnan(slowdown.margin))
        slowdown.margin = INFINITY;
    return slowdown;
}
