/* pprof's Profile message. Its fields come in any order, so each kind is read in its own pass. */
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/metric.h"
#include "explain/readers/protobuf.h"
#include "explain/readers/reader.h"

/* The numbers of the fields that are read. Mappings, functions and locations start with an id. */
enum {
    SAMPLE_TYPES = 1,
    SAMPLES,
    MAPPINGS,
    LOCATIONS,
    FUNCTIONS,
    STRINGS,
    DROP_FRAMES,
    KEEP_FRAMES
};
enum { PERIOD_TYPE = 11, PERIOD = 12, DEFAULT_SAMPLE_TYPE = 14, LAST_FIELD = 15 };
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES };
enum { ID = 1, MAPPING_FILE = 5 };
enum { FUNCTION_NAME = 2, FUNCTION_SYSTEM_NAME, FUNCTION_FILE };
enum { LOCATION_MAPPING = 2, LOCATION_LINES = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };

struct column {
    const char *type;
    const char *unit;
};

/* A mapping, a function or a location. */
struct entry {
    uint64_t id;
    struct frame frame;
    uint32_t *frames; /* of a location: innermost first */
    size_t depth;
};

struct entries {
    struct entry *items; /* ordered by id once they are all read */
    size_t count;
};

struct pprof {
    struct builder *builder;
    struct arena *scratch;
    struct message whole;
    struct strings strings;
    struct column *columns;
    size_t column_count;
    size_t chosen;
    double scale; /* from the chosen column's unit to the profile's */
    struct column period_type;
    double period;
    struct entries mappings;
    struct entries functions;
    struct entries locations;
    const bool *is_dropped;
    struct numbers sample_locations;
    struct numbers sample_values;
};

static struct message whole_message(const struct bytes *input)
{
    const unsigned char *start = (const unsigned char *)input->data;

    return (struct message){ start, start, start + input->size };
}

/* It has no signature: look for a few valid fields, among them a sample type, which text lacks. */
bool pprof_recognises(const struct bytes *input)
{
    struct message message = whole_message(input);
    struct error err = { 0 };
    struct field field;
    bool found = false;

    while (!found && message_has_more(&message) && message_next(&message, &field, &err) &&
           field.number >= SAMPLE_TYPES && field.number <= LAST_FIELD) {
        size_t size = (size_t)(field.content.end - field.content.at);

        found = field.number == SAMPLE_TYPES && size >= 2 && size <= 8 &&
                (*field.content.at == TYPE_NAME << 3 || *field.content.at == TYPE_UNIT << 3);
    }
    error_clear(&err);
    return found;
}

static bool read_each(struct pprof *pprof, uint64_t number, const char *what,
                      bool (*read)(struct pprof *, struct message, struct error *),
                      struct error *err)
{
    struct message rest = pprof->whole;
    struct field field;
    size_t count = 0;

    while (message_has_more(&rest)) {
        if (!message_next(&rest, &field, err))
            return false;
        if (field.number != number)
            continue;
        count++;
        if (!read(pprof, field.content, err))
            return error_wrap(err, "%s %zu", what, count);
    }
    return true;
}

static bool read_string(struct pprof *pprof, struct message text, struct error *err)
{
    (void)err;
    strings_add(pprof->scratch, &pprof->strings,
                arena_strndup(pprof->scratch, (const char *)text.at, (size_t)(text.end - text.at)));
    return true;
}

static bool find_string(const struct pprof *pprof, uint64_t index, const char **out,
                        struct error *err)
{
    if (index >= pprof->strings.count)
        return error_set(err, ERROR_INPUT, "string %" PRIu64 " is not in the table of %zu", index,
                         pprof->strings.count);
    *out = pprof->strings.items[index];
    return true;
}

static int compare_ids(const void *a, const void *b)
{
    uint64_t left = ((const struct entry *)a)->id;
    uint64_t right = ((const struct entry *)b)->id;

    return (left > right) - (left < right);
}

static bool order_entries(struct entries *entries, const char *what, struct error *err)
{
    if (entries->count)
        qsort(entries->items, entries->count, sizeof *entries->items, compare_ids);
    for (size_t i = 0; i < entries->count; i++) {
        uint64_t id = entries->items[i].id;

        if (id == 0)
            return error_set(err, ERROR_INPUT, "a %s has no id", what);
        if (i && id == entries->items[i - 1].id)
            return error_set(err, ERROR_INPUT, "two %ss have the id %" PRIu64, what, id);
    }
    return true;
}

static bool find_entry(const struct entries *entries, const char *what, uint64_t id,
                       const struct entry **out, struct error *err)
{
    *out = entries->count ? bsearch(&(struct entry){ .id = id }, entries->items, entries->count,
                                    sizeof *entries->items, compare_ids)
                          : NULL;
    return *out || error_set(err, ERROR_INPUT, "there is no %s with the id %" PRIu64, what, id);
}

