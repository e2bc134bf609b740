/* Numbering things that several texts identify together. */
#ifndef STORE_KEY_H
#define STORE_KEY_H

#include "base/map.h"

/* As map_intern, for a key of `count` texts. NULL is a value, and not the empty text. */
size_t key_intern(struct arena *arena, struct map *map, const char *const *texts, size_t count);

#endif
