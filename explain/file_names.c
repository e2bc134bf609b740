/* Which benchmark a name on the command line, or the name of a profile's file, stands for. */
#include <string.h>

#include "explain/attachments.h"
#include "explain/symbols.h"

/* What a harness appends to a name: Go's count of processors, or benchprof's sizes. */
static bool is_suffix(const char *rest)
{
    if (rest && rest[0] == '-')
        return rest[1] && rest[1 + strspn(rest + 1, "0123456789")] == '\0';
    return rest && (rest[0] == '\0' || text_starts_with(rest, "/keys="));
}

/* The name without such a suffix, or without the package or class before it. */
static bool is_short_name(const struct row *row, const char *wanted)
{
    for (const char *at = row->name; *at; at++)
        if ((at == row->name || strchr(".:", at[-1])) && is_suffix(text_after(at, wanted)))
            return true;
    return false;
}

enum spelling { EXACT, SLUG, SHORT, SPELLINGS };

static bool is_named(struct arena *scratch, const struct row *row, const char *wanted,
                     enum spelling spelling)
{
    if (spelling == EXACT)
        return text_equal(row->scenario, wanted) || text_equal(row->name, wanted);
    if (spelling == SLUG)
        return text_equal(row->scenario, text_slug(scratch, wanted));
    return is_short_name(row, wanted);
}

static bool is_named_with_runtime(struct arena *scratch, const struct row *row, const char *wanted,
                                  enum spelling spelling)
{
    for (const char *at = strchr(wanted, '@'); at; at = strchr(at + 1, '@'))
        if (text_equal(text_slug(scratch, at + 1), text_slug(scratch, row->runtime)) &&
            is_named(scratch, row, arena_strndup(scratch, wanted, (size_t)(at - wanted)), spelling))
            return true;
    return false;
}

struct rows benchmarks_named(struct arena *arena, const struct benchmarks *benchmarks,
                             const char *wanted)
{
    struct arena scratch = { 0 };
    struct rows found = { 0 };

    for (enum spelling spelling = EXACT; spelling < SPELLINGS && !found.count; spelling++) {
        for (size_t i = 0; i < benchmarks->count; i++) {
            const struct row *row = benchmark_main_row(&benchmarks->items[i]);

            if (is_named(&scratch, row, wanted, spelling) ||
                is_named_with_runtime(&scratch, row, wanted, spelling))
                rows_add(arena, &found, row);
        }
    }
    arena_release(&scratch);
    return found;
}

/* A benchmark of benchprof, as slugs, since its file names replace punctuation in several ways. */
struct cell {
    const struct row *row;
    const char *test;
    const char *engine;
};

/* What follows "WORD-" at the start of a slug, or NULL. */
static const char *after_word(const char *slug, const char *word)
{
    return text_after(text_after(slug, word), "-");
}

/* The cells of the longest test that the slug starts with; both it and the engine hold "-". */
static struct cell *cells_of_test(struct arena *scratch, const struct benchmarks *benchmarks,
                                  const char *key, const char *slug, size_t *count)
{
    struct cell *cells = NULL;

    for (size_t i = 0; i < benchmarks->count; i++) {
        const struct row *row = benchmark_main_row(&benchmarks->items[i]);

        if (!text_equal(row->source, "benchprof"))
            continue;

        const cJSON *meta = benchmark_meta(scratch, &benchmarks->items[i]);
        const char *test =
            json_string(meta, key) ? text_slug(scratch, json_string(meta, key)) : NULL;

        if (!test || !after_word(slug, test) || (*count && strlen(test) < strlen(cells->test)))
            continue;
        if (*count && strlen(test) > strlen(cells->test))
            *count = 0;
        *ARENA_PUSH(scratch, cells, *count) =
            (struct cell){ row, test,
                           text_slug(scratch, text_or(json_string(meta, "engine"), row->runtime)) };
    }
    return cells;
}

/* The file has the engine's command-line name, which may lack the options in its display name. */
static const struct row *benchprof_row(struct arena *scratch, const struct benchmarks *benchmarks,
                                       const char *key, const char *tag)
{
    const char *slug = text_slug(scratch, tag);
    size_t count = 0;
    const struct cell *cells = cells_of_test(scratch, benchmarks, key, slug, &count);

    for (int is_exact = 1; is_exact >= 0; is_exact--) {
        const struct row *found = NULL;
        size_t matches = 0;

        for (size_t i = 0; i < count; i++) {
            const char *engine = after_word(slug, cells[i].test);

            if (is_exact ? text_equal(cells[i].engine, engine)
                         : after_word(cells[i].engine, engine) != NULL) {
                found = cells[i].row;
                matches++;
            }
        }
        if (matches)
            return matches == 1 ? found : NULL;
    }
    return NULL;
}

const char *kind_of_file(const char *file_name)
{
    size_t length = strcspn(file_name, "_-.");

    if (words_include("allocs mem heap heaptrack", file_name, length))
        return "allocs";
    if (words_include("block", file_name, length))
        return "block";
    return words_include("mutex", file_name, length) ? "mutex" : "cpu";
}

const struct row *benchmark_of_file(struct arena *scratch, const struct benchmarks *benchmarks,
                                    const char *stem)
{
    static const char *const kinds[] = { "cpu", "allocs", "mem", "heap", "block", "mutex" };
    const char *tag = text_after(stem, "checkpoint_cpu_checkpoint_");
    struct rows named = benchmarks_named(scratch, benchmarks, stem);
    bool is_bare_kind = text_equal(stem, "profile");

    if (tag)
        return benchprof_row(scratch, benchmarks, "checkpoint", tag);
    for (size_t i = 0; i < COUNT_OF(kinds) && named.count == 0; i++) {
        const char *rest = text_after(stem, kinds[i]);

        is_bare_kind |= text_equal(rest, "");
        if (text_is_empty(rest) || !strchr("_-.", *rest))
            continue;

        const struct row *row = benchprof_row(scratch, benchmarks, "test", rest + 1);

        if (row)
            return row;
        named = benchmarks_named(scratch, benchmarks, rest + 1);
    }
    if (named.count == 1)
        return benchmark_main_row(benchmarks_find(scratch, benchmarks, named.items));
    return is_bare_kind && benchmarks->count == 1 ? benchmark_main_row(benchmarks->items) : NULL;
}