static bool read_column(const struct pprof *pprof, struct message message, struct column *out,
                        struct error *err)
{
    uint64_t fields[TYPE_UNIT + 1];

    return message_scalars(message, fields, COUNT_OF(fields), err) &&
           find_string(pprof, fields[TYPE_NAME], &out->type, err) &&
           find_string(pprof, fields[TYPE_UNIT], &out->unit, err);
}

static bool read_sample_type(struct pprof *pprof, struct message message, struct error *err)
{
    struct column *column = ARENA_PUSH(pprof->scratch, pprof->columns, pprof->column_count);

    return read_column(pprof, message, column, err);
}

static bool read_period_type(struct pprof *pprof, struct message message, struct error *err)
{
    return read_column(pprof, message, &pprof->period_type, err);
}

static bool read_mapping(struct pprof *pprof, struct message message, struct error *err)
{
    struct entry *mapping =
        ARENA_PUSH(pprof->scratch, pprof->mappings.items, pprof->mappings.count);
    uint64_t fields[MAPPING_FILE + 1];

    if (!message_scalars(message, fields, COUNT_OF(fields), err))
        return false;
    mapping->id = fields[ID];
    return find_string(pprof, fields[MAPPING_FILE], &mapping->frame.module, err);
}

static bool read_function(struct pprof *pprof, struct message message, struct error *err)
{
    struct entry *function =
        ARENA_PUSH(pprof->scratch, pprof->functions.items, pprof->functions.count);
    uint64_t fields[FUNCTION_FILE + 1];

    if (!message_scalars(message, fields, COUNT_OF(fields), err))
        return false;
    function->id = fields[ID];
    return find_string(pprof, fields[fields[FUNCTION_NAME] ? FUNCTION_NAME : FUNCTION_SYSTEM_NAME],
                       &function->frame.function, err) &&
           find_string(pprof, fields[FUNCTION_FILE], &function->frame.file, err);
}

static bool read_line(struct pprof *pprof, struct message message, struct entry *location,
                      struct error *err)
{
    uint64_t fields[LINE_NUMBER + 1];
    const struct entry *function;

    if (!message_scalars(message, fields, COUNT_OF(fields), err) ||
        !find_entry(&pprof->functions, "function", fields[LINE_FUNCTION], &function, err))
        return false;

    struct frame frame = function->frame;

    frame.line = fields[LINE_NUMBER] <= INT_MAX ? (int)fields[LINE_NUMBER] : 0;
    frame.module = location->frame.module;
    *ARENA_PUSH(pprof->scratch, location->frames, location->depth) =
        builder_frame(pprof->builder, &frame);
    return true;
}

static bool read_location(struct pprof *pprof, struct message message, struct error *err)
{
    struct entry *location =
        ARENA_PUSH(pprof->scratch, pprof->locations.items, pprof->locations.count);
    uint64_t fields[LOCATION_MAPPING + 1];
    const struct entry *mapping;
    struct field field;

    if (!message_scalars(message, fields, COUNT_OF(fields), err))
        return false;
    location->id = fields[ID];
    if (fields[LOCATION_MAPPING]) {
        if (!find_entry(&pprof->mappings, "mapping", fields[LOCATION_MAPPING], &mapping, err))
            return false;
        location->frame.module = mapping->frame.module;
    }
    while (message_has_more(&message))
        if (!message_next(&message, &field, err) ||
            (field.number == LOCATION_LINES && !read_line(pprof, field.content, location, err)))
            return false;
    if (location->depth)
        return true;
    if (!text_is_empty(location->frame.module))
        location->frame.function =
            arena_printf(pprof->scratch, "[%s]", path_base_name(location->frame.module));
    *ARENA_PUSH(pprof->scratch, location->frames, location->depth) =
        builder_frame(pprof->builder, &location->frame);
    return true;
}

static double value_in(const struct pprof *pprof, size_t column)
{
    return (double)(int64_t)pprof->sample_values.items[column];
}

/*
 * What one sample adds to the chosen column. The period gives it for the column in the period's
 * unit, and Go lists each count just before the amount that was counted. With no period to go by,
 * as for contention, each counted event is taken as a sample.
 */
static double sample_weight(const struct pprof *pprof)
{
    size_t chosen = pprof->chosen;
    double value = fabs(value_in(pprof, chosen));
    const char *period_unit = pprof->period_type.unit;

    if (text_equal(pprof->columns[chosen].unit, "count")) {
        bool is_scaled = pprof->period > 1 && chosen + 1 < pprof->column_count &&
                         text_equal(pprof->columns[chosen + 1].unit, period_unit) &&
                         value_in(pprof, chosen + 1) != 0;

        return is_scaled ? pprof->period * value / fabs(value_in(pprof, chosen + 1)) : 1;
    }
    if (pprof->period > 0 && text_equal(pprof->columns[chosen].unit, period_unit))
        return pprof->period;
    if (chosen && text_equal(pprof->columns[chosen - 1].unit, "count"))
        return value / fmax(1, fabs(value_in(pprof, chosen - 1)));
    return 0;
}

