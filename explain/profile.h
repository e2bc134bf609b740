/* A profile: call stacks and what each cost, whichever profiler recorded them. */
#ifndef EXPLAIN_PROFILE_H
#define EXPLAIN_PROFILE_H

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* A deeper stack keeps its innermost frames, as profilers themselves do. */
enum { STACK_DEPTH_LIMIT = 2048 };

/* Far outside any real cost, yet close enough to 1 that squares and quotients stay finite. */
#define SMALLEST_COST 1e-30
#define LARGEST_COST 1e30

/* The kind of a profile that does not say what it counts, as folded stacks do not. */
#define UNLABELLED_KIND "unlabelled"
/* The root of a stack that the profiler says it cut short. */
#define TRUNCATED_FRAME "[truncated]"

struct frame {
    const char *function;
    const char *file;   /* NULL when unknown */
    int line;           /* 0 when unknown */
    const char *module; /* the executable or library; NULL when unknown */
};

struct stack {
    const uint32_t *frames; /* indexes into the profile's frames, leaf first */
    size_t depth;           /* at least 1 */
    double value;           /* negative in a profile made by subtraction */
    double variance;        /* of the value, from sampling; 0 where it was counted exactly */
};

/* Frames and stacks are each distinct. */
struct profile {
    const char *name;        /* for people: the file, or where it is stored */
    const char *format;      /* that of its reader, such as "pprof" */
    const char *sample_type; /* what the values measure: "cpu", "alloc_space", "delay"... */
    const char *kind;        /* "cpu", "allocs", "block" or "mutex"; else the sample type */
    const char *unit;        /* "ns", "bytes", "samples" or "count" */
    struct frame *frames;
    size_t frame_count;
    struct stack *stacks;
    size_t stack_count;
    size_t records; /* samples or lines in the file */
    double total;   /* the signed sum of the values */
    double volume;  /* the sum of their sizes, which shares are taken of */
    struct strings warnings;
};

/*
 * Reads any supported format, told by content, compressed or not. Text is decoded as by
 * decode_text_as.
 * `sample_type` picks one of several kinds of value in the file; NULL takes its default.
 * `data` is followed by a NUL and is not kept. Errors call the input `name`.
 */
bool profile_parse(struct arena *arena, const char *name, const char *data, size_t size,
                   const char *encoding, const char *sample_type, struct profile *out,
                   struct error *err);
bool profile_load(struct arena *arena, const char *path, const char *encoding,
                  const char *sample_type, struct profile *out, struct error *err);

/* Whether profile_parse would know the format, even if it then found the content damaged. */
bool profile_recognises(const char *data, size_t size, const char *encoding);

/* A file name without the ending that profiles usually have; NULL when it has no such ending. */
const char *profile_file_stem(struct arena *arena, const char *file_name);

/* Whether every event was counted, as by Valgrind, so that the same run gives the same profile. */
bool profile_is_exact(const struct profile *profile);
/* Whether the values may depend on the speed of the machine. */
bool profile_is_timed(const struct profile *profile);

/* Whether the frame's file is of a language that is run from its source. */
bool frame_is_script(const struct frame *frame);

/* "function at file:line", with as much as is known; the file without its folder. */
const char *frame_label(struct arena *arena, const struct frame *frame);

#endif
