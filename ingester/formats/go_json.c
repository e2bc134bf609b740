/* `go test -json`: events that carry each package's text in pieces, which may end mid-line. */
#include "base/words.h"
#include "ingester/format.h"
#include "ingester/formats/go.h"

struct package {
    const char *name;
    struct strings pieces;
};

struct stream {
    struct map index;
    struct package *packages;
    size_t count;
};

static bool recognises(const cJSON *document)
{
    return words_contain(
               "start|run|pause|cont|pass|bench|fail|output|skip|attr|build-output|build-fail",
               text_or(json_string(document, "Action"), "")) &&
           (json_member(document, "Package") || json_member(document, "Time") ||
            json_member(document, "ImportPath") || json_member(document, "Output"));
}

static bool parse(struct reader *reader, const cJSON *event, struct error *err)
{
    struct stream *stream = reader_state(reader, sizeof(*stream));
    struct arena *arena = reader_state_arena(reader);
    const char *name = text_or(json_string(event, "Package"), "");
    const char *output = NULL;

    if (!text_equal(json_string(event, "Action"), "output"))
        return true;
    if (!json_need_string(event, "Output", &output, err))
        return false;

    size_t index = map_intern(arena, &stream->index, name);

    if (index == stream->count)
        ARENA_PUSH(arena, stream->packages, stream->count)->name = arena_strdup(arena, name);
    strings_add(arena, &stream->packages[index].pieces, arena_strdup(arena, output));
    return true;
}

static bool finish(struct reader *reader, struct error *err)
{
    const struct stream *stream = reader_state(reader, sizeof(*stream));

    for (size_t i = 0; i < stream->count; i++) {
        const struct package *package = &stream->packages[i];

        if (!go_read(reader, strings_join(reader->scratch, &package->pieces, ""), package->name,
                     err))
            return error_wrap(err, "output of package \"%s\"", package->name);
    }
    return true;
}

const struct format go_json_format = {
    .name = "go-json",
    .source = "go",
    .title = "Go test events",
    .command = "go test -json -run '^$' -bench . -benchmem -count 10 ./... > results.jsonl",
    .recognises_json = recognises,
    .parse_json = parse,
    .finish_json = finish,
};
