#include "ingester/row_cells.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"
#include "base/words.h"
#include "ingester/spelling.h"
#include "stats/descriptive.h"

/* One row while it is put together. */
struct draft {
    struct reader *reader;
    struct row_maker *maker;
    struct arena scratch;
    struct row row;
    struct provenance run;
    struct host host;
    bool states_better;
    struct numbers samples;
    struct numbers launch_sizes;
    const cJSON *meta;
    bool has_extra_cells;
};

const struct row_field *row_field_of_heading(const char *heading)
{
    const struct row_field *field = row_field_named(heading);

    if (field)
        return field;

    struct arena scratch = { 0 };
    char *name = text_lower(&scratch, text_trim(&scratch, heading));

    for (char *at = name; (at = strpbrk(at, " -"));)
        *at = '_';
    field = row_field_named(name);
    arena_release(&scratch);
    return field;
}

static bool is_absent(const struct cell *cell)
{
    if (!cell->text)
        return cJSON_IsNull(cell->item) ||
               (cJSON_IsNumber(cell->item) && isnan(cell->item->valuedouble));
    if (!*cell->text || !cell->field || cell->field->type == FIELD_TEXT)
        return !*cell->text;
    return (*cell->text < '0' || *cell->text > '9') &&
           words_contain("null|none|nan|na|n/a|#n/a|-|\\N", cell->text);
}

static bool refuse(const struct cell *cell, const char *expected, struct error *err)
{
    if (cell->text)
        return error_set(err, ERROR_INPUT, "field \"%s\" is \"%.*s\", which is not %s",
                         cell->field->name, (int)utf8_prefix(cell->text, 60), cell->text, expected);
    return error_set(err, ERROR_INPUT, "field \"%s\" is not %s", cell->field->name, expected);
}

static bool refuse_ambiguous(struct draft *draft, const struct cell *cell, const char *doubt,
                             const char *hint, struct error *err)
{
    draft->maker->was_ambiguous = true;
    error_record(err, ERROR_INPUT, "field \"%s\" is \"%s\", and nothing in the file tells %s",
                 cell->field->name, cell->text, doubt);
    return error_hint(err, "%s", hint);
}

static bool read_real(struct draft *draft, const struct cell *cell, double *out, struct error *err)
{
    if (!cell->text) {
        *out = cJSON_GetNumberValue(cell->item);
        return isfinite(*out) || refuse(cell, "a finite number", err);
    }

    enum spelling spelling = spelling_read_number(cell->text, draft->maker->habits, out);

    if (spelling == SPELLING_AMBIGUOUS)
        return refuse_ambiguous(draft, cell, "a decimal mark from a separator of thousands",
                                "leave out separators of thousands, or write a fourth decimal",
                                err);
    return spelling == SPELLING_VALID || refuse(cell, "a finite number", err);
}

static bool read_count(struct draft *draft, const struct cell *cell, double limit, int64_t *out,
                       struct error *err)
{
    double value;

    if (!read_real(draft, cell, &value, err))
        return false;
    if (value < 0 || value > limit || value != floor(value))
        return refuse(cell, "a count", err);
    *out = (int64_t)value;
    return true;
}

/* An id may be written as a JSON number, as long as no digit of it is lost. */
static bool read_text(struct draft *draft, const struct cell *cell, const char **out,
                      struct error *err)
{
    *out = cell->text;
    if (*out)
        return true;
    if (!cJSON_IsNumber(cell->item))
        return refuse(cell, "a string", err);
    if (!(fabs(cell->item->valuedouble) < 0x1p53))
        return error_set(err, ERROR_INPUT,
                         "field \"%s\" is too large a number to be exact; quote it",
                         cell->field->name);
    *out = json_text(&draft->scratch, cell->item);
    return true;
}

static bool keep_text(struct draft *draft, const struct cell *cell, const char **out,
                      struct error *err)
{
    const char **last = &draft->maker->texts[cell->field - row_fields];

    if (!read_text(draft, cell, out, err))
        return false;
    if (!text_equal(*out, *last))
        *last = arena_strdup(reader_arena(draft->reader), *out);
    *out = *last;
    return true;
}

