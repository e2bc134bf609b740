/* The demo's library. */
#ifndef WORDS_H
#define WORDS_H

#include <stddef.h>

size_t words_count(const char *text);
size_t words_hash(const char *text);

#endif
