/* Our own rows as JSON Lines or a JSON array, with commits and profiles among them. */
#include "base/timestamp.h"
#include "ingester/format.h"
#include "ingester/row_maker.h"
#include "ingester/spelling.h"

static bool is_commit(const cJSON *record)
{
    return json_string(record, "commit") && json_array(record, "parents") &&
           !json_member(record, "metric");
}

static bool is_profile(const cJSON *record)
{
    return json_array(json_object(record, "profile"), "stacks") && !json_member(record, "metric");
}

/* A record with a field too few must be refused, not taken for a line of some log. */
static bool is_row(const cJSON *record)
{
    size_t required = 0;
    size_t others = 0;

    JSON_EACH (member, cJSON_IsObject(record) ? record : NULL) {
        const struct row_field *field = row_field_of_heading(member->string);
        const char *name = field ? field->name : NULL;

        if (text_equal(name, "scenario") || text_equal(name, "metric"))
            required++;
        else if (text_equal(name, "value") || text_equal(name, "run_id") ||
                 text_equal(name, "run_attempt"))
            others++;
        if (required && required + others >= 2)
            return true;
    }
    return required && !record->child->next;
}

static bool recognises(const cJSON *document)
{
    const cJSON *record = cJSON_IsArray(document) ? document->child : document;

    return is_row(record) || is_commit(record) || is_profile(record);
}

static void read_commit(struct reader *reader, const cJSON *record)
{
    double merged_pr = json_number(record, "merged_pr");
    struct commit commit = { .sha = json_string(record, "commit"),
                             .tree = json_string(record, "tree"),
                             .subject = json_string(record, "subject"),
                             .merged_pr =
                                 merged_pr > 0 && merged_pr < 0x1p31 ? (int)merged_pr : 0 };

    if (!timestamp_parse(json_string(record, "committed_at"), &commit.committed_at))
        commit.committed_at = 0;
    JSON_EACH (parent, json_array(record, "parents"))
        if (cJSON_IsString(parent))
            strings_add(reader->scratch, &commit.parents, parent->valuestring);
    reader_commit(reader, &commit);
}

static bool read_record(struct reader *reader, const cJSON *record, struct error *err)
{
    if (!cJSON_IsObject(record))
        return error_set(err, ERROR_INPUT, "it is not an object");
    if (is_commit(record)) {
        read_commit(reader, record);
        return true;
    }
    if (is_profile(record)) {
        reader_profile(reader, record);
        return true;
    }

    struct row_maker *maker = reader_state(reader, sizeof *maker);
    struct cell *cells =
        ARENA_ARRAY(reader->scratch, struct cell, (size_t)cJSON_GetArraySize(record));
    bool is_given[ROW_FIELD_COUNT] = { 0 };
    size_t count = 0;

    JSON_EACH (member, record) {
        /* Our own exports have every field, in order. */
        bool is_in_place =
            count < ROW_FIELD_COUNT && text_equal(member->string, row_fields[count].name);
        const struct row_field *field =
            is_in_place ? &row_fields[count] : row_field_of_heading(member->string);

        if (field && is_given[field - row_fields])
            return error_set(err, ERROR_INPUT, "field \"%s\" is given twice", field->name);
        if (field)
            is_given[field - row_fields] = true;
        cells[count++] =
            (struct cell){ field, member->string, cJSON_GetStringValue(member), member };
    }
    maker->cells.conventions = DECIMAL_POINT;
    return row_make(reader, maker, cells, count, err);
}

static bool parse(struct reader *reader, const cJSON *document, struct error *err)
{
    size_t number = 0;

    if (!cJSON_IsArray(document))
        return read_record(reader, document, err);
    JSON_EACH (record, document) {
        number++;
        if (!read_record(reader, record, err))
            return error_wrap(err, "row %zu", number);
    }
    return true;
}

const struct format rows_json_format = {
    .name = "rows-json",
    .title = "rows in JSON",
    .command = "any script; or benchgate ingest --dry-run --format jsonl, or benchgate export",
    .recognises_json = recognises,
    .parse_json = parse,
};
