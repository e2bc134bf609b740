/*
 * The text of `jfr print`: an event a block, with its stack leaf first. "..." ends a cut stack.
 *
 *     jdk.ExecutionSample {
 *       stackTrace = [
 *         shop.Till.sell(List) line: 8
 *       ]
 *     }
 */
#include <stdlib.h>
#include <string.h>

#include "explain/readers/reader.h"

struct event {
    bool is_open;
    bool is_sample;
    bool is_in_stack;
    uint32_t frames[STACK_DEPTH_LIMIT];
    size_t depth;
};

bool jfr_recognises(const struct bytes *input)
{
    const char *cursor = input->data;
    struct span line;

    while (span_next_line(&cursor, &line))
        if (text_starts_with(line.start, "jdk.") && span_drop_suffix(&line, " {"))
            return true;
    return false;
}

/* JFR names no files, but a class nearly always lies in that of its outermost class. */
static const char *source_file(struct arena *arena, const char *method)
{
    char *path = arena_strndup(arena, method, strcspn(method, "("));
    char *last_dot = strrchr(path, '.');

    if (!last_dot)
        return NULL;
    *last_dot = '\0';
    path[strcspn(path, "$")] = '\0';
    for (char *at = strchr(path, '.'); at; at = strchr(at, '.'))
        *at = '/';
    return arena_printf(arena, "%s.%s", path, text_ends_with(path, "Kt") ? "kt" : "java");
}

static uint32_t read_frame(struct builder *builder, struct span line)
{
    struct arena scratch = { 0 };
    char *text = span_text(&scratch, line);
    char *place = strstr(text, " line:");
    struct frame frame = { .function = text_equal(text, "...") ? TRUNCATED_FRAME : text };

    if (place) {
        long number = strtol(place + strlen(" line:"), NULL, 10);

        *place = '\0';
        frame.function = text_trim(&scratch, text);
        frame.line = number > 0 && number <= UINT16_MAX ? (int)number : 0;
        frame.file = source_file(&scratch, frame.function);
    }

    uint32_t index = builder_frame(builder, &frame);

    arena_release(&scratch);
    return index;
}

/* False where the line shows that the start or the end of an event is missing. */
static bool read_line(struct builder *builder, struct event *event, struct span line)
{
    struct span content = span_trim(line);
    bool is_indented = content.start > line.start;
    bool was_open = event->is_open;

    if (!is_indented && span_drop_suffix(&content, " {")) {
        if (was_open && event->is_sample)
            return false;
        event->is_open = true;
        event->is_sample = span_equals(content, "jdk.ExecutionSample");
        event->is_in_stack = false;
        event->depth = 0;
    } else if (!is_indented && span_equals(content, "}")) {
        if (was_open && event->is_sample) {
            builder_add(builder, event->frames, event->depth, 1, 1);
            builder->profile->records++;
        }
        event->is_open = false;
    } else if (span_equals(content, "stackTrace = [")) {
        event->is_in_stack = event->is_sample;
        return was_open || !event->is_sample;
    } else if (span_equals(content, "]")) {
        event->is_in_stack = false;
    } else if (event->is_in_stack && !span_is_empty(content) && event->depth < STACK_DEPTH_LIMIT) {
        event->frames[event->depth++] = read_frame(builder, content);
    }
    return true;
}

bool jfr_read(struct builder *builder, const struct bytes *input, struct error *err)
{
    struct event event = { 0 };
    size_t number = 0;
    struct span line;

    for (const char *cursor = input->data; span_next_line(&cursor, &line); number++)
        if (!read_line(builder, &event, line))
            return error_set(err, ERROR_INPUT,
                             "line %zu: an event before it lacks its start or end", number + 1);
    if (event.is_open)
        return error_set(err, ERROR_INPUT, "line %zu: the file ends in the middle of an event",
                         number);
    if (builder->profile->records == 0) {
        error_record(err, ERROR_INPUT, "it has no jdk.ExecutionSample events");
        return error_hint(err, "record with -XX:StartFlightRecording=settings=profile");
    }
    builder->profile->sample_type = "cpu";
    builder->profile->unit = "samples";
    return true;
}
