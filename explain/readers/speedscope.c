/* speedscope's JSON: shared frames, and a sampled or evented profile for each thread. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/metric.h"
#include "explain/readers/reader.h"

/* With fewer samples than this, nothing shows whether each is one sample or a sum of many. */
enum { FEWEST_RAW_SAMPLES = 20 };

struct document {
    struct builder *builder;
    uint32_t *frames; /* the builder's index for each shared frame */
    size_t frame_count;
    uint32_t *stack; /* root first */
    size_t depth;
    size_t deepest;
    size_t sample_count;
    double sampled_total;
};

bool speedscope_recognises(const struct bytes *input)
{
    const char *start = strchr(input->data, '{');

    return start && (strstr(start, "speedscope.app/file-format-schema") ||
                     (strstr(start, "\"shared\"") && strstr(start, "\"frames\"") &&
                      strstr(start, "\"profiles\"")));
}

static bool read_frames(struct document *document, const cJSON *root, struct error *err)
{
    struct arena *scratch = &document->builder->scratch;
    const cJSON *shared;
    const cJSON *frames;

    if (!json_need_object(root, "shared", &shared, err) ||
        !json_need_array(shared, "frames", &frames, err))
        return false;
    JSON_EACH (item, frames) {
        struct frame frame = { .file = json_string(item, "file") };
        int64_t line = json_integer(item, "line", 0);

        if (!json_need_string(item, "name", &frame.function, err))
            return error_wrap(err, "frame %zu", document->frame_count);
        if (text_is_empty(frame.file))
            frame = frame_from_label(scratch,
                                     (struct span){ frame.function, strchr(frame.function, 0) });
        frame.function = text_or(frame.function, "(anonymous)");
        if (line > 0 && line <= INT_MAX)
            frame.line = (int)line;
        *ARENA_PUSH(scratch, document->frames, document->frame_count) =
            builder_frame(document->builder, &frame);
    }
    return true;
}

static bool find_frame(const struct document *document, const cJSON *index, uint32_t *out,
                       struct error *err)
{
    if (!cJSON_IsNumber(index))
        return error_set(err, ERROR_INPUT, "a frame index is not a number");

    double at = index->valuedouble;

    if (!(at >= 0 && at < (double)document->frame_count) || at != floor(at))
        return error_set(err, ERROR_INPUT, "frame %g is not one of the %zu shared frames", at,
                         document->frame_count);
    *out = document->frames[(size_t)at];
    return true;
}

static bool push_frame(struct document *document, const cJSON *index, struct error *err)
{
    if (document->depth == document->deepest)
        *ARENA_PUSH(&document->builder->scratch, document->stack, document->deepest) = 0;
    return find_frame(document, index, &document->stack[document->depth++], err);
}

static bool read_sample(struct document *document, const cJSON *sample, const cJSON *weight,
                        double scale, struct error *err)
{
    if (!cJSON_IsArray(sample))
        return error_set(err, ERROR_INPUT, "it is not an array of frame indexes");
    if (!cJSON_IsNumber(weight) || !isfinite(weight->valuedouble) || weight->valuedouble < 0)
        return error_set(err, ERROR_INPUT, "its weight is missing, negative or not a number");
    document->depth = 0;
    JSON_EACH (index, sample) {
        if (!push_frame(document, index, err))
            return false;
    }
    builder_add_from_root(document->builder, document->stack, document->depth,
                          weight->valuedouble * scale);
    document->sample_count++;
    document->sampled_total += weight->valuedouble * scale;
    return true;
}

static bool read_sampled(struct document *document, const cJSON *thread, double scale,
                         struct error *err)
{
    const cJSON *samples;
    const cJSON *weights;
    size_t number = 0;

    if (!json_need_array(thread, "samples", &samples, err) ||
        !json_need_array(thread, "weights", &weights, err))
        return false;

    const cJSON *weight = json_first(weights);

    JSON_EACH (sample, samples) {
        number++;
        if (!read_sample(document, sample, weight, scale, err))
            return error_wrap(err, "sample %zu", number);
        weight = weight->next;
    }
    document->builder->profile->records += number;
    return !weight || error_set(err, ERROR_INPUT, "it has more weights than samples");
}

