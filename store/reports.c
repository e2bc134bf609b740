#include "store/reports.h"

#include <zlib.h>

#include "base/decode.h"
#include "base/sha256.h"
#include "base/timestamp.h"
#include "store/base64.h"
#include "store/request.h"

/* A report travels in one request, and in one line of an export. */
enum { PACKED_LIMIT = 16 << 20, GZIP_WINDOW_BITS = MAX_WBITS + 16 };

bool report_pack(struct arena *arena, const struct row *row, struct bytes content,
                 struct packed_report *out, struct error *err)
{
    z_stream stream = { .next_in = (Bytef *)content.data, .avail_in = (uInt)content.size };

    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return error_set(err, ERROR_SERVICE, "could not start compressing");

    size_t bound = deflateBound(&stream, content.size);
    size_t room = bound < PACKED_LIMIT ? bound : PACKED_LIMIT;
    char *packed = arena_alloc(arena, room + 1, 1);

    stream.next_out = (Bytef *)packed;
    stream.avail_out = (uInt)room;

    bool fits = deflate(&stream, Z_FINISH) == Z_STREAM_END;

    *out = (struct packed_report){ row, content.size, { packed, stream.total_out } };
    deflateEnd(&stream);
    if (fits)
        return true;
    error_record(err, ERROR_INPUT, "cannot keep report \"%s\": it is over 16 MiB when compressed",
                 row->file->name);
    return error_hint(err, "let CI keep it, and name it with --artifact");
}

bool store_keep_report(struct store *store, const struct packed_report *report, bool *is_new,
                       struct error *err)
{
    struct arena scratch = { 0 };
    const struct row *row = report->row;
    struct json_writer *request = request_start(&scratch, row->run->repo);
    const cJSON *reply = NULL;

    json_put_string(request, "sha256", row->file->sha256);
    json_put_string(request, "name", row->file->name);
    json_put_integer(request, "bytes", (int64_t)report->size);
    json_put_string(request, "run_at", timestamp_text(&scratch, row->run->run_at));
    json_put_string(request, "content",
                    base64_encode(&scratch, report->packed.data, report->packed.size));

    bool ok = request_send(store, &scratch, "keep_report", request, "added", &reply, err);

    *is_new = json_integer(reply, "added", 0) > 0;
    arena_release(&scratch);
    return ok || error_wrap(err, "could not keep report \"%s\"", row->file->name);
}

bool store_read_report(struct store *store, struct arena *arena, const char *repo,
                       const char *sha256, struct bytes *out, struct error *err)
{
    struct json_writer *request = request_start(arena, repo);
    struct buf packed = { 0 };
    const cJSON *reply;

    json_put_string(request, "sha256", sha256);
    if (!request_send(store, arena, "read_report", request, "found", &reply, err))
        return false;
    if (!json_string(reply, "content")) {
        error_record(err, ERROR_INPUT, "no report with the checksum %s is kept", sha256);
        return error_hint(err, "only \"ingest --keep-report\" keeps one, until it is pruned");
    }

    bool is_base64 = base64_decode(&packed, json_string(reply, "content"));

    out->size = packed.length;
    out->data = buf_finish(&packed, arena);
    if (!decode_gzip(arena, out, err))
        return error_wrap(err, "the kept report is damaged");
    return (is_base64 && text_equal(sha256_text(arena, out->data, out->size), sha256)) ||
           error_set(err, ERROR_INPUT, "the kept report is damaged: it has another checksum");
}
