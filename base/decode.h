/* Files as people save them, turned into what a reader expects. Each works on `bytes` in place. */
#ifndef BASE_DECODE_H
#define BASE_DECODE_H

#include "base/file.h"

/* Inflates gzip, up to FILE_SIZE_LIMIT, and leaves anything else as it is. */
bool decode_gzip(struct arena *arena, struct bytes *bytes, struct error *err);

/* Gives valid UTF-8 with no byte-order mark and no NUL, whose lines end in "\n". */
bool decode_text(struct arena *arena, struct bytes *bytes, struct error *err);

#endif
