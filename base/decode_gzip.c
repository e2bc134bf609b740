#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/buf.h"
#include "base/decode.h"

/* Past UNCHECKED_SIZE the rest is measured before any of it is kept, so a bomb gets no memory. */
enum { GZIP_WINDOW = 15 + 16, STEP = 1 << 18, UNCHECKED_SIZE = 32 << 20, TRAILER_SIZE = 4 };

struct inflation {
    z_stream stream;
    size_t size;
    bool is_done;
};

static bool starts_gzip(const unsigned char *data, size_t size)
{
    return size >= 2 && data[0] == 0x1F && data[1] == 0x8B;
}

static bool refuse_size(struct error *err)
{
    return error_set(err, ERROR_INPUT, "it inflates to more than the limit of 1 GiB");
}

/* Members may follow one another, and zeros may pad the last. */
static bool end_member(struct inflation *inflation, struct error *err)
{
    z_stream *stream = &inflation->stream;

    if (starts_gzip(stream->next_in, stream->avail_in)) {
        inflateReset(stream);
        return true;
    }
    for (size_t i = 0; i < stream->avail_in; i++)
        if (stream->next_in[i] != 0)
            return error_set(err, ERROR_INPUT, "other bytes follow the gzip data");
    inflation->is_done = true;
    return true;
}

/* Appends at most STEP bytes. */
static bool inflate_step(struct inflation *inflation, struct buf *out, struct error *err)
{
    z_stream *stream = &inflation->stream;

    stream->next_out = (unsigned char *)buf_reserve(out, STEP);
    stream->avail_out = STEP;

    int status = inflate(stream, Z_NO_FLUSH);
    size_t count = STEP - stream->avail_out;

    buf_set_length(out, out->length + count);
    inflation->size += count;
    if (inflation->size > FILE_SIZE_LIMIT)
        return refuse_size(err);
    if (status == Z_STREAM_END)
        return end_member(inflation, err);
    if (status == Z_BUF_ERROR)
        return error_set(err, ERROR_INPUT, "the gzip data is cut short");
    return status == Z_OK || error_set(err, ERROR_INPUT, "the gzip data is damaged: %s",
                                       text_or(stream->msg, zError(status)));
}

/* The trailer of a damaged file says anything, so it counts only if the ratio so far agrees. */
static bool declares_too_much(const struct inflation *inflation, const struct bytes *packed)
{
    const unsigned char *trailer = (unsigned char *)packed->data + packed->size - TRAILER_SIZE;
    double share_read = 1 - (double)inflation->stream.avail_in / (double)packed->size;
    size_t declared = 0;

    for (int i = TRAILER_SIZE - 1; i >= 0; i--)
        declared = declared << 8 | trailer[i];
    return declared > FILE_SIZE_LIMIT &&
           (double)inflation->size / share_read > (double)FILE_SIZE_LIMIT;
}

static bool make_room_for_rest(struct inflation *inflation, const struct bytes *packed,
                               struct buf *out, struct error *err)
{
    struct inflation trial = { .size = inflation->size };
    struct buf discarded = { 0 };
    bool ok = true;

    if (declares_too_much(inflation, packed))
        return refuse_size(err);
    if (inflateCopy(&trial.stream, &inflation->stream) != Z_OK)
        return error_set(err, ERROR_INPUT, "could not inflate it: out of memory");
    inflateValidate(&trial.stream, false);
    while (ok && !trial.is_done) {
        ok = inflate_step(&trial, &discarded, err);
        buf_set_length(&discarded, 0);
    }
    inflateEnd(&trial.stream);
    buf_release(&discarded);
    if (ok)
        buf_reserve(out, trial.size - out->length + STEP);
    return ok;
}

bool decode_gzip(struct arena *arena, struct bytes *bytes, struct error *err)
{
    const unsigned char *data = (const unsigned char *)bytes->data;
    struct inflation inflation = { .stream = { .next_in = data, .avail_in = (uInt)bytes->size } };
    struct buf out = { 0 };
    bool ok = true;

    if (!starts_gzip(data, bytes->size))
        return true;
    if (inflateInit2(&inflation.stream, GZIP_WINDOW) != Z_OK)
        return error_set(err, ERROR_INPUT, "could not inflate it: out of memory");
    while (ok && !inflation.is_done && out.length < UNCHECKED_SIZE)
        ok = inflate_step(&inflation, &out, err);
    ok = ok && (inflation.is_done || make_room_for_rest(&inflation, bytes, &out, err));
    while (ok && !inflation.is_done)
        ok = inflate_step(&inflation, &out, err);
    inflateEnd(&inflation.stream);
    bytes->size = out.length;
    bytes->data = buf_finish(&out, arena);
    return ok;
}
