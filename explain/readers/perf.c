/*
 * The text of `perf script`. A sample is a heading, then a line for each frame, leaf first; without
 * call graphs the one frame ends the heading. With `-F +srcline` each frame's place follows it.
 *
 *     app 4021  15.3011:    2004008 cpu-clock:
 *             1562e6 __strlen_avx2+0xe6 (/usr/lib/libc.so.6)
 *       strlen-avx2.S:303
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/key.h"
#include "explain/readers/reader.h"

/* How far into a file its first sample is looked for: `--header` writes a line for each CPU. */
enum { LINES_TO_RECOGNISE = 5000 };

#define DIGITS "0123456789"
#define HEX_DIGITS "0123456789abcdef"

struct heading {
    bool has_time;
    double period; /* 0 when not printed */
    struct span event;
    struct span rest;
};

/* A frame's line and the line of its place, kept as text until the sample ends. */
struct printed_frame {
    struct span address;
    struct span symbol;
    struct span module;
    struct span place;
};

struct script {
    struct builder *builder;
    struct heading heading;
    bool has_heading;
    bool heading_has_frame;
    struct printed_frame *frames;
    size_t depth;
    struct strings events;
    const char *chosen_event;
    struct map known_frames; /* from their printed text to their index */
    struct buf key;
};

static bool next_word(struct span *rest, struct span *word)
{
    *rest = span_trim(*rest);
    *word = (struct span){ rest->start, rest->start };
    while (word->end < rest->end && !isblank((unsigned char)*word->end))
        word->end++;
    rest->start = word->end;
    return !span_is_empty(*word);
}

static bool consists_of(struct span word, const char *characters)
{
    return !span_is_empty(word) && word.start + strspn(word.start, characters) >= word.end;
}

static bool is_time(struct span word)
{
    return span_drop_suffix(&word, ":") && consists_of(word, DIGITS ".") &&
           !consists_of(word, DIGITS);
}

/* "cycles:ppp:" is the event "cycles", while "sched:sched_switch:" keeps both its parts. */
static struct span drop_modifiers(struct span event)
{
    const char *colon = event.end;

    while (colon > event.start && strchr("ukhIGHpPSDWe", colon[-1]))
        colon--;
    if (colon > event.start + 1 && colon[-1] == ':')
        event.end = colon - 1;
    return event;
}

/* Any field may have been left out with -F, and the command's name may hold blanks. */
static struct heading parse_heading(struct span line)
{
    struct heading heading = { .event = { line.end, line.end }, .rest = { line.end, line.end } };
    struct span previous = { line.start, line.start };
    struct span word;

    for (; next_word(&line, &word); previous = word) {
        struct span event = word;

        if (is_time(word)) {
            heading.has_time = true;
            heading.rest = line;
        } else if (previous.end > previous.start && span_drop_suffix(&event, ":")) {
            if (heading.has_time && consists_of(previous, DIGITS))
                heading.period = strtod(previous.start, NULL);
            heading.event = drop_modifiers(event);
            heading.rest = line;
            if (heading.has_time)
                break;
        }
    }
    return heading;
}

/* Takes off the last "(...)", whose content may have brackets of its own. */
static struct span drop_module(struct span *text)
{
    size_t open = 0;

    if (text->end > text->start && text->end[-1] == ')') {
        for (const char *at = text->end; at-- > text->start;) {
            open += (size_t)(*at == ')') - (size_t)(*at == '(');
            if (open > 0)
                continue;
            if (at > text->start && at[-1] != ' ')
                break;

            struct span module = { at + 1, text->end - 1 };

            *text = span_trim((struct span){ text->start, at });
            return module;
        }
    }
    return (struct span){ text->end, text->end };
}

static struct span drop_offset(struct span symbol)
{
    struct span rest = symbol;

    while (rest.end > rest.start && isxdigit((unsigned char)rest.end[-1]))
        rest.end--;
    return span_drop_suffix(&rest, "+0x") ? rest : symbol;
}

static bool parse_frame(struct span line, struct printed_frame *frame)
{
    *frame = (struct printed_frame){ .place = { line.end, line.end } };
    if (!next_word(&line, &frame->address) || !consists_of(frame->address, HEX_DIGITS))
        return false;
    line = span_trim(line);
    frame->module = drop_module(&line);
    frame->symbol = drop_offset(line);
    return true;
}

bool perf_recognises(const struct bytes *input)
{
    const char *cursor = input->data;
    struct printed_frame frame;
    bool after_heading = false;
    struct span line;

    for (size_t i = 0; i < LINES_TO_RECOGNISE && span_next_line(&cursor, &line); i++) {
        struct heading heading = parse_heading(line);
        bool is_frame = isblank((unsigned char)*line.start) && parse_frame(line, &frame) &&
                        !span_is_empty(frame.symbol);

        /* perf prints a tab and then the address, right-aligned in sixteen columns. */
        if (is_frame &&
            (after_heading || (*line.start == '\t' && frame.address.end - line.start == 17)))
            return true;
        after_heading = heading.has_time && !span_is_empty(heading.event);
        if (after_heading && parse_frame(heading.rest, &frame) && !span_is_empty(frame.module))
            return true;
    }
    return false;
}

static bool spans_equal(struct span a, struct span b)
{
    return a.end - a.start == b.end - b.start &&
           memcmp(a.start, b.start, (size_t)(a.end - a.start)) == 0;
}

static struct frame describe_frame(struct arena *arena, const struct printed_frame *printed)
{
    struct frame frame = frame_from_label(arena, printed->symbol);
    struct span place = span_trim(printed->place);

    while (!span_is_empty(drop_module(&place)))
        continue; /* "(inlined)", "(discriminator 2)" */

    int line = span_drop_line_number(&place);

