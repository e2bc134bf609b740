#define _GNU_SOURCE /* NOLINT: for memfd_create */

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <zlib.h>

#include "base/decode.h"

static bool starts_gzip(const char *data)
{
    return text_starts_with(data, "\x1F\x8B");
}

/* gzread wants a descriptor, and the bytes may have come from a pipe. On failure errno says why. */
static gzFile open_bytes(const struct bytes *packed)
{
    int descriptor = memfd_create("gzip", MFD_CLOEXEC);
    bool is_copied = descriptor >= 0 &&
                     pwrite(descriptor, packed->data, packed->size, 0) == (ssize_t)packed->size;
    gzFile stream = is_copied ? gzdopen(descriptor, "rb") : NULL;

    /* With all of its input at hand, gzread takes a member's trailer along with its last byte. */
    if (stream)
        gzbuffer(stream, (unsigned)packed->size);
    else if (descriptor >= 0)
        close(descriptor);
    return stream;
}

static bool check_stream(gzFile stream, struct error *err)
{
    int status;
    const char *message = gzerror(stream, &status);
    const char *after_name = strstr(message, ": ");

    if (status == Z_BUF_ERROR)
        return error_set(err, ERROR_INPUT, "the gzip data is cut short");
    return status == Z_OK || error_set(err, ERROR_INPUT, "the gzip data is damaged: %s",
                                       after_name ? after_name + 2 : message);
}

/* Nothing is kept until the size is known, so a bomb gets no memory. */
static bool measure(gzFile stream, size_t *size, struct error *err)
{
    char discarded[1 << 16];

    for (int count; (count = gzread(stream, discarded, sizeof discarded)) > 0;) {
        *size += (size_t)count;
        if (*size > FILE_SIZE_LIMIT)
            return error_set(err, ERROR_INPUT, "it inflates to more than the limit of 1 GiB");
    }
    return check_stream(stream, err);
}

/* gzread drops in silence what follows the last member. Only zeros and empty members may. */
static bool check_rest(gzFile stream, const struct bytes *packed, struct error *err)
{
    size_t end = (size_t)gzoffset(stream);

    while (end < packed->size && packed->data[end] == '\0')
        end++;
    return end >= packed->size || starts_gzip(packed->data + end) ||
           error_set(err, ERROR_INPUT, "other bytes follow the gzip data");
}

bool decode_gzip(struct arena *arena, struct bytes *bytes, struct error *err)
{
    if (!starts_gzip(bytes->data))
        return true;

    const struct bytes packed = *bytes;
    gzFile stream = open_bytes(&packed);
    size_t size = 0;

    if (!stream)
        return error_set(err, ERROR_INPUT, "could not inflate it: %s", strerror(errno));

    bool ok = measure(stream, &size, err);

    if (ok) {
        *bytes = (struct bytes){ arena_alloc(arena, size + 1, 1), size };
        gzrewind(stream);
        gzread(stream, bytes->data, (unsigned)size);
        ok = check_stream(stream, err) && check_rest(stream, &packed, err);
    }
    gzclose(stream);
    return ok;
}
