#include "base/row_fields.h"

#include <string.h>

#include "base/timestamp.h"

enum { OPTIONAL, REQUIRED };

/* clang-format off */
#define IN_ROW_AT(member) IN_ROW, offsetof(struct row, member)
#define IN_RUN_AT(member) IN_RUN, offsetof(struct provenance, member)
#define IN_HOST_AT(member) IN_HOST, offsetof(struct host, member)
#define ROW(member, type, need) { #member, #member, type, IN_ROW_AT(member), need }
#define RUN(member, type, need) { #member, #member, type, IN_RUN_AT(member), need }
#define HOST(member, type) { #member, #member, type, IN_HOST_AT(member), OPTIONAL }
/* clang-format on */

const struct row_field row_fields[] = {
    RUN(run_id, FIELD_TEXT, REQUIRED),
    RUN(run_attempt, FIELD_INT, REQUIRED),
    RUN(repo, FIELD_TEXT, REQUIRED),
    RUN(workflow, FIELD_TEXT, OPTIONAL),
    RUN(event, FIELD_TEXT, OPTIONAL),
    RUN(branch, FIELD_TEXT, OPTIONAL),
    RUN(sha, FIELD_TEXT, OPTIONAL),
    RUN(head_sha, FIELD_TEXT, OPTIONAL),
    RUN(dirty, FIELD_FLAG, OPTIONAL),
    RUN(pr, FIELD_INT, OPTIONAL),
    RUN(run_url, FIELD_TEXT, OPTIONAL),
    RUN(run_at, FIELD_TIME, REQUIRED),
    RUN(variant, FIELD_TEXT, OPTIONAL),
    ROW(source, FIELD_TEXT, REQUIRED),
    ROW(name, FIELD_TEXT, REQUIRED),
    ROW(scenario, FIELD_TEXT, REQUIRED),
    ROW(runtime, FIELD_TEXT, REQUIRED),
    ROW(runtime_version, FIELD_TEXT, OPTIONAL),
    ROW(benchmark_version, FIELD_TEXT, OPTIONAL),
    ROW(metric, FIELD_TEXT, REQUIRED),
    ROW(value, FIELD_REAL, REQUIRED),
    ROW(unit, FIELD_TEXT, OPTIONAL),
    ROW(better, FIELD_BETTER, OPTIONAL),
    ROW(n, FIELD_COUNT, OPTIONAL),
    ROW(stddev, FIELD_REAL, OPTIONAL),
    ROW(samples, FIELD_SAMPLES, OPTIONAL),
    { "launch_sizes", "samples", FIELD_LAUNCH_SIZES, IN_ROW_AT(samples), OPTIONAL },
    { "host", "label", FIELD_TEXT, IN_HOST_AT(label), REQUIRED },
    HOST(runner_label, FIELD_TEXT),
    HOST(os_type, FIELD_TEXT),
    HOST(os_platform, FIELD_TEXT),
    HOST(os_release, FIELD_TEXT),
    HOST(os_version, FIELD_TEXT),
    HOST(os_arch, FIELD_TEXT),
    HOST(cpu_model, FIELD_TEXT),
    HOST(cpu_logical_cores, FIELD_COUNT),
    HOST(total_memory_bytes, FIELD_COUNT),
    HOST(runner_os, FIELD_TEXT),
    HOST(runner_arch, FIELD_TEXT),
    HOST(github_image_os, FIELD_TEXT),
    HOST(github_image_version, FIELD_TEXT),
    ROW(meta, FIELD_META, OPTIONAL),
};

const struct row_field *row_field_named(const char *name)
{
    ROW_EACH_FIELD (field)
        if (field->name[0] == name[0] && strcmp(field->name, name) == 0)
            return field;
    return NULL;
}

static const void *place_in(const void *owner, const struct row_field *field)
{
    return (const char *)owner + field->offset;
}

static const void *place_of(const struct row *row, const struct row_field *field)
{
    if (field->owner == IN_RUN)
        return place_in(row->run, field);
    return field->owner == IN_HOST ? place_in(row->host, field) : place_in(row, field);
}

const char *row_field_text(struct arena *arena, const struct row *row,
                           const struct row_field *field)
{
    const void *place = place_of(row, field);

    if (field->type == FIELD_TIME)
        return timestamp_text(arena, *(const int64_t *)place);
    if (field->type == FIELD_BETTER)
        return better_name(row->better);
    return field->type == FIELD_TEXT ? *(const char *const *)place : NULL;
}