    if (line >= 0 && !span_is_empty(place) && *place.start != '?') {
        frame.file = span_text(arena, place);
        frame.line = line;
    }
    frame.module = span_text(arena, printed->module);
    if (text_equal(frame.function, "[unknown]") && *frame.module && *frame.module != '[')
        frame.function = arena_printf(arena, "[%s]", path_base_name(frame.module));
    return frame;
}

static uint32_t frame_index(struct script *script, const struct printed_frame *printed)
{
    const struct span parts[] = { printed->symbol, printed->module, printed->place };
    struct arena *scratch = &script->builder->scratch;
    size_t index;

    buf_set_length(&script->key, 0);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        key_add_bytes(&script->key, parts[i].start, (size_t)(parts[i].end - parts[i].start));
    if (!map_get(&script->known_frames, script->key.data, &index)) {
        struct frame frame = describe_frame(scratch, printed);

        index = builder_frame(script->builder, &frame);
        map_put(scratch, &script->known_frames, arena_strdup(scratch, script->key.data), index);
    }
    return (uint32_t)index;
}

/* A file may mix events. The wanted one is read, else the first, and the rest only listed. */
static bool is_of_chosen_event(struct script *script)
{
    enum { EVENTS_LISTED = 20 };
    struct builder *builder = script->builder;
    const struct heading *heading = &script->heading;
    const char *name = "samples";

    if (script->has_heading && !span_is_empty(heading->event))
        name = span_text(&builder->scratch, heading->event);

    bool is_clock = text_equal(name, "cpu-clock") || text_equal(name, "task-clock");
    const char *type = is_clock ? "cpu" : name;

    if (script->events.count < EVENTS_LISTED)
        strings_note(&builder->scratch, &script->events, "%s", type);
    if (!script->chosen_event && text_equal(type, text_or(builder->wanted_type, type))) {
        script->chosen_event = name;
        builder->profile->sample_type = arena_strdup(builder->arena, type);
        builder->profile->unit = heading->period == 0 ? "samples" : is_clock ? "ns" : "count";
    }
    return text_equal(name, script->chosen_event);
}

static void end_sample(struct script *script)
{
    uint32_t frames[STACK_DEPTH_LIMIT];
    double weight = script->heading.period > 0 ? script->heading.period : 1;

    if ((script->depth || script->heading.has_time) && is_of_chosen_event(script)) {
        for (size_t i = script->depth; i-- > 0;) {
            struct printed_frame *frame = &script->frames[i];

            /* An inlined frame lies in the module of the caller that shares its address. */
            span_drop_suffix(&frame->module, "inlined");
            if (span_is_empty(frame->module) && i + 1 < script->depth &&
                spans_equal(frame->address, frame[1].address))
                frame->module = frame[1].module;
            frames[i] = frame_index(script, frame);
        }
        builder_add(script->builder, frames, script->depth, weight, weight * weight);
        script->builder->profile->records++;
    }
    script->heading = (struct heading){ 0 };
    script->has_heading = false;
    script->heading_has_frame = false;
    script->depth = 0;
}

static void start_sample(struct script *script, const struct heading *heading)
{
    end_sample(script);
    script->heading = *heading;
    script->has_heading = true;
    script->heading_has_frame =
        parse_frame(heading->rest, &script->frames[0]) && !span_is_empty(script->frames[0].symbol);
    script->depth = script->heading_has_frame;
}

static void read_line(struct script *script, struct span line)
{
    struct printed_frame frame;

    if (span_is_empty(line) || *line.start == '#') {
        end_sample(script);
        return;
    }
    if (*line.start != '\t') {
        struct heading heading = parse_heading(line);

        if (heading.has_time || *line.start != ' ') {
            start_sample(script, &heading);
            return;
        }
    }
    if (parse_frame(line, &frame)) {
        /* What seemed a frame in a heading that has a call graph was the event's own data. */
        if (script->heading_has_frame)
            script->depth = 0;
        script->heading_has_frame = false;
        if (script->depth < STACK_DEPTH_LIMIT)
            script->frames[script->depth++] = frame;
    } else if (script->depth && span_is_empty(script->frames[script->depth - 1].place)) {
        script->frames[script->depth - 1].place = line;
    }
}

/* Where frames end in their module, a last line that ends in neither that nor a place was cut. */
static bool check_ending(const struct bytes *input, struct error *err)
{
    size_t number;
    struct span line = span_unfinished_line(input, &number);
    struct span place = line;
    struct printed_frame frame;

    if (span_is_empty(line) || !strstr(input->data, ")\n") || strchr(")]", line.end[-1]) ||
        (!parse_frame(line, &frame) && !parse_heading(line).has_time &&
         span_drop_line_number(&place) >= 0))
        return true;
    return error_set(err, ERROR_INPUT, "line %zu: the file ends in the middle of a sample", number);
}

bool perf_read(struct builder *builder, const struct bytes *input, struct error *err)
{
    struct script script = {
        .builder = builder,
        .frames = ARENA_ARRAY(&builder->scratch, struct printed_frame, STACK_DEPTH_LIMIT),
    };
    struct span line;

    if (!check_ending(input, err))
        return false;
    for (const char *cursor = input->data; span_next_line(&cursor, &line);)
        read_line(&script, line);
    end_sample(&script);
    buf_release(&script.key);
    if (script.events.count == 0)
        return error_set(err, ERROR_INPUT, "it has no samples");
    if (!script.chosen_event)
        return builder_refuse_type(builder, &script.events, err);
    if (script.events.count > 1 && !builder->wanted_type)
        strings_note(builder->arena, &builder->profile->warnings,
                     "\"%s\" has the events %s; only the first was read", builder->profile->name,
                     strings_join(&builder->scratch, &script.events, ", "));
    return true;
}
