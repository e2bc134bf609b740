/* Binary data in JSON, as Postgres's encode() writes it. */
#ifndef STORE_BASE64_H
#define STORE_BASE64_H

#include "base/buf.h"

/* Appends the bytes. Line breaks, padding and anything else outside the alphabet are skipped. */
void base64_decode(struct buf *out, const char *text);

#endif
