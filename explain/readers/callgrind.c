/*
 * Callgrind's output. "key=name" lines say where the following costs belong, and a cost line is a
 * position and a count for each event. The one after "calls=" is that call's inclusive cost.
 *
 *     fn=(7) rank
 *     33 25000
 *     cfn=(9) qsort
 *     calls=5000 307
 *     +1 142155681
 */
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/key.h"
#include "explain/readers/call_graph.h"
#include "explain/symbols.h"

enum name_kind { OBJECT, SOURCE, FUNCTION, NAME_KINDS };

struct callgrind_reader {
    struct builder *builder;
    struct map abbreviations; /* by kind and number, to an index in `names` */
    struct strings names;
    const char *here[NAME_KINDS];
    const char *callee[NAME_KINDS];
    size_t function;
    bool is_call;
    size_t position_count;
    size_t line_position; /* which of the positions is the line; past them if none is */
    double line;
    size_t event;
    bool has_ended; /* with the totals, after the last cost */
    struct map function_indexes;
    struct graph_function *functions;
    size_t function_count;
    struct buf key;
};

/* Cachegrind writes the same format with no calls, so that each stack is one line. */
bool cachegrind_recognises(const struct bytes *input)
{
    return (text_starts_with(input->data, "events:") || strstr(input->data, "\nevents:")) &&
           strstr(input->data, "\nfn=");
}

bool callgrind_recognises(const struct bytes *input)
{
    return strstr(input->data, "# callgrind format\n") ||
           (cachegrind_recognises(input) &&
            (strstr(input->data, "\ncalls=") || strstr(input->data, "\ncreator: callgrind")));
}

static struct strings words_of(struct arena *arena, const char *text)
{
    struct strings words = { 0 };

    for (size_t length; text += strspn(text, " \t"), (length = strcspn(text, " \t\n"));
         text += length)
        strings_add(arena, &words, arena_strndup(arena, text, length));
    return words;
}

static bool choose_event(struct callgrind_reader *reader, const char *list, struct error *err)
{
    struct builder *builder = reader->builder;
    struct strings events = words_of(builder->arena, list);

    if (events.count == 0)
        return error_set(err, ERROR_INPUT, "it lists no events");
    for (size_t i = 0; i < events.count; i++) {
        if (text_equal(events.items[i], "Ir") && !text_equal(builder->wanted_type, "Ir"))
            events.items[i] = "instructions";
        if (text_equal(events.items[i], text_or(builder->wanted_type, events.items[i]))) {
            reader->event = i;
            builder->profile->sample_type = events.items[i];
            return true;
        }
    }
    return builder_refuse_type(builder, &events, err);
}

static void choose_position(struct callgrind_reader *reader, const char *list)
{
    struct strings positions = words_of(&reader->builder->scratch, list);

    reader->position_count = positions.count;
    for (reader->line_position = 0; reader->line_position < positions.count &&
                                    !text_equal(positions.items[reader->line_position], "line");)
        reader->line_position++;
}

/* "(3) name" gives a name its number, and "(3)" stands for it afterwards. "???" is unknown. */
static bool read_name(struct callgrind_reader *reader, enum name_kind kind, struct span text,
                      const char **out, struct error *err)
{
    struct arena *scratch = &reader->builder->scratch;
    size_t digits = *text.start == '(' ? strspn(text.start + 1, "0123456789") : 0;
    const char *key = NULL;
    size_t index;

    if (digits && text.start[digits + 1] == ')') {
        key = arena_printf(scratch, "%d%.*s", (int)kind, (int)digits + 2, text.start);
        text = span_trim((struct span){ text.start + digits + 2, text.end });
    }
    if (key && span_is_empty(text)) {
        if (reader->names.count == 0 || !map_get(&reader->abbreviations, key, &index))
            return error_set(err, ERROR_INPUT, "no name was given the number %s", key + 1);
        *out = reader->names.items[index];
        return true;
    }
    *out = span_equals(text, "???") ? NULL : span_text(scratch, text);
    if (key) {
        map_put(scratch, &reader->abbreviations, key, reader->names.count);
        strings_add(scratch, &reader->names, *out);
    }
    return true;
}

/* Callgrind tells levels of recursion apart as "f'2", and callers as "f'caller". */
static size_t function_index(struct callgrind_reader *reader, const char *const *names)
{
    struct arena *scratch = &reader->builder->scratch;
    const char *name = text_or(names[FUNCTION], "[unknown]");
    size_t index = map_intern(scratch, &reader->function_indexes,
                              KEY_OF(&reader->key, names[OBJECT], names[SOURCE], name));

    if (index == reader->function_count)
        ARENA_PUSH(scratch, reader->functions, reader->function_count)->frame = (struct frame){
            .function = arena_strndup(scratch, name, strcspn(name, "'")),
            .file = names[SOURCE],
            .module = names[OBJECT],
        };
    return index;
}