/* Charges the time since `*now` to the frames that were open during it. */
static void advance(struct document *document, double *now, double until, double scale)
{
    if (document->depth && until > *now)
        builder_add_from_root(document->builder, document->stack, document->depth,
                              (until - *now) * scale);
    *now = until;
}

static bool read_event(struct document *document, const cJSON *event, double *now, double scale,
                       struct error *err)
{
    const cJSON *index = json_member(event, "frame");
    const char *type;
    uint32_t closed;
    double at;

    if (!json_need_string(event, "type", &type, err) || !json_need_number(event, "at", &at, err))
        return false;
    if (at < *now)
        return error_set(err, ERROR_INPUT, "it is earlier than the event before it");
    advance(document, now, at, scale);
    if (text_equal(type, "O"))
        return push_frame(document, index, err);
    if (!text_equal(type, "C"))
        return error_set(err, ERROR_INPUT, "type \"%s\" is neither \"O\" nor \"C\"", type);
    if (!find_frame(document, index, &closed, err))
        return false;
    if (document->depth == 0 || document->stack[document->depth - 1] != closed)
        return error_set(err, ERROR_INPUT, "it closes a frame that is not the last one opened");
    document->depth--;
    return true;
}

static bool read_evented(struct document *document, const cJSON *thread, double scale,
                         struct error *err)
{
    double now = -INFINITY;
    const cJSON *events;
    size_t number = 0;

    if (!json_need_array(thread, "events", &events, err))
        return false;
    document->depth = 0;
    JSON_EACH (event, events) {
        number++;
        if (!read_event(document, event, &now, scale, err))
            return error_wrap(err, "event %zu", number);
    }
    advance(document, &now, json_number(thread, "endValue"), scale);
    document->builder->profile->records += number;
    return true;
}

/* Threads are summed, as long as they measure what the first or the wanted one does. */
static bool read_thread(struct document *document, const cJSON *thread, struct strings *types,
                        struct error *err)
{
    struct builder *builder = document->builder;
    struct unit unit = unit_lookup(json_string(thread, "unit"));
    bool is_count = unit.kind != UNIT_TIME && unit.kind != UNIT_SIZE;
    const char *sample_type = is_count ? "samples" : unit.kind == UNIT_TIME ? "time" : "bytes";
    const char *type;

    if (!json_need_string(thread, "type", &type, err))
        return false;
    strings_note(&builder->scratch, types, "%s", sample_type);
    if (!text_equal(sample_type, text_or(builder->wanted_type, types->items[0])))
        return true;
    builder->profile->sample_type = sample_type;
    builder->profile->unit = is_count ? "samples" : unit.base;
    if (text_equal(type, "sampled"))
        return read_sampled(document, thread, unit.scale, err);
    if (text_equal(type, "evented"))
        return read_evented(document, thread, unit.scale, err);
    return error_set(err, ERROR_INPUT, "type \"%s\" is neither \"sampled\" nor \"evented\"", type);
}

static double sample_weight(const struct document *document)
{
    const struct profile *profile = document->builder->profile;

    if (document->sample_count >= FEWEST_RAW_SAMPLES &&
        document->sample_count > profile->stack_count)
        return document->sampled_total / (double)document->sample_count;
    return text_equal(profile->unit, "samples") && document->sample_count ? 1 : 0;
}

bool speedscope_read(struct builder *builder, const struct bytes *input, struct error *err)
{
    struct document document = { .builder = builder };
    struct strings types = { 0 };
    const cJSON *threads;
    const cJSON *root;
    size_t number = 0;

    if (!json_parse(&builder->scratch, input->data, input->size, &root, err) ||
        !read_frames(&document, root, err) || !json_need_array(root, "profiles", &threads, err))
        return false;
    JSON_EACH (thread, threads) {
        number++;
        if (!read_thread(&document, thread, &types, err))
            return error_wrap(err, "profile %zu", number);
    }
    if (number == 0)
        return error_set(err, ERROR_INPUT, "field \"profiles\" is empty");
    if (!builder->profile->sample_type)
        return builder_refuse_type(builder, &types, err);
    if (types.count > 1 && !builder->wanted_type)
        strings_note(builder->arena, &builder->profile->warnings,
                     "\"%s\" has the sample types %s; only the first was read",
                     builder->profile->name, strings_join(&builder->scratch, &types, ", "));
    builder_assume_sample_weight(builder, sample_weight(&document));
    return true;
}
