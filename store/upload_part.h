/* One part of an upload as the schema takes it: see store_part and its file under schema/. */
#ifndef STORE_UPLOAD_PART_H
#define STORE_UPLOAD_PART_H

#include "store/profiles.h"

struct part;

/* The part lives in the arena, and the rows that it is given must last as long. */
struct part *part_start(struct arena *arena);

/* Adds a row's series, and gives its place in the part. Each may be added once only. */
size_t part_add_series(struct part *part, const struct row *row);
void part_add_row(struct part *part, const struct row *row, size_t series_place);
void part_add_commit(struct part *part, const struct commit *commit);
void part_add_profile(struct part *part, const struct profile_upload *profile);

/* About how many bytes part_write would add. */
size_t part_size(const struct part *part);
/* Adds the part's members to an open object. */
void part_write(const struct part *part, struct json_writer *json);

#endif