static void put_count(struct json_writer *json, const char *key, int64_t count)
{
    if (count == 0)
        json_put_null(json, key);
    else
        json_put_integer(json, key, count);
}

static void put_launch_sizes(struct json_writer *json, const char *key,
                             const struct samples *samples)
{
    json_open_array(json, key);
    for (size_t i = 0; i < samples->launch_count; i++)
        json_put_integer(json, NULL, (int64_t)samples->launch_sizes[i]);
    json_close_array(json);
}

void report_file_put(struct json_writer *json, const struct report_file *file)
{
    if (file && file->name)
        json_put_string(json, REPORT_NAME_KEY, file->name);
    if (file && file->sha256)
        json_put_string(json, REPORT_SHA256_KEY, file->sha256);
}

/* The row's own members are spliced in as text, since they are JSON already. */
static void put_meta(struct json_writer *json, const char *key, const struct row *row)
{
    const char *members = row->meta ? strchr(row->meta, '"') : NULL;

    json_open_object(json, key);
    report_file_put(json, row->file);
    if (members) {
        buf_add(json->out, json->needs_comma ? "," : "");
        buf_add_bytes(json->out, members, (size_t)(strrchr(members, '}') - members));
    }
    json_close_object(json);
}

void row_field_put(struct json_writer *json, const char *key, const struct row *row,
                   const struct row_field *field)
{
    const void *place = place_of(row, field);
    struct arena scratch = { 0 };

    if (field->type == FIELD_FLAG)
        json_put_bool(json, key, *(const bool *)place);
    else if (field->type == FIELD_INT)
        put_count(json, key, *(const int *)place);
    else if (field->type == FIELD_COUNT)
        put_count(json, key, *(const int64_t *)place);
    else if (field->type == FIELD_REAL)
        json_put_number(json, key, *(const double *)place);
    else if (field->type == FIELD_SAMPLES && row->samples.count)
        json_put_numbers(json, key, row->samples.values, row->samples.count);
    else if (field->type == FIELD_LAUNCH_SIZES && row->samples.launch_count)
        put_launch_sizes(json, key, &row->samples);
    else if (field->type == FIELD_META)
        put_meta(json, key, row);
    else
        json_put_string(json, key, row_field_text(&scratch, row, field));
    arena_release(&scratch);
}

void row_put_record(struct json_writer *json, const struct row *row, enum field_owner owner)
{
    ROW_EACH_FIELD (field)
        if (field->owner == owner)
            row_field_put(json, field->member, row, field);
}

/* For the types that a run and a host have. */
static bool field_equal(const struct row_field *field, const void *a, const void *b)
{
    size_t size = field->type == FIELD_FLAG  ? sizeof(bool)
                  : field->type == FIELD_INT ? sizeof(int)
                                             : sizeof(int64_t);

    if (field->type == FIELD_TEXT)
        return text_equal(*(const char *const *)a, *(const char *const *)b);
    return memcmp(a, b, size) == 0;
}

static const void *keep(struct arena *arena, enum field_owner owner, const void *given,
                        const void *previous, size_t size)
{
    const struct row_field *end = row_fields + ROW_FIELD_COUNT;
    bool is_same = previous;

    for (const struct row_field *field = row_fields; is_same && field < end; field++)
        is_same = field->owner != owner ||
                  field_equal(field, place_in(given, field), place_in(previous, field));
    if (is_same)
        return previous;

    char *copy = arena_copy(arena, given, 1, size);

    for (const struct row_field *field = row_fields; field < end; field++) {
        if (field->owner == owner && field->type == FIELD_TEXT) {
            const char **text = (const char **)(copy + field->offset);

            *text = arena_strdup(arena, *text);
        }
    }
    return copy;
}

const struct provenance *provenance_keep(struct arena *arena, const struct provenance *run,
                                         const struct provenance *previous)
{
    return keep(arena, IN_RUN, run, previous, sizeof *run);
}

const struct host *host_keep(struct arena *arena, const struct host *host,
                             const struct host *previous)
{
    return keep(arena, IN_HOST, host, previous, sizeof *host);
}
