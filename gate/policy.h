/* What benchgate.ini says about judging: its [gate], [rule] and [alias] sections. */
#ifndef GATE_POLICY_H
#define GATE_POLICY_H

#include "base/config.h"
#include "base/row.h"

enum action { ACTION_IGNORE, ACTION_WARN, ACTION_GATE };

/* How one series is treated, after every rule that matches it. */
struct treatment {
    enum action action;
    enum better better;
    double smallest_ratio;
    double smallest_absolute; /* in the row's unit, like the budgets */
    double max;               /* NaN for no budget */
    double min;
    bool missing_fails;
    const char *rule; /* the rules' names, or "default" */
};

/* Whether a change of the series can be called better or worse. */
static inline bool treatment_is_judged(const struct treatment *treatment)
{
    return treatment->action != ACTION_IGNORE && treatment->better != BETTER_NONE;
}

/* Patterns as text_matches takes them; NULL matches all. `scenario` is tried on the name too. */
struct selector {
    const char *source;
    const char *scenario;
    const char *runtime;
    const char *metric;
};

bool selector_matches(const struct selector *selector, const struct row *row);

/* A number in a base unit, which holds only for series in that unit; with no unit, for all. */
struct quantity {
    double value; /* NaN when the rule does not set it */
    const char *unit;
};

enum { RULE_UNSET = -1 };

/* A [rule] section, or the same keys in [gate]. */
struct rule {
    const char *name; /* NULL for [gate] */
    int line;
    struct selector selector;
    int action; /* these three hold their field's values, or RULE_UNSET */
    int better;
    int missing_fails;
    double smallest_change; /* a fraction, or NaN */
    struct quantity smallest_absolute;
    struct quantity max;
    struct quantity min;
};

enum alias_field { ALIAS_NAME, ALIAS_RUNTIME, ALIAS_SOURCE, ALIAS_METRIC, ALIAS_FIELD_COUNT };

/* A rename of one field of a row. */
struct alias {
    const char *name;
    int line;
    enum alias_field field;
    const char *from;
    const char *to;
    bool has_wildcard; /* each has one "*", which stands for the same text in both */
    bool is_proposed;  /* by the pull request under test */
};

struct policy {
    const struct config *config;
    const char *base_branch; /* NULL to go by CI and git */
    double assumed_noise;
    bool allow_partial;
    struct rule *rules;
    size_t rule_count;
    struct alias *aliases;
    size_t alias_count;
    bool is_of_base;               /* it judges a pull request, and comes from the base branch */
    const struct policy *proposed; /* the request's own, which counts where it is stricter */
};

bool policy_read(struct arena *arena, const struct config *config, struct policy *out,
                 struct error *err);

/* Adds a pull request's own policy to the base's: its new aliases, and whatever is stricter. */
void policy_propose(struct arena *arena, struct policy *policy, const struct policy *proposed);

/* `by_default` says whether the series is gated when no rule speaks of it. */
struct treatment policy_treatment(struct arena *arena, const struct policy *policy,
                                  const struct row *row, bool by_default);

/* The same for a series that the base's rules know under another name. */
struct treatment policy_treatment_renamed(struct arena *arena, const struct policy *policy,
                                          const struct row *on_base, const struct row *row,
                                          bool by_default);

const char *alias_field_name(enum alias_field field);
const char *alias_field_of(const struct row *row, enum alias_field field);

/* Each renames the row in place, old to new or new to old, and says whether the alias applied. */
bool alias_forward(struct arena *arena, const struct alias *alias, struct row *row);
bool alias_backward(struct arena *arena, const struct alias *alias, struct row *row);

/* Adds a warning for each rule and alias that matches no row of either side. */
void policy_check_use(struct arena *arena, const struct policy *policy, const struct rows *base,
                      const struct rows *head, struct strings *warnings);

#endif
