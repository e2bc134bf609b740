#include "explain/profile.h"

#include <string.h>

#include "base/decode.h"
#include "explain/readers/reader.h"
#include "explain/symbols.h"

/* Binary formats come first, since decoding text would change their bytes. */
static const struct reader {
    const char *format;
    bool is_text;
    bool (*recognises)(const struct bytes *input);
    bool (*read)(struct builder *builder, const struct bytes *input, struct error *err);
} readers[] = {
    { NULL, false, unread_recognises, unread_refuse },
    { "pprof", false, pprof_recognises, pprof_read },
    { "speedscope", true, speedscope_recognises, speedscope_read },
    { "cpuprofile", true, cpuprofile_recognises, cpuprofile_read },
    { "callgrind", true, callgrind_recognises, callgrind_read },
    { "cachegrind", true, cachegrind_recognises, callgrind_read },
    { "jfr", true, jfr_recognises, jfr_read },
    { "perf", true, perf_recognises, perf_read },
    { "folded", true, folded_recognises, folded_read },
};

/* Leaves `input` as the reader expects it. */
static bool find_reader(struct arena *scratch, struct bytes *input, const char *encoding,
                        const struct reader **out, struct error *err)
{
    bool is_decoded = false;

    input->data = arena_strndup(scratch, input->data, input->size);
    if (!decode_gzip(scratch, input, err))
        return false;
    if (input->size == 0) {
        error_record(err, ERROR_INPUT, "it is empty");
        return error_hint(err, "the program may have died while it was being profiled");
    }
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i].is_text && !is_decoded && !decode_text_as(scratch, input, encoding, err))
            return false;
        is_decoded = readers[i].is_text;
        *out = &readers[i];
        if (readers[i].recognises(input))
            return true;
    }
    return error_set(err, ERROR_INPUT,
                     "it is not pprof, folded stacks, the text of perf script or jfr print, "
                     "speedscope JSON, a V8 .cpuprofile, or the output of callgrind or cachegrind");
}

bool profile_recognises(const char *data, size_t size, const char *encoding)
{
    struct arena scratch = { 0 };
    struct error err = { 0 };
    struct bytes input = { (char *)data, size };
    const struct reader *reader;
    bool found = find_reader(&scratch, &input, encoding, &reader, &err);

    error_clear(&err);
    arena_release(&scratch);
    return found;
}

/* Go's mutex and block profiles have the same columns, but one charges the unlocking. */
static bool is_mutex_profile(const struct profile *profile)
{
    for (size_t i = 0; i < profile->stack_count; i++) {
        const char *leaf = profile->frames[profile->stacks[i].frames[0]].function;

        if (text_ends_with(leaf, "Unlock") || text_ends_with(leaf, ".unlock") ||
            text_ends_with(leaf, "_LostContendedRuntimeLock"))
            return true;
    }
    return text_starts_with(path_base_name(profile->name), "mutex");
}

static const char *kind_of(const struct profile *profile)
{
    const char *type = profile->sample_type;

    if (text_equal(type, "samples") &&
        (text_equal(profile->format, "folded") || text_equal(profile->format, "speedscope")))
        return UNLABELLED_KIND;
    if (text_equal(type, "samples") || text_equal(type, "time") || strstr(type, "cycles"))
        return "cpu";
    if (text_starts_with(type, "alloc") || text_equal(type, "bytes"))
        return "allocs";
    if (text_equal(type, "delay") || text_equal(type, "contentions"))
        return is_mutex_profile(profile) ? "mutex" : "block";
    return type;
}

bool profile_parse(struct arena *arena, const char *name, const char *data, size_t size,
                   const char *encoding, const char *sample_type, struct profile *out,
                   struct error *err)
{
    struct builder builder = { .arena = arena, .profile = out, .wanted_type = sample_type };
    struct bytes input = { (char *)data, size };
    const struct reader *reader = NULL;

    *out = (struct profile){ .name = name };
    bool ok = find_reader(&builder.scratch, &input, encoding, &reader, err) &&
              reader->read(&builder, &input, err) && builder_finish(&builder, err);

    builder_release(&builder);
    if (!ok)
        return error_wrap(err, "could not read profile \"%s\"", name);
    out->format = reader->format;
    out->kind = kind_of(out);
    return true;
}

bool profile_load(struct arena *arena, const char *path, const char *encoding,
                  const char *sample_type, struct profile *out, struct error *err)
{
    struct arena scratch = { 0 };
    struct bytes content;
    bool ok =
        file_read(&scratch, path, &content, err) &&
        profile_parse(arena, path, content.data, content.size, encoding, sample_type, out, err);

    arena_release(&scratch);
    return ok;
}

const char *profile_file_stem(struct arena *arena, const char *file_name)
{
    static const char *const endings[] = {
        ".pprof",           ".prof",       ".pb",        ".folded",     ".collapsed", ".perf",
        ".speedscope.json", ".cpuprofile", ".callgrind", ".cachegrind", ".jfr.txt",
    };
    size_t length = strlen(file_name) - (text_ends_with(file_name, ".gz") ? strlen(".gz") : 0);
    const char *plain = arena_strndup(arena, file_name, length);

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(plain, endings[i]))
            return arena_strndup(arena, plain, length - strlen(endings[i]));
    return NULL;
}

bool profile_is_exact(const struct profile *profile)
{
    return text_equal(profile->format, "callgrind") || text_equal(profile->format, "cachegrind");
}

bool profile_is_timed(const struct profile *profile)
{
    return !profile_is_exact(profile) && !text_equal(profile->unit, "bytes") &&
           !words_include_prefix_of("allocs inuse instructions", profile->kind);
}

bool frame_is_script(const struct frame *frame)
{
    const char *ending = frame->file ? strrchr(frame->file, '.') : NULL;

    return ending && words_include(".py .js .mjs .cjs .ts .rb", ending, strlen(ending));
}

const char *frame_label(struct arena *arena, const struct frame *frame)
{
    if (!frame->file)
        return frame->line ? arena_printf(arena, "%s at line %d", frame->function, frame->line)
                           : frame->function;
    if (!frame->line)
        return arena_printf(arena, "%s in %s", frame->function, path_base_name(frame->file));
    return arena_printf(arena, "%s at %s:%d", frame->function, path_base_name(frame->file),
                        frame->line);
}
