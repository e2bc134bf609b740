#include "gate/renames.h"

#include <ctype.h>
#include <string.h>

enum { MOST_ALIASES = 10, MOST_GUESSES = 100 };

/* Rows that are not paired yet; a paired one becomes NULL. */
struct unpaired {
    struct arena *arena;
    struct series_rows gone;
    struct series_rows added;
    struct map added_indexes;
    struct buf key;
};

static const char *key_of(struct buf *key, const struct row *row)
{
    return row_key(key, row, KEY_METRIC | KEY_VERSION | KEY_MACHINE);
}

/* How many series the alias would pair. */
static size_t try_alias(struct unpaired *unpaired, const struct alias *alias, bool pairs_them)
{
    size_t count = 0;

    for (size_t i = 0; i < unpaired->gone.count; i++) {
        if (!unpaired->gone.items[i])
            continue;

        struct row row = *unpaired->gone.items[i];
        size_t index;

        if (!alias_forward(unpaired->arena, alias, &row) ||
            !map_get(&unpaired->added_indexes, key_of(&unpaired->key, &row), &index) ||
            !unpaired->added.items[index])
            continue;
        count++;
        if (pairs_them)
            unpaired->gone.items[i] = unpaired->added.items[index] = NULL;
    }
    return count;
}

struct overlap {
    size_t prefix;
    size_t suffix;
};

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* In bytes, of whole characters. The two may cover the same text. */
static struct overlap overlap_of(const char *a, const char *b)
{
    size_t a_length = strlen(a);
    size_t b_length = strlen(b);
    size_t shorter = a_length < b_length ? a_length : b_length;
    struct overlap overlap = { 0 };

    while (overlap.prefix < shorter && a[overlap.prefix] == b[overlap.prefix])
        overlap.prefix++;
    while (continues_character(a[overlap.prefix]) && overlap.prefix)
        overlap.prefix--;
    while (overlap.suffix < shorter &&
           a[a_length - 1 - overlap.suffix] == b[b_length - 1 - overlap.suffix])
        overlap.suffix++;
    while (continues_character(a[a_length - overlap.suffix]))
        overlap.suffix--;
    return overlap;
}

static double likeness(const char *a, const char *b)
{
    struct overlap overlap = overlap_of(a, b);
    size_t shorter = strlen(a) < strlen(b) ? strlen(a) : strlen(b);
    size_t shared =
        overlap.prefix + overlap.suffix < shorter ? overlap.prefix + overlap.suffix : shorter;

    return 2 * (double)shared / (double)(strlen(a) + strlen(b));
}

/* The one field in which an alias would make the two rows one series; false if there is none. */
static bool differ_in_one_field(const struct row *a, const struct row *b, enum alias_field *field)
{
    size_t count = 0;

    for (enum alias_field each = 0; each < ALIAS_FIELD_COUNT; each++) {
        if (!text_equal(alias_field_of(a, each), alias_field_of(b, each))) {
            *field = each;
            count++;
        }
    }
    return count == 1 && text_equal(a->unit, b->unit);
}

static size_t count_rivals(const struct unpaired *unpaired, const struct row *added)
{
    size_t count = 0;
    enum alias_field field;

    for (size_t i = 0; i < unpaired->gone.count; i++)
        count +=
            unpaired->gone.items[i] && differ_in_one_field(unpaired->gone.items[i], added, &field);
    return count;
}

/* The same name under another runtime, source or metric, else a similar name, else the only one. */
static bool guess(const struct unpaired *unpaired, const struct row *gone, struct alias *out)
{
    const double alike = 0.5;
    double best = -1;
    size_t candidates = 0;
    const struct row *last = NULL;

    for (size_t i = 0; i < unpaired->added.count; i++) {
        const struct row *added = unpaired->added.items[i];
        enum alias_field field;

        if (!added || !differ_in_one_field(gone, added, &field))
            continue;

        double score = field == ALIAS_NAME ? likeness(gone->name, added->name) : 1;

        candidates++;
        last = added;
        if (score > best)
            *out = (struct alias){ .field = field,
                                   .from = alias_field_of(gone, field),
                                   .to = alias_field_of(added, field) };
        best = score > best ? score : best;
    }
    return best >= alike || (candidates == 1 && count_rivals(unpaired, last) == 1);
}

