#include "measure/selection.h"

#include <ctype.h>
#include <string.h>

#include "base/buf.h"
#include "base/json.h"
#include "base/map.h"

#define REGEX "{regex}"
#define NAMES "{names}"

/* Linux allows 128 KiB for one argument. */
enum { LONGEST_ARGUMENT = 100000 };

static const char *up_to(struct arena *arena, const char *text, const char *stops)
{
    return arena_strndup(arena, text, strcspn(text, stops));
}

/* "]" and "}" are plain alone in every dialect, and the POSIX one refuses them escaped. */
static const char *escaped(struct arena *arena, const char *name)
{
    struct buf regex = { 0 };

    for (; *name; name++) {
        if (strchr("\\.[{()*+?^$|", *name))
            buf_add_char(&regex, '\\');
        buf_add_char(&regex, *name);
    }
    return buf_finish(&regex, arena);
}

/* mitata filters by the name as it was written, without its group and with "$size" unfilled. */
static const char *mitata_alias(struct arena *arena, const struct row *row)
{
    const cJSON *meta = NULL;
    struct error ignored = { 0 };

    if (row->meta && !json_parse(arena, row->meta, strlen(row->meta), &meta, &ignored))
        error_clear(&ignored);

    const char *group = json_string(meta, "group");
    const char *ungrouped = group ? text_after(text_after(row->name, group), "/") : NULL;

    return text_or(json_string(meta, "alias"), text_or(ungrouped, row->name));
}

/* "file > suite > benchmark" is "suite benchmark" to Vitest's -t. */
static const char *vitest_name(struct arena *arena, const struct row *row)
{
    static const char step[] = " > ";
    const char *name = row->name;
    const char *test = json_string(row_meta(arena, row), "test");
    struct strings parts = { 0 };

    /* Vitest 5 filters the tests that hold the benchmarks. */
    if (test)
        return test;
    for (const char *at = strstr(name, step), *next; at; at = next) {
        at += strlen(step);
        next = strstr(at, step);
        strings_add(arena, &parts, next ? arena_strndup(arena, at, (size_t)(next - at)) : at);
    }
    return parts.count ? strings_join(arena, &parts, " ") : name;
}

/* The name that the harness's filter sees. */
static const char *filtered_name(struct arena *arena, const struct row *row)
{
    const char *go_function =
        text_equal(row->source, "go") ? strstr(row->name, ".Benchmark") : NULL;

    if (go_function && !text_starts_with(row->name, "Benchmark"))
        return go_function + 1;
    if (text_equal(row->source, "jmh"))
        return up_to(arena, row->name, "/");
    if (text_equal(row->source, "benchmarkdotnet"))
        return up_to(arena, row->name, "( ");
    if (text_equal(row->source, "vitest"))
        return vitest_name(arena, row);
    return text_equal(row->source, "mitata") ? mitata_alias(arena, row) : row->name;
}

/*
 * Go matches each level of a name by itself. A final "-8" may be the number of processors, which
 * the filter does not see, or part of the name.
 */
static const char *go_regex(struct arena *arena, const char *name)
{
    const char *dash = strrchr(name, '-');
    bool has_number = dash && dash[1] && !dash[1 + strspn(dash + 1, "0123456789")];
    const char *stem = has_number ? arena_strndup(arena, name, (size_t)(dash - name)) : name;
    struct strings levels = text_split(arena, escaped(arena, stem), '/');

    return arena_printf(arena, "^%s%s$", strings_join(arena, &levels, "$/^"),
                        has_number ? arena_printf(arena, "(%s)?", dash) : "");
}

static const char *regex_of(struct arena *arena, const struct row *row)
{
    const char *name = filtered_name(arena, row);

    if (text_equal(row->source, "go"))
        return go_regex(arena, name);
    /* Some versions of Vitest put the file, or a space, before the name. */
    return arena_printf(arena, "%s%s$", text_equal(row->source, "vitest") ? "" : "^",
                        escaped(arena, name));
}

/* For pytest's -k: the test's own name, with its parameters where an expression can hold them. */
static const char *keyword_of(struct arena *arena, const struct row *row)
{
    const char *path = up_to(arena, row->name, "[");
    const char *colon = strrchr(path, ':');
    const char *test = row->name + (colon ? colon + 1 - path : 0);

    for (const char *at = test; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_+-.[]", *at))
            return up_to(arena, test, "[");
    return test;
}

static const struct spelling {
    const char *variable;
    const char *(*of)(struct arena *arena, const struct row *row);
    const char *separator;
} as_regex = { "BENCHGATE_REGEX", regex_of, "|" },
  as_names = { "BENCHGATE_NAMES", filtered_name, "\n" },
  as_keywords = { "BENCHGATE_KEYWORDS", keyword_of, " or " };

static const char *spell(struct arena *arena, const struct spelling *spelling,
                         const struct rows *rows)
{
    struct map seen = { 0 };
    struct strings parts = { 0 };

    for (size_t i = 0; i < rows->count; i++) {
        const char *part = spelling->of(arena, &rows->items[i]);

        if (map_intern(arena, &seen, part) == parts.count)
            strings_add(arena, &parts, part);
    }
    return strings_join(arena, &parts, spelling->separator);
}

/* pytest has no filter that takes a regular expression or a list. */
static bool follows_pytest_option(const char *command, const char *at, const struct rows *rows)
{
    while (at > command && strchr(" \t'\"", at[-1]))
        at--;
    return text_equal(rows->items[0].source, "pytest-benchmark") && at - command > 2 &&
           text_starts_with(at - strlen(" -k"), " -k");
}

bool selection_has_placeholder(const char *command)
{
    return strstr(command, REGEX) || strstr(command, NAMES);
}

const char *selection_apply(struct arena *arena, const char *command, const struct rows *rows,
                            struct shell *shell)
{
    struct buf text = { 0 };
    char quote = 0;
    bool fits = true;

    for (const char *at = command; *at; at++) {
        if (text_starts_with(at, REGEX) || text_starts_with(at, NAMES)) {
            const struct spelling *spelling = follows_pytest_option(command, at, rows)
                                                  ? &as_keywords
                                              : text_starts_with(at, REGEX) ? &as_regex
                                                                            : &as_names;
            const char *value = spell(arena, spelling, rows);
            const char around[] = { quote, '\0' };

            /* Any quotes that the placeholder stands in are closed before it and opened again. */
            buf_printf(&text, "%s\"$%s\"%s", around, spelling->variable, around);
            shell_set(arena, shell, spelling->variable, value);
            fits &= strlen(value) <= LONGEST_ARGUMENT;
            at = strchr(at, '}');
            continue;
        }
        if (*at == '\\' && quote != '\'' && at[1])
            buf_add_char(&text, *at++);
        else if (quote ? *at == quote : *at == '\'' || *at == '"')
            quote = (char)(quote ? 0 : *at);
        buf_add_char(&text, *at);
    }

    const char *applied = buf_finish(&text, arena);

    return fits ? applied : NULL;
}
