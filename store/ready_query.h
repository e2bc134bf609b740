/*
 * The analysts' queries under sql/. Each is a psql script of one statement:
 *
 *     -- Its purpose, in one line.
 *     -- Any more comment.
 *     --   name: what a parameter means
 *     \if :{?name} \else \set name 'its default' \endif
 *     SELECT ... :'name' ...;
 */
#ifndef STORE_READY_QUERY_H
#define STORE_READY_QUERY_H

#include "base/error.h"
#include "base/text.h"

struct query_parameter {
    const char *name;
    const char *meaning;
    const char *value; /* its default at first; NULL where it must be given */
    bool is_given;
};

struct ready_query {
    const char *name;
    const char *purpose;
    const char *script;
    const char *statement; /* with $1, $2... for the parameters, in their order */
    struct query_parameter *parameters;
    size_t parameter_count;
};

/* In order of name. */
struct ready_query *ready_queries(struct arena *arena, size_t *count);

/* An unknown name is an ERROR_USAGE that suggests the nearest. */
bool ready_query_find(struct arena *arena, const char *name, struct ready_query **out,
                      struct error *err);

/* Applies one "name=value". */
bool ready_query_set(struct arena *arena, struct ready_query *query, const char *assignment,
                     struct error *err);

/* NULL when the query has no such parameter. */
struct query_parameter *ready_query_parameter(const struct ready_query *query, const char *name);

/* The parameters' values in order; an ERROR_USAGE if one has none. */
bool ready_query_values(struct arena *arena, const struct ready_query *query, struct strings *out,
                        struct error *err);

#endif
