#include "store/base64.h"

#include <string.h>

#include <openssl/evp.h>

bool base64_decode(struct buf *out, const char *text)
{
    size_t length = strlen(text);
    unsigned char *bytes = (unsigned char *)buf_reserve(out, length);
    EVP_ENCODE_CTX *decoder = EVP_ENCODE_CTX_new();
    int count = 0;
    int last_count = 0;
    bool ok = decoder != NULL;

    if (ok) {
        EVP_DecodeInit(decoder);
        ok = EVP_DecodeUpdate(decoder, bytes, &count, (const unsigned char *)text, (int)length) >=
                 0 &&
             EVP_DecodeFinal(decoder, bytes + count, &last_count) >= 0;
    }
    EVP_ENCODE_CTX_free(decoder);
    buf_set_length(out, out->length + (ok ? (size_t)(count + last_count) : 0));
    return ok;
}

const char *base64_encode(struct arena *arena, const void *bytes, size_t size)
{
    unsigned char *text = arena_alloc(arena, 4 * ((size + 2) / 3) + 1, 1);

    EVP_EncodeBlock(text, bytes, (int)size);
    return (const char *)text;
}