static bool splits_word(const char *text, size_t place)
{
    return place && isalnum((unsigned char)text[place - 1]) && islower((unsigned char)text[place]);
}

static struct overlap whole_words_of(const char *a, const char *b)
{
    struct overlap overlap = overlap_of(a, b);

    while (splits_word(a, overlap.prefix) && splits_word(b, overlap.prefix))
        overlap.prefix--;
    while (splits_word(a, strlen(a) - overlap.suffix) && splits_word(b, strlen(b) - overlap.suffix))
        overlap.suffix--;
    return overlap;
}

/* One alias with a wildcard, where the same start or end changed in several names. */
static struct alias widened(struct unpaired *unpaired, struct alias exact)
{
    struct arena *arena = unpaired->arena;
    struct overlap overlap = whole_words_of(exact.from, exact.to);
    struct alias wide[2] = { exact, exact };
    struct alias best = exact;

    if (strchr(exact.from, '*') || strchr(exact.to, '*'))
        return exact;
    wide[0].from =
        arena_printf(arena, "%.*s*", (int)(strlen(exact.from) - overlap.suffix), exact.from);
    wide[0].to = arena_printf(arena, "%.*s*", (int)(strlen(exact.to) - overlap.suffix), exact.to);
    wide[1].from = arena_printf(arena, "*%s", exact.from + overlap.prefix);
    wide[1].to = arena_printf(arena, "*%s", exact.to + overlap.prefix);
    for (size_t i = 0; i < COUNT_OF(wide); i++) {
        wide[i].has_wildcard = true;
        if (try_alias(unpaired, &wide[i], false) > try_alias(unpaired, &best, false))
            best = wide[i];
    }
    return best;
}

/* NULL for a text that benchgate.ini cannot hold. */
static const char *as_value(struct arena *arena, const char *text)
{
    if (strpbrk(text, "\r\n\t") || strstr(text, " ;"))
        return NULL;
    return strchr(" \";", *text) || text_ends_with(text, " ") ? arena_printf(arena, "\"%s\"", text)
                                                              : text;
}

static void add_section(struct arena *arena, const struct alias *alias, struct strings *sections)
{
    const char *from = as_value(arena, alias->from);
    const char *to = as_value(arena, alias->to);

    if (from && to)
        strings_note(arena, sections, "[alias]\n%sfrom = %s\nto = %s\n",
                     alias->field == ALIAS_NAME
                         ? ""
                         : arena_printf(arena, "field = %s\n", alias_field_name(alias->field)),
                     from, to);
}

const char *renames_suggest(struct arena *arena, const struct verdict *verdict)
{
    struct unpaired unpaired = { .arena = arena };
    struct strings sections = { 0 };
    size_t guesses = 0;

    for (size_t i = 0; i < verdict->count; i++) {
        const struct result *result = &verdict->results[i];

        if (result_is_uncompared(result))
            *ARENA_PUSH(arena, unpaired.gone.items, unpaired.gone.count) = result->row;
        else if (result->finding.status == STATUS_NEW &&
                 map_intern(arena, &unpaired.added_indexes, key_of(&unpaired.key, result->row)) ==
                     unpaired.added.count)
            *ARENA_PUSH(arena, unpaired.added.items, unpaired.added.count) = result->row;
    }
    for (size_t i = 0; i < unpaired.gone.count && sections.count < MOST_ALIASES; i++) {
        struct alias alias;

        if (!unpaired.gone.items[i] || guesses++ >= MOST_GUESSES ||
            !guess(&unpaired, unpaired.gone.items[i], &alias))
            continue;
        alias = widened(&unpaired, alias);
        if (try_alias(&unpaired, &alias, true))
            add_section(arena, &alias, &sections);
    }
    buf_release(&unpaired.key);
    return sections.count ? strings_join(arena, &sections, "\n") : NULL;
}
