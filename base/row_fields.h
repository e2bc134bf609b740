/* The row's public fields in one table, from which rows are both written and read. */
#ifndef BASE_ROW_FIELDS_H
#define BASE_ROW_FIELDS_H

#include "base/json_writer.h"
#include "base/row.h"

/* The struct that holds a field. */
enum field_owner { IN_ROW, IN_RUN, IN_HOST };

enum field_type {
    FIELD_TEXT,
    FIELD_FLAG,
    FIELD_INT,   /* 0 is unknown */
    FIELD_COUNT, /* int64_t; 0 is unknown */
    FIELD_TIME,
    FIELD_REAL,
    FIELD_BETTER,
    FIELD_SAMPLES,
    FIELD_LAUNCH_SIZES,
    FIELD_META
};

struct row_field {
    const char *name;
    const char *member; /* its name in that struct, and in the store's records of runs and hosts */
    enum field_type type;
    enum field_owner owner;
    size_t offset;
    bool is_required; /* every stored row has it */
};

enum { ROW_FIELD_COUNT = 42 };

/* In the order in which they are written. */
extern const struct row_field row_fields[ROW_FIELD_COUNT];

#define ROW_EACH_FIELD(field)                                                                      \
    for (const struct row_field *(field) = row_fields; (field) < row_fields + ROW_FIELD_COUNT;     \
         (field)++)

/* The members of the field "meta" that hold the row's `file`. */
#define REPORT_NAME_KEY "report_file"
#define REPORT_SHA256_KEY "report_sha256"

/* NULL for a name that is not a field's. */
const struct row_field *row_field_named(const char *name);

/* The field as text if it is written as a string and is known; else NULL. */
const char *row_field_text(struct arena *arena, const struct row *row,
                           const struct row_field *field);

/* Writes the field's value, or null, under `key`. */
void row_field_put(struct json_writer *json, const char *key, const struct row *row,
                   const struct row_field *field);

/* Writes the fields of the row's run or host into an open object, as the store's record of it. */
void row_put_record(struct json_writer *json, const struct row *row, enum field_owner owner);

/* Writes the members of "meta" that name a report into an open object. `file` may be NULL. */
void report_file_put(struct json_writer *json, const struct report_file *file);

/* Copies into the arena, or gives `previous`, which may be NULL, when it has the same content. */
const struct provenance *provenance_keep(struct arena *arena, const struct provenance *run,
                                         const struct provenance *previous);
const struct host *host_keep(struct arena *arena, const struct host *host,
                             const struct host *previous);

#endif
