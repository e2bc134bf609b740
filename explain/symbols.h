/* Function names as compilers and runtimes spell them, and lists of words to look them up in. */
#ifndef EXPLAIN_SYMBOLS_H
#define EXPLAIN_SYMBOLS_H

#include "base/text.h"

/* Without what changes from build to build: clone suffixes, hashes and addresses. */
const char *symbol_stable(struct arena *arena, const char *function);

/*
 * Just the qualified name: no return type, template arguments or parameters. A Rust trait method
 * "<T as Trait>::f" is named after T, or after the trait where T is generic or primitive.
 */
const char *symbol_bare(struct arena *arena, const char *function);

/* Whether it copies, makes or destroys an object, as the functions that compilers write do. */
bool symbol_is_special_member(struct arena *scratch, const char *function);

/* Whether the profiler could not name the function: "[unknown]", "[libfoo.so]", "0x7f3a". */
bool symbol_is_unresolved(const char *function);

/* A list is words separated by single spaces. */
bool words_include(const char *list, const char *word, size_t length);
bool words_include_prefix_of(const char *list, const char *text);
bool words_include_part_of(const char *list, const char *text);

#endif
