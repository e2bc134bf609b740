/* Binary data in JSON, as Postgres's encode() writes it. */
#ifndef STORE_BASE64_H
#define STORE_BASE64_H

#include <stdbool.h>

#include "base/buf.h"

/* Appends the bytes. Line breaks are skipped. False, with nothing added, if it is not base64. */
bool base64_decode(struct buf *out, const char *text);

/* On one line. */
const char *base64_encode(struct arena *arena, const void *bytes, size_t size);

#endif
