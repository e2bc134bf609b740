/* What the readers of profile formats share. */
#ifndef EXPLAIN_READERS_READER_H
#define EXPLAIN_READERS_READER_H

#include "base/buf.h"
#include "base/file.h"
#include "base/map.h"
#include "explain/profile.h"

/* Fills a profile with distinct frames and stacks. Set the first three fields, zero the rest. */
struct builder {
    struct arena *arena;
    struct profile *profile;
    const char *wanted_type; /* NULL for the file's default */
    struct arena scratch;    /* lives until builder_release */
    struct map frame_indexes;
    struct map stack_indexes;
    struct buf key;
};

/* The frame's index. Its texts are copied, and an empty one counts as unknown. */
uint32_t builder_frame(struct builder *builder, const struct frame *frame);

/* Adds to the stack with these frames, leaf first. A value of 0 is left out. */
void builder_add(struct builder *builder, const uint32_t *frames, size_t depth, double value,
                 double variance);
/* The same for frames listed root first. */
void builder_add_from_root(struct builder *builder, const uint32_t *frames, size_t depth,
                           double value);

/* Sets every stack's variance as if its value were a count of samples of this weight. */
void builder_assume_sample_weight(struct builder *builder, double weight);

/* The error for a wanted sample type that is none of those the file has. Returns false. */
bool builder_refuse_type(struct builder *builder, const struct strings *types, struct error *err);

/* Sums the totals, which fails if they are too large to compute with. */
bool builder_finish(struct builder *builder, struct error *err);
void builder_release(struct builder *builder);

/* A piece of a text, which is not terminated. */
struct span {
    const char *start;
    const char *end;
};

/* The last line if no line break ends it, with its number; else empty. */
struct span span_unfinished_line(const struct bytes *input, size_t *number);

/* Gives the line at `*cursor` without its trailing blanks and moves on; false at the end. */
bool span_next_line(const char **cursor, struct span *line);
struct span span_trim(struct span span);
bool span_is_empty(struct span span);
bool span_equals(struct span span, const char *text);
/* Takes the suffix off if the span has it. */
bool span_drop_suffix(struct span *span, const char *suffix);
/* Takes off ":123" and gives the number, or -1 if the span does not end so. */
int span_drop_line_number(struct span *span);
char *span_text(struct arena *arena, struct span span);

/* The function, file, line and module in a name such as "parse (app/io.py:12)". */
struct frame frame_from_label(struct arena *arena, struct span label);

/* A flag for each frame added so far, by pprof's two regular expressions; NULL to drop none. */
const bool *frames_to_drop(struct builder *builder, const char *drop, const char *keep);
/*
 * How many frames go from the leaf: up to the outermost flagged one that has an unflagged caller.
 */
size_t count_dropped(const bool *is_dropped, const uint32_t *frames, size_t depth);

bool pprof_recognises(const struct bytes *input);
bool pprof_read(struct builder *builder, const struct bytes *input, struct error *err);
bool speedscope_recognises(const struct bytes *input);
bool speedscope_read(struct builder *builder, const struct bytes *input, struct error *err);
bool perf_recognises(const struct bytes *input);
bool perf_read(struct builder *builder, const struct bytes *input, struct error *err);
bool folded_recognises(const struct bytes *input);
bool folded_read(struct builder *builder, const struct bytes *input, struct error *err);
bool cpuprofile_recognises(const struct bytes *input);
bool cpuprofile_read(struct builder *builder, const struct bytes *input, struct error *err);
bool callgrind_recognises(const struct bytes *input);
bool callgrind_read(struct builder *builder, const struct bytes *input, struct error *err);
bool cachegrind_recognises(const struct bytes *input);
bool jfr_recognises(const struct bytes *input);
bool jfr_read(struct builder *builder, const struct bytes *input, struct error *err);
bool unread_recognises(const struct bytes *input);
bool unread_refuse(struct builder *builder, const struct bytes *input, struct error *err);

#endif
