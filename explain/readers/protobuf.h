/* The wire format of protocol buffers, as far as pprof needs it. Errors give the byte. */
#ifndef EXPLAIN_READERS_PROTOBUF_H
#define EXPLAIN_READERS_PROTOBUF_H

#include <stdint.h>

#include "base/error.h"

/* The unread part of a message. */
struct message {
    const unsigned char *origin; /* of the whole input, which places are counted from */
    const unsigned char *at;
    const unsigned char *end;
};

struct field {
    uint64_t number;
    bool has_content;       /* a string, a message or packed numbers */
    uint64_t value;         /* 0 unless it is a varint */
    struct message content; /* empty unless it has content */
};

struct numbers {
    uint64_t *items;
    size_t count;
};

bool message_has_more(const struct message *message);
bool message_next(struct message *message, struct field *field, struct error *err);

/* Sets `values[n]` for each varint field numbered n below `count`, and the others to 0. */
bool message_scalars(struct message message, uint64_t *values, size_t count, struct error *err);

/* Appends the numbers of a repeated field, whether it is packed or not. */
bool field_numbers(struct arena *arena, const struct field *field, struct numbers *list,
                   struct error *err);

#endif