static bool read_time(struct draft *draft, const struct cell *cell, int64_t *out, struct error *err)
{
    struct row_maker *maker = draft->maker;
    const char **last = &maker->texts[cell->field - row_fields];
    const char *text;

    if (!read_text(draft, cell, &text, err))
        return false;
    if (!text_equal(text, *last)) {
        enum spelling spelling = spelling_read_time(text, maker->habits, out);

        if (spelling == SPELLING_AMBIGUOUS)
            return refuse_ambiguous(draft, cell, "the day from the month",
                                    "write dates as year-month-day", err);
        if (spelling == SPELLING_INVALID)
            return refuse(cell, "a date with a four-digit year, such as 2024-05-01T12:00:00Z", err);
        maker->run_at = *out;
        *last = arena_strdup(reader_state_arena(draft->reader), text);
    }
    *out = maker->run_at;
    return true;
}

static bool read_flag(struct draft *draft, const struct cell *cell, bool *out, struct error *err)
{
    const char *text = cell->text ? cell->text : json_text(&draft->scratch, cell->item);

    *out = words_contain("true|t|yes|y|1", text);
    return *out || words_contain("false|f|no|n|0", text) || refuse(cell, "true or false", err);
}

/* JSON's [1,2], Postgres's {1,2}, or numbers between blanks, commas or semicolons. */
static bool read_listed_numbers(struct draft *draft, const struct cell *cell, struct numbers *out,
                                struct error *err)
{
    bool is_bracketed = *cell->text == '[' || *cell->text == '{';
    const char *gaps = !is_bracketed && strpbrk(cell->text, ";|") ? " ;|" : " ,\n";
    char *at = arena_strdup(&draft->scratch, cell->text + is_bracketed);

    if (is_bracketed && !text_ends_with(at, *cell->text == '[' ? "]" : "}"))
        return refuse(cell, "a list of numbers", err);
    at[strlen(at) - is_bracketed] = '\0';
    if (!is_bracketed && text_matches("*,?* ?*", at) && !strstr(at, ", "))
        gaps = " ;|";
    while (*(at += strspn(at, gaps))) {
        struct cell number = { .field = cell->field, .text = at };

        at += strcspn(at, gaps);
        if (*at)
            *at++ = '\0';

        double *value = ARENA_PUSH(&draft->scratch, out->values, out->count);

        if (!(is_bracketed && number_parse(number.text, value)) &&
            !read_real(draft, &number, value, err))
            return false;
    }
    return true;
}

static bool read_numbers(struct draft *draft, const struct cell *cell, struct numbers *out,
                         struct error *err)
{
    if (cell->text)
        return read_listed_numbers(draft, cell, out, err);
    return json_need_item_numbers(&draft->scratch, cell->item, out, err);
}

static bool read_meta(struct draft *draft, const struct cell *cell, struct error *err)
{
    draft->meta = cell->item;
    if (cell->text && *cell->text == '{' &&
        !json_parse(&draft->scratch, cell->text, strlen(cell->text), &draft->meta, err))
        return error_wrap(err, "field \"meta\"");
    return cJSON_IsObject(draft->meta) || refuse(cell, "a JSON object", err);
}

static bool read_field(struct draft *draft, const struct cell *cell, struct error *err)
{
    void *owners[] = { [IN_ROW] = &draft->row, [IN_RUN] = &draft->run, [IN_HOST] = &draft->host };
    void *place = (char *)owners[cell->field->owner] + cell->field->offset;
    int64_t count = 0;

    switch (cell->field->type) {
    case FIELD_TEXT:
        return keep_text(draft, cell, place, err);
    case FIELD_FLAG:
        return read_flag(draft, cell, place, err);
    case FIELD_INT:
        if (!read_count(draft, cell, INT_MAX, &count, err))
            return false;
        *(int *)place = (int)count;
        return true;
    case FIELD_COUNT:
        return read_count(draft, cell, 0x1p62, place, err);
    case FIELD_TIME:
        return read_time(draft, cell, place, err);
    case FIELD_REAL:
        return read_real(draft, cell, place, err);
    case FIELD_BETTER:
        return (cell->text && better_parse(cell->text, place)) ||
               refuse(cell, "\"lower\" or \"higher\"", err);
    case FIELD_SAMPLES:
        return read_numbers(draft, cell, &draft->samples, err);
    case FIELD_LAUNCH_SIZES:
        return read_numbers(draft, cell, &draft->launch_sizes, err);
    default:
        return read_meta(draft, cell, err);
    }
}

