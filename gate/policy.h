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

struct policy {
    const struct config *config;
    const char *base_branch; /* NULL to go by CI and git */
    double assumed_noise;
    bool allow_partial;
    struct rule *rules;
    size_t rule_count;
    struct alias *aliases;
    size_t alias_count;
};

bool policy_read(struct arena *arena, const struct config *config, struct policy *out,
                 struct error *err);

/* `by_default` says whether the series is gated when no rule speaks of it. */
struct treatment policy_treatment(struct arena *arena, const struct policy *policy,
                                  const struct row *row, bool by_default);

#endif
