/*
 * A profile as it is stored, whatever format it came in:
 * {format, sample_type, kind, unit, records, frames: [{function, file, line, module}],
 *  stacks: [[value, variance, leaf frame, ..., root frame]]}
 */
#ifndef EXPLAIN_PROFILE_JSON_H
#define EXPLAIN_PROFILE_JSON_H

#include "base/json.h"
#include "explain/ownership.h"

/* Of the stacks beyond the heaviest so many, only the leaf and the frame to blame are kept. */
enum { WHOLE_STACK_LIMIT = 20000 };

const char *profile_to_json(struct arena *arena, const struct profile *profile,
                            const struct ownership *ownership);

bool profile_from_json(struct arena *arena, const char *name, const cJSON *object,
                       struct profile *out, struct error *err);

#endif
