#include "ingester/saved_profiles.h"

static const char *description_of(struct arena *arena, const char *run_id, const char *source,
                                  const char *name, const char *runtime)
{
    return arena_printf(arena, "\"%s\" (%s, %s) in run \"%s\"", text_or(name, ""),
                        text_or(source, ""), text_or(runtime, ""), text_or(run_id, ""));
}

void saved_profile_add(struct buf *out, const struct row *row, const char *content)
{
    struct json_writer json = { .out = out };

    json_open_object(&json, NULL);
    json_put_string(&json, "run_id", row->run->run_id);
    json_put_string(&json, "source", row->source);
    json_put_string(&json, "name", row->name);
    json_put_string(&json, "runtime", row->runtime);
    json_put_encoded(&json, "profile", content);
    json_close_object(&json);
    buf_add_char(out, '\n');
}

void reader_profile(struct reader *reader, const cJSON *record)
{
    struct arena *arena = reader_arena(reader);
    struct ingested *out = reader->parser->ingestion->out;

    *ARENA_PUSH(arena, out->profiles, out->profile_count) = (struct saved_profile){
        .benchmark =
            description_of(arena, json_string(record, "run_id"), json_string(record, "source"),
                           json_string(record, "name"), json_string(record, "runtime")),
        .content = json_text(arena, json_object(record, "profile")),
    };
}

bool saved_profiles_join(struct ingestion *ingestion, struct error *err)
{
    struct ingested *out = ingestion->out;
    struct map places = { 0 };

    for (size_t i = 0; out->profile_count && i < out->rows.count; i++) {
        const struct row *row = &out->rows.items[i];

        map_put(&ingestion->scratch, &places,
                description_of(&ingestion->scratch, row->run->run_id, row->source, row->name,
                               row->runtime),
                i);
    }
    for (size_t i = 0; i < out->profile_count; i++) {
        struct saved_profile *profile = &out->profiles[i];

        if (profile->benchmark && !map_get(&places, profile->benchmark, &profile->row))
            return error_set(err, ERROR_INPUT, "the input has a profile of %s, but no such rows",
                             profile->benchmark);
        profile->benchmark = NULL;
    }
    return true;
}
