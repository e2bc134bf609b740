/* One table of options yields both the parser and the help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stddef.h>

#include "base/buf.h"
#include "base/error.h"
#include "base/text.h"

/* The type of the field that an option sets. */
enum option_kind {
    OPTION_FLAG,    /* bool */
    OPTION_TEXT,    /* const char * */
    OPTION_CHOICE,  /* const char *, one of the words in `value`, as in "text|json" */
    OPTION_LIST,    /* struct strings; the option may be repeated */
    OPTION_INTEGER, /* int, from `min` to `max` */
    OPTION_NUMBER   /* double, from `min` to `max` */
};

/* A table ends with a row that has no name. Write rows with the macros below. */
struct option {
    const char *name;
    enum option_kind kind;
    size_t offset;
    const char *value;
    const char *help;
    double min;
    double max;
};

/* clang-format off */
#define FLAG_OPTION(name, type, field, help) \
    { name, OPTION_FLAG, offsetof(type, field), NULL, help, 0, 0 }
#define TEXT_OPTION(name, type, field, value, help) \
    { name, OPTION_TEXT, offsetof(type, field), value, help, 0, 0 }
#define CHOICE_OPTION(name, type, field, words, help) \
    { name, OPTION_CHOICE, offsetof(type, field), words, help, 0, 0 }
#define LIST_OPTION(name, type, field, value, help) \
    { name, OPTION_LIST, offsetof(type, field), value, help, 0, 0 }
#define INTEGER_OPTION(name, type, field, min, max, help) \
    { name, OPTION_INTEGER, offsetof(type, field), "N", help, min, max }
#define NUMBER_OPTION(name, type, field, value, min, max, help) \
    { name, OPTION_NUMBER, offsetof(type, field), value, help, min, max }
#define END_OF_OPTIONS { NULL, OPTION_FLAG, 0, NULL, NULL, 0, 0 }
/* clang-format on */

/* A table and the struct that its offsets point into. */
struct option_set {
    const struct option *options;
    void *target;
};

/* Takes "--name value" and "--name=value" anywhere before "--"; all else is an operand. */
bool options_parse(struct arena *arena, const struct option_set *sets, size_t set_count,
                   const struct strings *words, struct strings *operands, struct error *err);

/* Writes a line for each option of the sets. */
void options_describe(const struct option_set *sets, size_t set_count, struct buf *out);

#endif
