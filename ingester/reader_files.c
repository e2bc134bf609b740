/* The part of reader.h by which a format reaches files other than the one it was given. */
#include "ingester/ingestion.h"

const char *reader_sibling(struct reader *reader, const char *name)
{
    if (!reader->input || !reader->input->path)
        return NULL;
    return path_join(reader->scratch, path_folder(reader->scratch, reader->input->path), name);
}

bool reader_load_json(struct reader *reader, struct arena *arena, const char *path,
                      const cJSON **root, struct error *err)
{
    struct parser *parser = reader->parser;
    struct bytes bytes;

    if (!file_read(arena, path, &bytes, err))
        return false;
    ingestion_visit(parser->ingestion, path);
    path = arena_strdup(&parser->arena, path);
    parser->file = ingestion_count_file(parser->ingestion, path,
                                        ingestion_checksum(parser->ingestion, arena, bytes));
    parser->loaded = (struct input){ .path = path,
                                     .name = path,
                                     .encoding = parser->ingestion->options->encoding };
    reader->input = &parser->loaded;
    return (input_decode(arena, bytes, &parser->loaded, err) &&
            json_parse(arena, parser->loaded.text, parser->loaded.size, root, err)) ||
           error_wrap(err, "file \"%s\"", path);
}

bool reader_follow(struct reader *reader, const char *path, struct error *err)
{
    enum { DEEPEST_CHAIN = 16 };
    struct ingestion *ingestion = reader->parser->ingestion;

    parser_end_benchmark(reader->parser);
    if (ingestion->depth == DEEPEST_CHAIN)
        return error_set(err, ERROR_INPUT, "files point to files more than %d deep", DEEPEST_CHAIN);
    ingestion->depth++;

    bool ok = ingestion->read_file(ingestion, path, err) == READ_DONE;

    ingestion->depth--;
    return ok;
}
