#include "base/line_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <zlib.h>

#include "base/decode.h"
#include "base/utf8.h"

enum { READ_STEP = 1 << 16 };

static void remove_file(void *path)
{
    unlink(path);
}

static void close_file(void *handle)
{
    struct line_file *file = handle;

    if (file->stream)
        gzclose(file->stream);
    buf_release(&file->line);
}

static bool refuse(const char *action, const char *name, struct error *err)
{
    return error_set(err, ERROR_INPUT, "could not %s \"%s\": %s", action, name, strerror(errno));
}

static bool use_temporary(struct arena *arena, struct line_file *file, struct error *err)
{
    char *path = path_join(arena, text_or(env_text("TMPDIR"), "/tmp"), "benchgate-XXXXXX");
    int descriptor = mkstemp(path);

    if (descriptor < 0)
        return refuse("create", path, err);
    close(descriptor);
    arena_defer(arena, remove_file, path);
    file->path = path;
    return true;
}

static bool copy_stream(struct arena *arena, struct line_file *file, struct error *err)
{
    FILE *source = text_equal(file->name, "-") ? stdin : fopen(file->name, "rb");
    char *chunk = ARENA_ARRAY(arena, char, READ_STEP);

    if (!source)
        return refuse("open", file->name, err);

    bool ok = use_temporary(arena, file, err);

    while (ok && !feof(source)) {
        size_t count = fread(chunk, 1, READ_STEP, source);

        ok = ferror(source) ? refuse("read", file->name, err)
                            : file_append(file->path, chunk, count, err);
    }
    if (source != stdin)
        fclose(source);
    return ok;
}

/* The copy gets a mark, so that whoever reads it next does not apply the encoding again. */
static bool copy_as_utf8(struct arena *arena, struct line_file *file, const char *encoding,
                         struct error *err)
{
    struct arena scratch = { 0 };
    struct bytes text;
    bool ok = file_read(&scratch, file->path, &text, err) && decode_gzip(&scratch, &text, err) &&
              decode_text_as(&scratch, &text, encoding, err) && use_temporary(arena, file, err) &&
              file_append(file->path, UTF8_BOM, strlen(UTF8_BOM), err) &&
              file_append(file->path, text.data, text.size, err);

    arena_release(&scratch);
    return ok || error_wrap(err, "could not read \"%s\"", file->name);
}

static bool open_stream(struct line_file *file, struct error *err)
{
    if (file->stream)
        gzclose(file->stream);
    file->stream = gzopen(file->path, "rbe");
    return file->stream || refuse("open", file->name, err);
}

static bool is_utf8(struct line_file *file, const char *encoding)
{
    char start[4];
    int count = gzread(file->stream, start, sizeof start);
    const char *marked = encoding_of_mark(start, count > 0 ? (size_t)count : 0);

    gzrewind(file->stream);
    return text_equal_fold(text_or(marked, text_or(encoding, "UTF-8")), "UTF-8");
}

bool line_file_open(struct arena *arena, const char *name, const char *encoding,
                    struct line_file **out, struct error *err)
{
    struct line_file *file = ARENA_NEW(arena, struct line_file);
    struct stat status;
    bool is_regular = !text_equal(name, "-") && stat(name, &status) == 0 && S_ISREG(status.st_mode);

    *file = (struct line_file){ .name = name, .path = name };
    *out = file;
    arena_defer(arena, close_file, file);
    if (!(is_regular || copy_stream(arena, file, err)) || !open_stream(file, err))
        return false;
    return is_utf8(file, encoding) ||
           (copy_as_utf8(arena, file, encoding, err) && open_stream(file, err));
}

static void trim_line(struct buf *line)
{
    size_t mark = text_starts_with(buf_text(line), UTF8_BOM) ? strlen(UTF8_BOM) : 0;
    size_t length = line->length - mark;

    if (mark)
        memmove(line->data, line->data + mark, length);
    while (length && (line->data[length - 1] == '\n' || line->data[length - 1] == '\r'))
        length--;
    buf_set_length(line, length);
}

bool line_file_next(struct line_file *file, struct error *err)
{
    struct buf *line = &file->line;
    int status;

    buf_set_length(line, 0);
    file->number++;
    while (!line->length || line->data[line->length - 1] != '\n') {
        const char *piece = gzgets(file->stream, buf_reserve(line, READ_STEP), READ_STEP);

        if (!piece)
            break;
        buf_set_length(line, line->length + strlen(piece));
        if (line->length > FILE_SIZE_LIMIT)
            return error_set(err, ERROR_INPUT, "line %zu is over the limit of 1 GiB", file->number);
    }
    gzerror(file->stream, &status);
    if (status != Z_OK)
        return error_set(err, ERROR_INPUT, "%s",
                         status == Z_ERRNO ? strerror(errno) : "its gzip data is damaged");
    file->at_end = line->length == 0;
    trim_line(line);
    if (utf8_is_valid(buf_text(line)))
        return true;
    error_record(err, ERROR_INPUT, "line %zu is not valid in the encoding UTF-8", file->number);
    return error_hint(err, ENCODING_HINT);
}

void line_file_rewind(struct line_file *file)
{
    gzrewind(file->stream);
    file->number = 0;
    file->at_end = false;
}
