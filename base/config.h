/*
 * benchgate.ini as sections and entries that remember their lines.
 * Each layer gives meaning to its own kinds of section; an unknown kind is an error here.
 */
#ifndef BASE_CONFIG_H
#define BASE_CONFIG_H

#include "base/error.h"
#include "base/text.h"

#define CONFIG_FILE_NAME "benchgate.ini"

struct config_entry {
    const char *key;
    const char *value;
    int line;
};

/* "[rule allocations]" has the kind "rule" and the name "allocations". */
struct config_section {
    const char *kind;
    const char *name; /* "" when it has none */
    int line;
    struct config_entry *entries;
    size_t count;
};

/* A zeroed struct is the configuration of a project that has no file. */
struct config {
    const char *path;
    const char *text;
    struct config_section *sections;
    size_t count;
};

bool config_parse(struct arena *arena, const char *path, const char *text, size_t size,
                  struct config *config, struct error *err);

/* Refuses a key that `known` (which ends with NULL) lacks, suggesting the nearest. */
bool config_check_keys(const struct config *config, const struct config_section *section,
                       const char *const *known, struct error *err);

/* The same, and refuses a key that has no value or is set twice. */
bool config_check_section(const struct config *config, const struct config_section *section,
                          const char *const *known, struct error *err);

/* Turns the error just set into an ERROR_CONFIG at the file and line. Returns false. */
bool config_blame(const struct config *config, int line, struct error *err);

#endif
