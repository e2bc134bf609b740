#include <math.h>

#include "base/key.h"
#include "explain/readers/reader.h"

static const char *copy_known(struct arena *arena, const char *text)
{
    return text_is_empty(text) ? NULL : arena_strdup(arena, text);
}

uint32_t builder_frame(struct builder *builder, const struct frame *frame)
{
    struct profile *profile = builder->profile;
    const char *function = text_or(frame->function, "[unknown]");

    KEY_OF(&builder->key, function, text_or(frame->file, ""), text_or(frame->module, ""));
    key_add_number(&builder->key, frame->line);

    size_t index = map_intern(&builder->scratch, &builder->frame_indexes, builder->key.data);

    if (index == profile->frame_count)
        *ARENA_PUSH(builder->arena, profile->frames, profile->frame_count) = (struct frame){
            .function = arena_strdup(builder->arena, function),
            .file = copy_known(builder->arena, frame->file),
            .line = frame->line,
            .module = copy_known(builder->arena, frame->module),
        };
    return (uint32_t)index;
}

void builder_add(struct builder *builder, const uint32_t *frames, size_t depth, double value,
                 double variance)
{
    struct profile *profile = builder->profile;
    uint32_t unknown;

    if (fabs(value) < SMALLEST_COST)
        return;
    if (depth == 0) {
        unknown = builder_frame(builder, &(struct frame){ 0 });
        frames = &unknown;
        depth = 1;
    }
    if (depth > STACK_DEPTH_LIMIT)
        depth = STACK_DEPTH_LIMIT;
    buf_set_length(&builder->key, 0);
    for (size_t i = 0; i < depth; i++)
        key_add_number(&builder->key, frames[i]);

    size_t index = map_intern(&builder->scratch, &builder->stack_indexes, builder->key.data);

    if (index == profile->stack_count)
        *ARENA_PUSH(builder->arena, profile->stacks, profile->stack_count) = (struct stack){
            .frames = arena_copy(builder->arena, frames, depth, sizeof *frames),
            .depth = depth,
        };
    profile->stacks[index].value += value;
    profile->stacks[index].variance += variance;
}

void builder_add_from_root(struct builder *builder, const uint32_t *frames, size_t depth,
                           double value)
{
    uint32_t reversed[STACK_DEPTH_LIMIT];
    size_t kept = depth < STACK_DEPTH_LIMIT ? depth : STACK_DEPTH_LIMIT;

    for (size_t i = 0; i < kept; i++)
        reversed[i] = frames[depth - 1 - i];
    builder_add(builder, reversed, kept, value, 0);
}

void builder_assume_sample_weight(struct builder *builder, double weight)
{
    struct profile *profile = builder->profile;

    for (size_t i = 0; i < profile->stack_count; i++)
        profile->stacks[i].variance = fabs(profile->stacks[i].value) * weight;
}

bool builder_refuse_type(struct builder *builder, const struct strings *types, struct error *err)
{
    return error_set(err, ERROR_INPUT, "it has no sample type \"%s\", only %s",
                     builder->wanted_type, strings_join(&builder->scratch, types, ", "));
}

bool builder_finish(struct builder *builder, struct error *err)
{
    struct profile *profile = builder->profile;

    if (builder->wanted_type && !text_equal(builder->wanted_type, profile->sample_type))
        return builder_refuse_type(builder, &(struct strings){ &profile->sample_type, 1 }, err);
    for (size_t i = 0; i < profile->stack_count; i++) {
        profile->total += profile->stacks[i].value;
        profile->volume += fabs(profile->stacks[i].value);
    }
    if (!(profile->volume < LARGEST_COST))
        return error_set(err, ERROR_INPUT, "its values add up to more than %g", LARGEST_COST);
    return true;
}

void builder_release(struct builder *builder)
{
    buf_release(&builder->key);
    arena_release(&builder->scratch);
}
