#include "base/sha256.h"

/* The newer interface first loads a configuration and a provider, at every start. */
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

#include "base/buf.h"

const char *sha256_text(struct arena *arena, const void *data, size_t size)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    SHA256_CTX state;
    struct buf text = { 0 };

    SHA256_Init(&state);
    SHA256_Update(&state, data, size);
    SHA256_Final(digest, &state);
    for (size_t i = 0; i < sizeof digest; i++)
        buf_printf(&text, "%02x", digest[i]);
    return buf_finish(&text, arena);
}
