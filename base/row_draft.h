/* The one decoder of a row's fields: a row that is being filled in, field by field. */
#ifndef BASE_ROW_DRAFT_H
#define BASE_ROW_DRAFT_H

#include "base/row_fields.h"

/* It points into what it was given, and copies nothing. */
struct row_draft {
    struct row row;
    struct provenance run;
    struct host host;
    struct numbers samples;
    struct numbers launch_sizes;
    const cJSON *meta;
};

/*
 * Each is false for a value that the field cannot hold. A flag is a number that is true unless 0,
 * and a time is ISO 8601 as a text or microseconds as a number.
 */
bool row_draft_set_text(struct row_draft *draft, const struct row_field *field, const char *text);
bool row_draft_set_number(struct row_draft *draft, const struct row_field *field, double number);

/* The same for a JSON value as row_field_put writes it. Lists of numbers go into the arena. */
bool row_draft_set_json(struct arena *arena, struct row_draft *draft, const struct row_field *field,
                        const cJSON *item, struct error *err);

/* Sets the fields of a run or a host from the store's record of it. */
bool row_draft_set_record(struct row_draft *draft, enum field_owner owner, const cJSON *record);

/* Fills in `row.samples`, unless the launches' sizes do not add up to them. */
bool row_draft_group_samples(struct arena *arena, struct row_draft *draft, struct error *err);

/* The report that a field "meta" names: `last` if that is the same, and NULL if it names none. */
const struct report_file *report_file_of_meta(struct arena *arena, const cJSON *meta,
                                              const struct report_file *last);
bool report_file_has_key(const char *key);

/* Opens a row's own meta, with the members of a field "meta" that are not the report's. */
void row_meta_open(struct json_writer *json, const cJSON *meta);

/* Closes it and releases the buffer. Gives `last` if that is the same, and NULL if it is empty. */
const char *row_meta_close(struct arena *arena, struct json_writer *json, const char *last);

#endif