static bool read_sample(struct pprof *pprof, struct message message, struct error *err)
{
    uint32_t frames[STACK_DEPTH_LIMIT];
    const struct entry *location;
    struct field field;
    size_t depth = 0;

    pprof->sample_locations.count = 0;
    pprof->sample_values.count = 0;
    while (message_has_more(&message)) {
        if (!message_next(&message, &field, err))
            return false;

        struct numbers *list = field.number == SAMPLE_LOCATIONS ? &pprof->sample_locations
                               : field.number == SAMPLE_VALUES  ? &pprof->sample_values
                                                                : NULL;

        if (list && !field_numbers(pprof->scratch, &field, list, err))
            return false;
    }
    if (pprof->sample_values.count != pprof->column_count)
        return error_set(err, ERROR_INPUT, "it has %zu value%s for %zu sample type%s",
                         pprof->sample_values.count, text_plural(pprof->sample_values.count),
                         pprof->column_count, text_plural(pprof->column_count));
    for (size_t i = 0; i < pprof->sample_locations.count; i++) {
        if (!find_entry(&pprof->locations, "location", pprof->sample_locations.items[i], &location,
                        err))
            return false;
        for (size_t j = 0; j < location->depth && depth < STACK_DEPTH_LIMIT; j++)
            frames[depth++] = location->frames[j];
    }

    double value = value_in(pprof, pprof->chosen) * pprof->scale;
    size_t dropped = count_dropped(pprof->is_dropped, frames, depth);

    builder_add(pprof->builder, frames + dropped, depth - dropped, value,
                fabs(value) * sample_weight(pprof) * pprof->scale);
    pprof->builder->profile->records++;
    return true;
}

static bool choose_column(struct pprof *pprof, struct error *err)
{
    struct builder *builder = pprof->builder;
    uint64_t fields[DEFAULT_SAMPLE_TYPE + 1];
    struct strings types = { 0 };
    const char *usual;

    if (!message_scalars(pprof->whole, fields, COUNT_OF(fields), err))
        return false;
    if (!find_string(pprof, fields[DEFAULT_SAMPLE_TYPE], &usual, err))
        return error_wrap(err, "default sample type");
    pprof->period = (double)(int64_t)fields[PERIOD];
    pprof->chosen = pprof->column_count - 1;
    for (size_t i = 0; i < pprof->column_count; i++) {
        strings_add(pprof->scratch, &types, pprof->columns[i].type);
        /* What a benchmark allocated says more about it than what is left when it ends. */
        if (text_equal(types.items[i],
                       text_or(builder->wanted_type, text_or(usual, "alloc_space"))))
            pprof->chosen = i;
    }
    if (builder->wanted_type && !strings_contain(&types, builder->wanted_type))
        return builder_refuse_type(builder, &types, err);

    const struct column *column = &pprof->columns[pprof->chosen];
    struct unit unit = unit_lookup(column->unit);

    pprof->scale = 1;
    builder->profile->sample_type = arena_strdup(builder->arena, text_or(column->type, "samples"));
    builder->profile->unit = text_equal(column->type, "samples") ? "samples" : "count";
    if (unit.kind == UNIT_TIME || unit.kind == UNIT_SIZE) {
        pprof->scale = unit.scale;
        builder->profile->unit = unit.base;
    }
    return true;
}

static bool read_patterns(struct pprof *pprof, struct error *err)
{
    uint64_t fields[KEEP_FRAMES + 1];
    const char *drop;
    const char *keep;

    if (!message_scalars(pprof->whole, fields, COUNT_OF(fields), err) ||
        !find_string(pprof, fields[DROP_FRAMES], &drop, err) ||
        !find_string(pprof, fields[KEEP_FRAMES], &keep, err))
        return error_wrap(err, "frames to drop");
    pprof->is_dropped = frames_to_drop(pprof->builder, drop, keep);
    return true;
}

bool pprof_read(struct builder *builder, const struct bytes *input, struct error *err)
{
    struct pprof pprof = { builder, &builder->scratch, .whole = whole_message(input) };

    return read_each(&pprof, STRINGS, "string", read_string, err) &&
           read_each(&pprof, SAMPLE_TYPES, "sample type", read_sample_type, err) &&
           read_each(&pprof, PERIOD_TYPE, "period type", read_period_type, err) &&
           choose_column(&pprof, err) &&
           read_each(&pprof, MAPPINGS, "mapping", read_mapping, err) &&
           order_entries(&pprof.mappings, "mapping", err) &&
           read_each(&pprof, FUNCTIONS, "function", read_function, err) &&
           order_entries(&pprof.functions, "function", err) &&
           read_each(&pprof, LOCATIONS, "location", read_location, err) &&
           order_entries(&pprof.locations, "location", err) && read_patterns(&pprof, err) &&
           read_each(&pprof, SAMPLES, "sample", read_sample, err);
}
