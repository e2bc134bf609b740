/* The [naming] sections, read and checked. */
#ifndef INGESTER_NAMING_RULES_H
#define INGESTER_NAMING_RULES_H

#include "base/config.h"

/* "PATTERN -> VALUE". */
struct naming_arrow {
    const char *pattern;
    const char *value;
    /* For a version, which is looked up when first wanted. */
    const char *variable;
    const char *package;
    const char *project_file;
};

struct naming_arrows {
    struct naming_arrow *items;
    size_t count;
};

/* A text that is not set is NULL. */
struct naming_rule {
    const char *source;
    const char *scenario; /* matched against the name and its slug */
    const char *runtime;
    const char *scenario_parameter;
    const char *runtime_meta_key;
    const char *runtime_parameter;
    bool slugs;
    struct naming_arrows aliases;
    struct naming_arrows versions;
};

struct naming_rules {
    struct naming_rule *items;
    size_t count;
};

bool naming_rules_read(struct arena *arena, const struct config *config, struct naming_rules *out,
                       struct error *err);

#endif