static bool read_cell(struct draft *draft, const struct cell *cell, struct error *err)
{
    if (!cell->field) {
        draft->has_extra_cells |= !is_absent(cell);
        return true;
    }
    if (cell->field->type == FIELD_BETTER)
        draft->states_better = !cell->text || *cell->text || draft->maker->is_an_export;
    if (cell->field->offset == offsetof(struct row, value) && cell->field->owner == IN_ROW)
        return read_field(draft, cell, err);
    return is_absent(cell) || read_field(draft, cell, err);
}

static const char *unit_of_metric(const char *metric)
{
    static const char *const endings[][2] = { { "_ns", "ns" },
                                              { "_us", "us" },
                                              { "_ms", "ms" },
                                              { "_bytes", "bytes" },
                                              { METRIC_RATE, "ops/s" } };

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(metric, endings[i][0]))
            return endings[i][1];
    return text_equal(metric, METRIC_ERROR) ? "flag" : NULL;
}

/* Gives the factor that took the value to its base unit. */
static double convert_unit(struct draft *draft)
{
    struct row_maker *maker = draft->maker;
    struct row *row = &draft->row;

    /* An export has been through this already, and a unit that it lacks is meant to be lacking. */
    if (!row->unit && !(draft->meta && draft->states_better))
        row->unit = unit_of_metric(row->metric);
    if (!row->unit)
        return 1;
    if (row->unit != maker->unit_spelling)
        maker->unit = unit_lookup(row->unit);
    maker->unit_spelling = row->unit;
    if (!draft->states_better)
        row->better = maker->unit.better;
    /* js2il's queries expect this one in the unit that its name states. */
    if (text_equal(row->metric, "compile_duration_ms"))
        return 1;
    row->unit = maker->unit.base;
    row->value *= maker->unit.scale;
    row->stddev *= maker->unit.scale;
    return maker->unit.scale;
}

static bool add_samples(struct draft *draft, double scale, struct error *err)
{
    struct samples samples = { draft->samples.values, draft->samples.count, NULL,
                               draft->launch_sizes.count };
    size_t *sizes = ARENA_ARRAY(&draft->scratch, size_t, samples.launch_count);
    struct row *row = &draft->row;
    size_t total = 0;

    for (size_t i = 0; i < samples.launch_count; i++) {
        double size = draft->launch_sizes.values[i];
        bool is_count = size >= 0 && size <= (double)samples.count && size == floor(size);

        sizes[i] = is_count ? (size_t)size : samples.count + 1;
        total += sizes[i];
    }
    if (samples.launch_count && total != samples.count)
        return error_set(err, ERROR_INPUT,
                         "field \"launch_sizes\" does not add up to the %zu samples",
                         samples.count);
    for (size_t i = 0; i < samples.count; i++)
        if (!isfinite(samples.values[i] * scale))
            return error_set(err, ERROR_INPUT, "sample %zu is too large", i + 1);
    samples.launch_sizes = sizes;
    if (row->n == 0 && isnan(row->stddev))
        row->stddev = stats_stddev(samples.values, samples.count) * scale;
    if (row->n == 0)
        row->n = (int64_t)samples.count;
    row->samples = samples_keep(reader_arena(draft->reader), samples, scale);
    return true;
}

