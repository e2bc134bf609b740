#include "explain/profile_json.h"

#include <limits.h>
#include <math.h>

#include "base/json_writer.h"
#include "explain/attribution.h"
#include "explain/readers/reader.h"
#include "stats/descriptive.h"

/* The size of value that a stack must exceed to be kept whole. */
static double whole_stack_threshold(struct arena *scratch, const struct profile *profile)
{
    double *sizes = ARENA_ARRAY(scratch, double, profile->stack_count);

    if (profile->stack_count <= WHOLE_STACK_LIMIT)
        return 0;
    for (size_t i = 0; i < profile->stack_count; i++)
        sizes[i] = fabs(profile->stacks[i].value);
    stats_sort(sizes, profile->stack_count);
    return sizes[profile->stack_count - WHOLE_STACK_LIMIT - 1];
}

/* Copies the profile with its lightest stacks cut down, and only the frames that are still used. */
static void condense(struct builder *builder, const struct profile *profile,
                     const struct ownership *ownership)
{
    struct attribution attribution = attribution_of(&builder->scratch, profile, ownership);
    double threshold = whole_stack_threshold(&builder->scratch, profile);
    uint32_t *successors = ARENA_ARRAY(&builder->scratch, uint32_t, profile->frame_count);
    uint32_t frames[STACK_DEPTH_LIMIT];

    for (size_t i = 0; i < profile->stack_count; i++) {
        const struct stack *stack = &profile->stacks[i];
        size_t depth = 0;

        for (size_t at = 0; at < stack->depth; at++) {
            /* One more than the frame's new index, so that 0 means not yet copied. */
            uint32_t *successor = &successors[stack->frames[at]];

            if (fabs(stack->value) <= threshold && at != 0 && at != attribution.charged[i])
                continue;
            if (*successor == 0)
                *successor = builder_frame(builder, &profile->frames[stack->frames[at]]) + 1;
            frames[depth++] = *successor - 1;
        }
        builder_add(builder, frames, depth, stack->value, stack->variance);
    }
}

static void put_frames(struct json_writer *json, const struct profile *profile)
{
    json_open_array(json, "frames");
    for (size_t i = 0; i < profile->frame_count; i++) {
        const struct frame *frame = &profile->frames[i];

        json_open_object(json, NULL);
        json_put_string(json, "function", frame->function);
        if (frame->file)
            json_put_string(json, "file", frame->file);
        if (frame->line)
            json_put_integer(json, "line", frame->line);
        if (frame->module)
            json_put_string(json, "module", frame->module);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_stacks(struct json_writer *json, const struct profile *profile)
{
    json_open_array(json, "stacks");
    for (size_t i = 0; i < profile->stack_count; i++) {
        const struct stack *stack = &profile->stacks[i];

        json_open_array(json, NULL);
        json_put_number(json, NULL, stack->value);
        json_put_number(json, NULL, stack->variance);
        for (size_t at = 0; at < stack->depth; at++)
            json_put_integer(json, NULL, stack->frames[at]);
        json_close_array(json);
    }
    json_close_array(json);
}

const char *profile_to_json(struct arena *arena, const struct profile *profile,
                            const struct ownership *ownership)
{
    struct profile condensed = { 0 };
    struct builder builder = { .arena = &builder.scratch, .profile = &condensed };
    struct buf out = { 0 };
    struct json_writer json = { .out = &out };

    condense(&builder, profile, ownership);
    json_open_object(&json, NULL);
    json_put_string(&json, "format", profile->format);
    json_put_string(&json, "sample_type", profile->sample_type);
    json_put_string(&json, "kind", profile->kind);
    json_put_string(&json, "unit", profile->unit);
    json_put_integer(&json, "records", (int64_t)profile->records);
    put_frames(&json, &condensed);
    put_stacks(&json, &condensed);
    json_close_object(&json);
    builder_release(&builder);
    return buf_finish(&out, arena);
}

static bool read_stack(struct builder *builder, const cJSON *numbers, const uint32_t *indexes,
                       size_t frame_count, struct error *err)
{
    const cJSON *value = json_first(numbers);
    const cJSON *variance = value ? value->next : NULL;
    uint32_t frames[STACK_DEPTH_LIMIT];
    size_t depth = 0;

    if (!variance || !cJSON_IsNumber(value) || !(cJSON_GetNumberValue(variance) >= 0))
        return error_set(err, ERROR_INPUT, "a stack does not start with its value and variance");
    for (const cJSON *item = variance->next; item && depth < STACK_DEPTH_LIMIT; item = item->next) {
        double index = cJSON_GetNumberValue(item);

        if (!(index >= 0 && index < (double)frame_count))
            return error_set(err, ERROR_INPUT, "a stack refers to a frame that is not listed");
        frames[depth++] = indexes[(size_t)index];
    }
    builder_add(builder, frames, depth, value->valuedouble, variance->valuedouble);
    return true;
}

static bool read_content(struct builder *builder, const cJSON *object, struct error *err)
{
    struct profile *profile = builder->profile;
    uint32_t *indexes = NULL;
    size_t count = 0;

    if (!json_need_string(object, "format", &profile->format, err) ||
        !json_need_string(object, "sample_type", &profile->sample_type, err) ||
        !json_need_string(object, "kind", &profile->kind, err) ||
        !json_need_string(object, "unit", &profile->unit, err))
        return false;
    profile->records = (size_t)json_integer(object, "records", 0);
    JSON_EACH (item, json_array(object, "frames")) {
        int64_t line = json_integer(item, "line", 0);
        struct frame frame = { json_string(item, "function"), json_string(item, "file"),
                               line > 0 && line <= INT_MAX ? (int)line : 0,
                               json_string(item, "module") };

        *ARENA_PUSH(&builder->scratch, indexes, count) = builder_frame(builder, &frame);
    }
    JSON_EACH (item, json_array(object, "stacks"))
        if (!read_stack(builder, item, indexes, count, err))
            return false;
    return builder_finish(builder, err);
}

bool profile_from_json(struct arena *arena, const char *name, const cJSON *object,
                       struct profile *out, struct error *err)
{
    struct builder builder = { .arena = arena, .profile = out };

    *out = (struct profile){ .name = name };
    bool ok = read_content(&builder, object, err);

    builder_release(&builder);
    return ok || error_wrap(err, "could not read profile \"%s\"", name);
}