static bool read_place(struct callgrind_reader *reader, struct span key, struct span value,
                       struct error *err)
{
    static const struct {
        const char *keys;
        enum name_kind kind;
    } kinds[] = { { "ob cob", OBJECT },
                  { "fl fi fe cfl cfi jfi", SOURCE },
                  { "fn cfn jfn", FUNCTION } };
    const char *ignored;

    reader->is_call = span_equals(key, "calls");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        enum name_kind kind = kinds[i].kind;

        if (words_include(kinds[i].keys, key.start, (size_t)(key.end - key.start)) &&
            !read_name(reader, kind, value,
                       *key.start == 'j'   ? &ignored
                       : *key.start == 'c' ? &reader->callee[kind]
                                           : &reader->here[kind],
                       err))
            return false;
    }
    /* A callee is in its caller's object and file unless a line says otherwise. */
    if (*key.start != 'c')
        memcpy(reader->callee, reader->here, sizeof reader->callee);
    if (span_equals(key, "fn"))
        reader->function = function_index(reader, reader->here);
    return true;
}

/* A position may be relative to the last: "+2", "-2" or "*". Counts left off the end are 0. */
static bool read_numbers(struct callgrind_reader *reader, struct span line, double *count,
                         struct error *err)
{
    size_t positions = reader->position_count;
    const char *at = line.start;

    *count = 0;
    for (size_t i = 0; at < line.end; i++, at += strspn(at, " \t")) {
        size_t length = strcspn(at, " \t\n");
        bool is_relative = i < positions && strchr("+-*", *at);
        char *end = NULL;
        double number = strtod(at, &end);

        if (!(length == 1 && (is_relative || *at == '.')) &&
            (end != at + length || !isfinite(number) || (number < 0 && !is_relative)))
            return error_set(err, ERROR_INPUT, "\"%.*s\" is not a count", (int)length, at);
        if (i < positions && i == reader->line_position)
            reader->line = number + (is_relative ? reader->line : 0);
        if (i == positions + reader->event)
            *count = number;
        at += length;
    }
    return *count < LARGEST_COST || error_set(err, ERROR_INPUT, "a count is too large to be true");
}

static bool read_cost(struct callgrind_reader *reader, struct span line, struct error *err)
{
    struct builder *builder = reader->builder;
    struct graph_cost cost = { .callee = NO_CALLEE };

    if (!builder->profile->sample_type || reader->function_count == 0)
        return error_set(err, ERROR_INPUT, "a cost comes before \"events:\" or \"fn=\"");
    if (!read_numbers(reader, line, &cost.value, err))
        return false;
    if (reader->is_call)
        cost.callee = function_index(reader, reader->callee);

    struct graph_function *function = &reader->functions[reader->function];
    struct frame frame = function->frame;

    frame.file = reader->here[SOURCE];
    frame.line = reader->line > 0 && reader->line <= INT_MAX ? (int)reader->line : 0;
    cost.frame = builder_frame(builder, &frame);
    *ARENA_PUSH(&builder->scratch, function->costs, function->count) = cost;
    builder->profile->records++;
    memcpy(reader->callee, reader->here, sizeof reader->callee);
    reader->is_call = false;
    reader->has_ended = false;
    return true;
}

static bool read_line(struct callgrind_reader *reader, struct span line, struct error *err)
{
    struct span key = { line.start, line.start + strspn(line.start, "abcdefghijklmnopqrstuvwxyz") };
    struct span value = { key.end + 1, line.end };

    if (span_is_empty(line) || *line.start == '#')
        return true;
    if (isdigit((unsigned char)*line.start) || strchr("+-*", *line.start))
        return read_cost(reader, line, err);
    if (*key.end == '=')
        return read_place(reader, key, span_trim(value), err);
    if (*key.end != ':')
        return reader->function_count == 0 ||
               error_set(err, ERROR_INPUT, "it is no cost, name or heading");
    if (span_equals(key, "events"))
        return choose_event(reader, value.start, err);
    if (span_equals(key, "positions"))
        choose_position(reader, value.start);
    /* Callgrind ends with "totals:", and Cachegrind with "summary:". */
    reader->has_ended |= span_equals(key, "totals") || span_equals(key, "summary");
    return true;
}

bool callgrind_read(struct builder *builder, const struct bytes *input, struct error *err)
{
    struct callgrind_reader reader = { .builder = builder, .position_count = 1 };
    size_t number = 0;
    struct span line;
    bool ok = true;

    for (const char *cursor = input->data; ok && span_next_line(&cursor, &line); number++)
        ok = read_line(&reader, line, err);
    buf_release(&reader.key);
    if (!ok)
        return error_wrap(err, "line %zu", number);
    if (!builder->profile->sample_type)
        return error_set(err, ERROR_INPUT, "it has no \"events:\" line");
    /* Other writers of this format need not give totals. */
    if (!reader.has_ended &&
        (strstr(input->data, "\ncreator: callgrind") || !callgrind_recognises(input)))
        return error_set(err, ERROR_INPUT, "line %zu: the file ends before its totals", number);
    builder->profile->unit = "count";
    call_graph_expand(builder, reader.functions, reader.function_count);
    return true;
}