/* A row that names the report it first came from keeps that one. */
static const struct report_file *file_of(struct draft *draft)
{
    struct arena *arena = reader_arena(draft->reader);
    const struct report_file *last = draft->maker->last.file;
    struct report_file file = { json_string(draft->meta, "report_file"),
                                json_string(draft->meta, "report_sha256") };

    if (!file.name && !file.sha256)
        return reader_file(draft->reader);
    if (last && text_equal(last->name, file.name) && text_equal(last->sha256, file.sha256))
        return last;
    file = (struct report_file){ arena_strdup(arena, file.name), arena_strdup(arena, file.sha256) };
    return arena_copy(arena, &file, 1, sizeof file);
}

static bool is_of_file(const char *key)
{
    return text_equal(key, "report_file") || text_equal(key, "report_sha256");
}

static const char *meta_of(struct draft *draft, const struct cell *cells, size_t count)
{
    struct buf text = { 0 };
    struct json_writer json = { .out = &text };
    const char *meta = draft->maker->last.meta;

    json_open_object(&json, NULL);
    JSON_EACH (member, draft->meta)
        if (!is_of_file(member->string))
            json_put_item(&json, member->string, member);
    for (const struct cell *cell = cells; cell < cells + count; cell++) {
        if (cell->field || is_absent(cell) || is_of_file(cell->key) ||
            json_member(draft->meta, cell->key))
            continue;
        if (cell->text)
            json_put_string(&json, cell->key, cell->text);
        else
            json_put_item(&json, cell->key, cell->item);
    }
    json_close_object(&json);
    if (!text_equal(text.data, meta))
        meta = text_equal(text.data, "{}") ? NULL
                                           : arena_strdup(reader_arena(draft->reader), text.data);
    buf_release(&text);
    return meta;
}

static bool fill_in(struct draft *draft, struct error *err)
{
    struct row *row = &draft->row;

    row->name = text_or(row->name, row->scenario);
    if (!row->name || !row->metric || isnan(row->value))
        return error_set(err, ERROR_INPUT, "field \"%s\" is missing",
                         !row->name     ? "scenario"
                         : !row->metric ? "metric"
                                        : "value");
    if (row->stddev < 0)
        return error_set(err, ERROR_INPUT, "field \"stddev\" is negative");
    if (row->scenario)
        row->scenario = text_slug(reader_arena(draft->reader), row->scenario);
    row->source = text_or(row->source, "custom");
    row->runtime = text_or(row->runtime, "default");

    double scale = convert_unit(draft);

    if ((draft->samples.count || draft->launch_sizes.count) && !add_samples(draft, scale, err))
        return false;
    return (isfinite(row->value) && !isinf(row->stddev)) ||
           error_set(err, ERROR_INPUT, "the value or its deviation is too large");
}

static void share_run_and_host(struct draft *draft)
{
    struct row_maker *maker = draft->maker;
    struct arena *arena = reader_arena(draft->reader);

    /* Equal texts are one pointer here, so equal bytes are enough; padding only costs a copy. */
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison) */
    if (!maker->last.run || memcmp(&draft->run, maker->last.run, sizeof draft->run) != 0)
        maker->last.run = arena_copy(arena, &draft->run, 1, sizeof draft->run);
    if (!maker->last.host || memcmp(&draft->host, maker->last.host, sizeof draft->host) != 0)
        maker->last.host = arena_copy(arena, &draft->host, 1, sizeof draft->host);
    draft->row.run = maker->last.run;
    draft->row.host = maker->last.host;
}

bool row_make(struct reader *reader, struct row_maker *maker, const struct cell *cells,
              size_t count, struct error *err)
{
    struct draft draft = { .reader = reader,
                           .maker = maker,
                           .row = { .value = NAN, .stddev = NAN } };
    bool ok = true;

    maker->was_ambiguous = false;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_cell(&draft, &cells[i], err) ||
             (!cells[i].item && error_wrap(err, "column %zu", i + 1));
    ok = ok && fill_in(&draft, err);
    if (ok) {
        share_run_and_host(&draft);
        draft.row.file = file_of(&draft);
        if (draft.meta || draft.has_extra_cells)
            draft.row.meta = meta_of(&draft, cells, count);
        maker->last = draft.row;
    }
    arena_release(&draft.scratch);
    return ok && reader_row(reader, &draft.row, err);
}
