#include "store/ready_query.h"

#include <string.h>

#include "base/buf.h"
#include "base/embedded.h"

#define FOLDER "sql/"
#define EXTENSION ".sql"

static char *text_before(struct arena *arena, const char *text, const char *stops)
{
    return arena_strndup(arena, text, strcspn(text, stops));
}

struct query_parameter *ready_query_parameter(const struct ready_query *query, const char *name)
{
    for (size_t i = 0; i < query->parameter_count; i++)
        if (text_equal(query->parameters[i].name, name))
            return &query->parameters[i];
    return NULL;
}

static void read_meaning(struct arena *arena, struct ready_query *query, const char *line)
{
    struct query_parameter *added = ARENA_PUSH(arena, query->parameters, query->parameter_count);

    added->name = text_before(arena, line, ":");
    added->meaning = text_trim(arena, line + strlen(added->name) + 1);
}

static void read_default(struct arena *arena, struct ready_query *query, const char *line)
{
    struct query_parameter *parameter = ready_query_parameter(query, text_before(arena, line, "}"));
    const char *quote = strchr(line, '\'');

    if (parameter && quote)
        parameter->value = text_before(arena, quote + 1, "'");
}

/* Each is cast to text first, so that one parameter can serve as several types. */
static void add_with_placeholders(struct arena *arena, const struct ready_query *query,
                                  const char *line, struct buf *out)
{
    for (const char *mark; (mark = strstr(line, ":'"));) {
        const char *name = text_before(arena, mark + 2, "'");
        const struct query_parameter *parameter = ready_query_parameter(query, name);

        buf_add_bytes(out, line, (size_t)(mark - line));
        if (parameter)
            buf_printf(out, "$%td::text", parameter - query->parameters + 1);
        else
            buf_add(out, ":'");
        line = mark + 2 + (parameter ? strlen(name) + 1 : 0);
    }
    buf_printf(out, "%s\n", line);
}

static struct ready_query read_script(struct arena *arena, const struct embedded_file *file)
{
    const char *name = text_after(file->path, FOLDER);
    struct strings lines = text_split(arena, file->text, '\n');
    struct ready_query query = {
        .name = arena_strndup(arena, name, strlen(name) - strlen(EXTENSION)),
        .purpose = text_after(lines.items[0], "-- "),
        .script = file->text,
    };
    struct buf statement = { 0 };

    for (size_t i = 1; i < lines.count; i++) {
        const char *meaning = text_after(lines.items[i], "--   ");
        const char *fallback = text_after(lines.items[i], "\\if :{?");

        if (meaning)
            read_meaning(arena, &query, meaning);
        else if (fallback)
            read_default(arena, &query, fallback);
        else
            add_with_placeholders(arena, &query, lines.items[i], &statement);
    }
    query.statement = buf_finish(&statement, arena);
    return query;
}

struct ready_query *ready_queries(struct arena *arena, size_t *count)
{
    const struct embedded_file *files = embedded_list(FOLDER, count);
    struct ready_query *queries = ARENA_ARRAY(arena, struct ready_query, *count);

    for (size_t i = 0; i < *count; i++)
        queries[i] = read_script(arena, &files[i]);
    return queries;
}

static bool suggest(struct arena *arena, const char *word, const struct strings *known,
                    struct error *err)
{
    const char *closest = text_closest(word, known);

    if (closest)
        return error_hint(err, "did you mean \"%s\"?", closest);
    return error_hint(err, "choose from %s", strings_join(arena, known, ", "));
}

bool ready_query_find(struct arena *arena, const char *name, struct ready_query **out,
                      struct error *err)
{
    size_t count;
    struct ready_query *queries = ready_queries(arena, &count);
    struct strings names = { 0 };

    for (size_t i = 0; i < count; i++) {
        *out = &queries[i];
        if (text_equal(queries[i].name, name))
            return true;
        strings_add(arena, &names, queries[i].name);
    }
    error_record(err, ERROR_USAGE, "there is no query \"%s\"", name);
    return suggest(arena, name, &names, err);
}

bool ready_query_set(struct arena *arena, struct ready_query *query, const char *assignment,
                     struct error *err)
{
    const char *name = text_before(arena, assignment, "=");
    const char *value = text_after(assignment + strlen(name), "=");
    struct query_parameter *parameter = ready_query_parameter(query, name);
    struct strings names = { 0 };

    if (!value) {
        error_record(err, ERROR_USAGE, "argument \"%s\" is not of the form key=value", assignment);
        return error_hint(err, "see \"benchgate query %s --sql\" for its parameters", query->name);
    }
    if (parameter) {
        parameter->value = value;
        parameter->is_given = true;
        return true;
    }
    for (size_t i = 0; i < query->parameter_count; i++)
        strings_add(arena, &names, query->parameters[i].name);
    error_record(err, ERROR_USAGE, "query \"%s\" has no parameter \"%s\"", query->name, name);
    return suggest(arena, name, &names, err);
}

bool ready_query_values(struct arena *arena, const struct ready_query *query, struct strings *out,
                        struct error *err)
{
    *out = (struct strings){ 0 };
    for (size_t i = 0; i < query->parameter_count; i++) {
        const struct query_parameter *parameter = &query->parameters[i];

        if (!parameter->value) {
            error_record(err, ERROR_USAGE, "query \"%s\" needs the parameter \"%s\"", query->name,
                         parameter->name);
            return error_hint(err, "add %s=VALUE: %s", parameter->name, parameter->meaning);
        }
        strings_add(arena, out, parameter->value);
    }
    return true;
}
