/* Short lists of words, written as one string with "|" between them. */
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include <stdbool.h>

/* In any ASCII case. */
bool words_contain(const char *words, const char *word);

#endif
