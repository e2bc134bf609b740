#include "explain/readers/protobuf.h"

#include <string.h>

enum wire_type { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_CONTENT = 2, WIRE_FIXED32 = 5 };

static size_t place_of(const struct message *message)
{
    return (size_t)(message->at - message->origin);
}

static bool read_varint(struct message *message, uint64_t *out, struct error *err)
{
    size_t place = place_of(message);

    *out = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        if (!message_has_more(message))
            return error_set(err, ERROR_INPUT, "byte %zu: a number is cut short", place);
        *out |= (uint64_t)(*message->at & 0x7F) << shift;
        if (*message->at++ < 0x80)
            return true;
    }
    return error_set(err, ERROR_INPUT, "byte %zu: a number is longer than ten bytes", place);
}

bool message_has_more(const struct message *message)
{
    return message->at < message->end;
}

bool message_next(struct message *message, struct field *field, struct error *err)
{
    size_t place = place_of(message);
    uint64_t length = 0;
    uint64_t key;

    if (!read_varint(message, &key, err))
        return false;
    *field = (struct field){ .number = key >> 3, .content = *message };
    field->content.end = field->content.at;
    switch (key & 7) {
    case WIRE_VARINT:
        return read_varint(message, &field->value, err);
    case WIRE_FIXED64:
        length = 8;
        break;
    case WIRE_FIXED32:
        length = 4;
        break;
    case WIRE_CONTENT:
        field->has_content = true;
        if (!read_varint(message, &length, err))
            return false;
        break;
    default:
        return error_set(err, ERROR_INPUT, "byte %zu: wire type %d is not valid", place,
                         (int)(key & 7));
    }
    if (length > (uint64_t)(message->end - message->at))
        return error_set(err, ERROR_INPUT, "byte %zu: a field is cut short", place);
    if (field->has_content)
        field->content = (struct message){ message->origin, message->at, message->at + length };
    message->at += length;
    return true;
}

bool message_scalars(struct message message, uint64_t *values, size_t count, struct error *err)
{
    struct field field;

    memset(values, 0, count * sizeof *values);
    while (message_has_more(&message)) {
        if (!message_next(&message, &field, err))
            return false;
        if (field.number < count)
            values[field.number] = field.value;
    }
    return true;
}

bool field_numbers(struct arena *arena, const struct field *field, struct numbers *list,
                   struct error *err)
{
    struct message packed = field->content;

    if (!field->has_content)
        *ARENA_PUSH(arena, list->items, list->count) = field->value;
    while (message_has_more(&packed))
        if (!read_varint(&packed, ARENA_PUSH(arena, list->items, list->count), err))
            return false;
    return true;
}
