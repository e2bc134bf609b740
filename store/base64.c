#include "store/base64.h"

#include <limits.h>
#include <string.h>

void base64_decode(struct buf *out, const char *text)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned char place_of[UCHAR_MAX + 1] = { 0 }; /* from 1 */
    unsigned char *bytes = (unsigned char *)buf_reserve(out, strlen(text));
    size_t count = 0;
    unsigned bits = 0;
    unsigned bit_count = 0;

    for (size_t i = 0; alphabet[i]; i++)
        place_of[(unsigned char)alphabet[i]] = (unsigned char)(i + 1);
    for (; *text; text++) {
        unsigned place = place_of[(unsigned char)*text];

        if (!place)
            continue;
        bits = bits << 6 | (place - 1);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[count++] = (unsigned char)(bits >> bit_count);
        }
    }
    buf_set_length(out, out->length + count);
}
