#include "base/decode.h"

bool decode_text(struct arena *arena, struct bytes *bytes, struct error *err)
{
    (void)arena;
    (void)err;
    if (text_starts_with(bytes->data, "\xEF\xBB\xBF")) {
        bytes->data += 3;
        bytes->size -= 3;
    }
    return true;
}
