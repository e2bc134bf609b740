/* SHA-256, from libcrypto, which libpq loads anyway and which uses the processor's instructions. */
#ifndef BASE_SHA256_H
#define BASE_SHA256_H

#include "base/arena.h"

/* 64 lower-case hexadecimal digits. */
const char *sha256_text(struct arena *arena, const void *data, size_t size);

#endif
