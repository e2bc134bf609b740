#include "cli/options.h"

#include <string.h>

#include "base/number.h"

enum { HELP_COLUMN = 28 };

static const struct option *find_option(const struct option_set *sets, size_t set_count,
                                        const char *name, void **field)
{
    for (size_t i = 0; i < set_count; i++) {
        for (const struct option *option = sets[i].options; option && option->name; option++) {
            if (text_equal(option->name, name)) {
                *field = (char *)sets[i].target + option->offset;
                return option;
            }
        }
    }
    return NULL;
}

/* `word` ends before any "=", so that a value, which may be a secret, is never echoed. */
static bool refuse_unknown(struct arena *arena, const struct option_set *sets, size_t set_count,
                           const char *word, struct error *err)
{
    struct strings names = { 0 };

    for (size_t i = 0; i < set_count; i++)
        for (const struct option *option = sets[i].options; option && option->name; option++)
            strings_add(arena, &names, option->name);

    const char *closest = text_closest(word + strspn(word, "-"), &names);

    error_record(err, ERROR_USAGE, "unknown option \"%s\"", word);
    return closest && error_hint(err, "did you mean \"--%s\"?", closest);
}

static bool set_choice(struct arena *arena, const struct option *option, const char *value,
                       const char **field, struct error *err)
{
    struct strings choices = text_split(arena, option->value, '|');

    *field = value;
    if (strings_contain(&choices, value))
        return true;

    const char *closest = text_closest(value, &choices);

    error_record(err, ERROR_USAGE, "option \"--%s\" takes one of %s, not \"%s\"", option->name,
                 strings_join(arena, &choices, ", "), value);
    return closest && error_hint(err, "did you mean \"%s\"?", closest);
}

static bool set_number(const struct option *option, const char *value, void *field,
                       struct error *err)
{
    bool is_whole = option->kind == OPTION_INTEGER;
    double number;

    if (!number_parse(value, &number) || number < option->min || number > option->max ||
        (is_whole && number != (int)number))
        return error_set(err, ERROR_USAGE,
                         "option \"--%s\" takes a %snumber from %.15g to %.15g, not \"%s\"",
                         option->name, is_whole ? "whole " : "", option->min, option->max, value);
    if (is_whole)
        *(int *)field = (int)number;
    else
        *(double *)field = number;
    return true;
}

static bool set_value(struct arena *arena, const struct option *option, const char *value,
                      void *field, struct error *err)
{
    if (option->kind == OPTION_FLAG) {
        *(bool *)field = true;
        return !value ||
               error_set(err, ERROR_USAGE, "option \"--%s\" takes no value", option->name);
    }
    if (text_is_empty(value))
        return error_set(err, ERROR_USAGE, "option \"--%s\" needs a value", option->name);
    if (option->kind == OPTION_CHOICE)
        return set_choice(arena, option, value, field, err);
    if (option->kind == OPTION_INTEGER || option->kind == OPTION_NUMBER)
        return set_number(option, value, field, err);
    if (option->kind == OPTION_LIST)
        strings_add(arena, field, value);
    else
        *(const char **)field = value;
    return true;
}

bool options_parse(struct arena *arena, const struct option_set *sets, size_t set_count,
                   const struct strings *words, struct strings *operands, struct error *err)
{
    bool options_ended = false;

    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];

        if (options_ended || word[0] != '-' || word[1] == '\0') {
            strings_add(arena, operands, word);
            continue;
        }
        options_ended = text_equal(word, "--");
        if (options_ended)
            continue;

        size_t length = strcspn(word, "=");
        const char *spelt = arena_strndup(arena, word, length);
        const char *value = word[length] ? word + length + 1 : NULL;
        void *field = NULL;
        const struct option *option = find_option(sets, set_count, text_after(spelt, "--"), &field);

        if (!option)
            return refuse_unknown(arena, sets, set_count, spelt, err);
        if (!value && option->kind != OPTION_FLAG && i + 1 < words->count &&
            !text_starts_with(words->items[i + 1], "--"))
            value = words->items[++i];
        if (!set_value(arena, option, value, field, err))
            return false;
    }
    return true;
}

void options_describe(const struct option_set *sets, size_t set_count, struct buf *out)
{
    for (size_t i = 0; i < set_count; i++) {
        for (const struct option *option = sets[i].options; option && option->name; option++) {
            size_t start = out->length;
            void *field;

            /* An earlier set may have taken the name over. */
            if (find_option(sets, set_count, option->name, &field) != option)
                continue;
            buf_printf(out, "  --%s%s%s", option->name, option->value ? " " : "",
                       text_or(option->value, ""));
            if (out->length - start + 2 > HELP_COLUMN) {
                buf_add_char(out, '\n');
                start = out->length;
            }
            buf_add_repeated(out, " ", HELP_COLUMN - (out->length - start));
            buf_printf(out, "%s\n", option->help);
        }
    }
}
