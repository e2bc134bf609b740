/* Folded stacks: "root;caller;leaf WEIGHT", one stack a line. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "explain/readers/reader.h"

/* Weights that share a factor this large, this many times over, are periods and not counts. */
enum { SMALLEST_PERIOD = 1000, FEWEST_PERIODS = 100 };

/* Takes the weight and the blanks before it off the line, if it has one after a stack. */
static bool drop_weight(struct span *line, double *weight)
{
    const char *start = line->end;
    char *end;

    while (start > line->start && strchr("0123456789.eE+-", start[-1]))
        start--;
    if (start == line->start || start == line->end || !isblank((unsigned char)start[-1]) ||
        !isdigit((unsigned char)*start))
        return false;
    *weight = strtod(start, &end);
    if (end != line->end || !isfinite(*weight))
        return false;
    *line = span_trim((struct span){ line->start, start });
    return !span_is_empty(*line);
}

static bool has_any(struct span span, char c)
{
    return memchr(span.start, c, (size_t)(span.end - span.start)) != NULL;
}

struct line_counts {
    size_t lines;
    size_t weighted;
    size_t nested;          /* weighted, with more than one frame */
    size_t doubly_weighted; /* ending in two numbers */
    size_t one_word;        /* weighted, with no blank in the stack */
};

static struct line_counts count_lines(const struct bytes *input)
{
    struct line_counts counts = { 0 };
    struct span line;
    double weight;

    for (const char *cursor = input->data; span_next_line(&cursor, &line);) {
        counts.lines += !span_is_empty(line);
        if (!drop_weight(&line, &weight))
            continue;
        counts.weighted++;
        counts.nested += has_any(line, ';');
        counts.one_word += !has_any(line, ' ') && !has_any(line, '\t');
        counts.doubly_weighted += drop_weight(&line, &weight);
    }
    return counts;
}

bool folded_recognises(const struct bytes *input)
{
    struct line_counts counts = count_lines(input);

    if (counts.nested)
        return counts.weighted * 3 >= counts.lines;
    return counts.lines && counts.one_word == counts.lines;
}

struct folded_reader {
    struct builder *builder;
    struct map labels; /* to frame indexes, since splitting a label is the slow part */
    struct buf label;
};

static uint32_t frame_of(struct folded_reader *reader, struct span label)
{
    struct arena *scratch = &reader->builder->scratch;
    size_t index;

    buf_set_length(&reader->label, 0);
    buf_add_bytes(&reader->label, label.start, (size_t)(label.end - label.start));
    if (!map_get(&reader->labels, buf_text(&reader->label), &index)) {
        struct frame frame = frame_from_label(scratch, label);

        index = builder_frame(reader->builder, &frame);
        map_put(scratch, &reader->labels, span_text(scratch, label), index);
    }
    return (uint32_t)index;
}

static void add_stack(struct folded_reader *reader, struct span stack, double weight)
{
    uint32_t frames[STACK_DEPTH_LIMIT];
    size_t depth = 0;

    while (stack.end > stack.start && depth < STACK_DEPTH_LIMIT) {
        struct span label = { stack.end, stack.end };

        while (label.start > stack.start && label.start[-1] != ';')
            label.start--;
        stack.end = label.start - (label.start > stack.start);
        label = span_trim(label);
        if (!span_is_empty(label))
            frames[depth++] = frame_of(reader, label);
    }
    builder_add(reader->builder, frames, depth, weight, 0);
}

/* What one sample weighs. The file does not say, so its weights have to show it. */
static double sample_weight(const struct profile *profile)
{
    double divisor = 0;
    double total = 0;

    for (size_t i = 0; i < profile->stack_count; i++) {
        double value = profile->stacks[i].value;

        if (value != floor(value))
            return 0;
        total += value;
        while (value > 0) {
            double rest = fmod(divisor, value);

            divisor = value;
            value = rest;
        }
    }
    return divisor >= SMALLEST_PERIOD && total >= FEWEST_PERIODS * divisor ? divisor : 1;
}

bool folded_read(struct builder *builder, const struct bytes *input, struct error *err)
{
    struct line_counts counts = count_lines(input);
    struct folded_reader reader = { .builder = builder };
    struct profile *profile = builder->profile;
    size_t first_skipped = 0;
    struct span line;
    size_t number = 1;
    size_t last;
    double weight;

    line = span_unfinished_line(input, &last);
    if (!span_is_empty(line) && !drop_weight(&line, &weight) &&
        (has_any(line, ';') || counts.weighted + 1 == counts.lines))
        return error_set(err, ERROR_INPUT, "line %zu: the file ends in the middle of a stack",
                         last);
    if (counts.weighted > 1 && counts.doubly_weighted == counts.weighted) {
        error_record(err, ERROR_INPUT, "every line has two weights, as in a differential file");
        return error_hint(err, "give the two folded files that it was made from");
    }
    for (const char *cursor = input->data; span_next_line(&cursor, &line); number++) {
        if (drop_weight(&line, &weight))
            add_stack(&reader, line, weight);
        else if (!first_skipped && !span_is_empty(line))
            first_skipped = number;
    }
    buf_release(&reader.label);
    if (first_skipped)
        strings_note(builder->arena, &profile->warnings,
                     "skipped %zu line%s of \"%s\" with no stack and weight, first line %zu",
                     counts.lines - counts.weighted, text_plural(counts.lines - counts.weighted),
                     profile->name, first_skipped);
    profile->records = counts.weighted;
    /* The file does not say what it counts, so whoever asks for a type is believed. */
    profile->sample_type = text_or(builder->wanted_type, "samples");
    profile->unit = text_equal(profile->sample_type, "bytes") ? "bytes" : "samples";
    builder_assume_sample_weight(builder, sample_weight(profile));
    return true;
}
