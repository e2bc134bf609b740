#include "base/words.h"

#include <string.h>
#include <strings.h>

bool words_contain(const char *words, const char *word)
{
    for (size_t length = strlen(word); *words; words += *words == '|') {
        size_t known = strcspn(words, "|");

        if (known == length && strncasecmp(word, words, length) == 0)
            return true;
        words += known;
    }
    return false;
}
