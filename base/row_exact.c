#include "base/row_exact.h"

#include <math.h>

#include "base/row_draft.h"

static bool check_required(const cJSON *object, bool of_context, struct error *err)
{
    const char *text;
    double number;

    ROW_EACH_FIELD (field) {
        bool is_number = field->type == FIELD_INT || field->type == FIELD_REAL;

        if (field->is_required && (field->owner != IN_ROW) == of_context &&
            !(is_number ? json_need_number(object, field->name, &number, err)
                        : json_need_string(object, field->name, &text, err)))
            return false;
    }
    return true;
}

/* The texts of the run and the host are copied later, and only if they differ from the last. */
static bool read_fields(struct arena *arena, const cJSON *object, const struct row *previous,
                        struct row_draft *draft, struct error *err)
{
    JSON_EACH (member, object) {
        const struct row_field *field = row_field_named(member->string);

        if (field && field->owner == IN_ROW && field->type == FIELD_TEXT && cJSON_IsString(member))
            row_draft_set_text(draft, field, arena_strdup(arena, member->valuestring));
        else if (field && !row_draft_set_json(arena, draft, field, member, err))
            return false;
    }
    if (draft->meta) {
        struct buf text = { 0 };
        struct json_writer json = { .out = &text };
        const struct report_file *file = report_file_of_meta(arena, draft->meta, previous->file);

        row_meta_open(&json, draft->meta);
        draft->row.meta = text_or(row_meta_close(arena, &json, previous->meta), draft->row.meta);
        if (file)
            draft->row.file = file;
    }
    return row_draft_group_samples(arena, draft, err);
}

static bool read_with_context(struct arena *arena, const cJSON *object, const struct row *previous,
                              struct row *out, struct error *err)
{
    struct row_draft draft = { .row.stddev = NAN };

    if (!check_required(object, true, err) || !read_fields(arena, object, previous, &draft, err))
        return false;
    draft.row.run = provenance_keep(arena, &draft.run, previous->run);
    draft.row.host = host_keep(arena, &draft.host, previous->host);
    *out = draft.row;
    return true;
}

static const struct row none;

bool rows_add_exact(struct arena *arena, struct rows *rows, const cJSON *object, struct error *err)
{
    const struct row *previous = rows->count ? &rows->items[rows->count - 1] : &none;
    struct row row;

    if (!check_required(object, false, err) ||
        !read_with_context(arena, object, previous, &row, err))
        return false;
    rows_add(arena, rows, &row);
    return true;
}

bool row_read_context(struct arena *arena, const cJSON *object, struct row *out, struct error *err)
{
    return read_with_context(arena, object, &none, out, err);
}

bool row_read_in_context(struct arena *arena, const struct row *context, const cJSON *object,
                         struct row *out, struct error *err)
{
    struct row_draft draft = { .row = *context };

    if (!context->run)
        return error_set(err, ERROR_INPUT, "a row comes before its run");
    if (!check_required(object, false, err) || !read_fields(arena, object, context, &draft, err))
        return false;
    *out = draft.row;
    return true;
}
