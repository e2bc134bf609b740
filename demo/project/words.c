#include "words.h"

size_t words_count(const char *text)
{
    size_t count = 0;

    for (; *text; text++)
        count += *text != ' ' && (text[1] == ' ' || text[1] == '\0');
    return count;
}

size_t words_hash(const char *text)
{
    size_t hash = 0;

    for (const char *at = text; *at; at++)
        hash = hash * 131 + (unsigned char)*at;
    return hash;
}
