#include "base/config.h"

#include <string.h>

#include <ini.h>

#include "base/decode.h"
#include "base/words.h"

/*
 * inih reads the entries. It is handed one line at a time and never a heading, because it cuts
 * section names at 50 bytes and says nothing of a section that has no entries.
 */
struct parser {
    struct arena *arena;
    struct config *config;
    int line;
    const char *text; /* of the line */
};

/* Room for a pattern or an alias as long as the longest name. */
enum { LINE_LIMIT = 8192 };

/* Debian's build of inih lets the limit be raised; elsewhere it is fixed and this is absent. */
extern int ini_max_line __attribute__((weak)); /* NOLINT(readability-redundant-declaration) */

static size_t longest_line(void)
{
    enum { INIH_DEFAULT = 200, LINE_END_ROOM = 3 };

    if (!&ini_max_line)
        return INIH_DEFAULT - LINE_END_ROOM;
    ini_max_line = LINE_LIMIT + LINE_END_ROOM;
    return LINE_LIMIT;
}

bool config_blame(const struct config *config, int line, struct error *err)
{
    err->kind = ERROR_CONFIG;
    return error_wrap(err, "%s:%d", config->path, line);
}

static bool refuse_unknown(const char *what, const char *word, const char *const *known,
                           struct error *err)
{
    struct arena scratch = { 0 };
    struct strings names = { 0 };

    for (; *known; known++)
        strings_add(&scratch, &names, *known);

    bool ok = strings_contain(&names, word);
    const char *closest = ok ? NULL : text_closest(word, &names);

    if (!ok)
        error_record(err, ERROR_CONFIG, "unknown %s \"%s\"", what, word);
    if (closest)
        error_advise(err, "did you mean \"%s\"?", closest);
    else if (!ok)
        error_advise(err, "the known ones are %s", strings_join(&scratch, &names, ", "));
    arena_release(&scratch);
    return ok;
}

static bool check_entry(const struct config_section *section, size_t index, struct error *err)
{
    const struct config_entry *entry = &section->entries[index];

    if (!*entry->value)
        return error_set(err, ERROR_CONFIG, "key \"%s\" has no value", entry->key);
    for (size_t earlier = 0; earlier < index; earlier++)
        if (text_equal(section->entries[earlier].key, entry->key))
            return error_set(err, ERROR_CONFIG, "key \"%s\" was already set on line %d", entry->key,
                             section->entries[earlier].line);
    return true;
}

bool config_check_section(const struct config *config, const struct config_section *section,
                          const char *const *known, struct error *err)
{
    if (!config_check_keys(config, section, known, err))
        return false;
    for (size_t i = 0; i < section->count; i++)
        if (!check_entry(section, i, err))
            return config_blame(config, section->entries[i].line, err);
    return true;
}

bool config_check_keys(const struct config *config, const struct config_section *section,
                       const char *const *known, struct error *err)
{
    for (size_t i = 0; i < section->count; i++)
        if (!refuse_unknown("key", section->entries[i].key, known, err))
            return config_blame(config, section->entries[i].line, err);
    return true;
}

static bool read_heading(struct parser *parser, const char *line, struct error *err)
{
    static const char *const kinds[] = { "gate",     "rule",  "alias", "naming",
                                         "profiles", "suite", NULL };
    struct config *config = parser->config;
    const char *end = strchr(line, ']');
    const char *after = end ? end + 1 + strspn(end + 1, " \t") : NULL;

    if (!after || (*after && !strchr(";#", *after)))
        return error_set(err, ERROR_CONFIG, "a heading must have the form [kind] or [kind name]");

    const char *title =
        text_trim(parser->arena, arena_strndup(parser->arena, line + 1, (size_t)(end - line - 1)));
    size_t kind_length = strcspn(title, " \t");
    struct config_section *section = ARENA_PUSH(parser->arena, config->sections, config->count);

    section->kind = arena_strndup(parser->arena, title, kind_length);
    section->name = text_trim(parser->arena, title + kind_length);
    section->line = parser->line;
    return refuse_unknown("section", section->kind, kinds, err);
}

static int keep_entry(void *data, const char *ignored_section, const char *key, const char *value)
{
    struct parser *parser = data;
    struct config_section *section = &parser->config->sections[parser->config->count - 1];
    struct config_entry *entry = ARENA_PUSH(parser->arena, section->entries, section->count);
    /* A suite's values are shell commands, in which " ;" starts no comment and quotes come in
     * pairs. */
    bool is_command =
        text_equal(section->kind, "suite") && words_contain("build|run|only|profile", key);

    if (is_command)
        value = text_trim(parser->arena, strpbrk(parser->text, "=:") + 1);

    size_t length = strlen(value);
    bool is_quoted = length >= 2 && value[0] == '"' && value[length - 1] == '"' &&
                     (!is_command || strchr(value + 1, '"') == value + length - 1);

    (void)ignored_section;
    entry->key = arena_strdup(parser->arena, key);
    entry->value = arena_strndup(parser->arena, value + is_quoted, length - (is_quoted ? 2 : 0));
    entry->line = parser->line;
    return 1;
}

static bool read_line(struct parser *parser, const char *line, struct error *err)
{
    if (!*line || strchr(";#", *line))
        return true;
    if (*line == '[')
        return read_heading(parser, line, err);
    if (parser->config->count == 0)
        return error_set(err, ERROR_CONFIG, "a setting must follow a heading such as [gate]");
    if (strlen(line) > longest_line())
        return error_set(err, ERROR_CONFIG, "the line is over %zu bytes", longest_line());
    parser->text = line;
    if (ini_parse_string(line, keep_entry, parser) != 0)
        return error_set(err, ERROR_CONFIG, "expected \"key = value\"");
    return true;
}

bool config_parse(struct arena *arena, const char *path, const char *text, size_t size,
                  struct config *config, struct error *err)
{
    struct parser parser = { .arena = arena, .config = config };
    struct bytes bytes = { arena_strndup(arena, text, size), size };

    *config = (struct config){ .path = path };
    if (!decode_text(arena, &bytes, err))
        return config_blame(config, 1, err);
    config->text = bytes.data;

    struct strings lines = text_split(arena, bytes.data, '\n');

    for (size_t i = 0; i < lines.count; i++) {
        parser.line++;
        if (!read_line(&parser, text_trim(arena, lines.items[i]), err))
            return config_blame(config, parser.line, err);
    }
    return true;
}
