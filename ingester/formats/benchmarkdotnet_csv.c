/* BenchmarkDotNet's CSV export: the summary table, with a column for every setting of a job. */
#include <string.h>

#include "base/decode.h"
#include "base/words.h"
#include "ingester/csv.h"
#include "ingester/dotnet_figures.h"
#include "ingester/dotnet_table.h"
#include "ingester/format.h"
#include "ingester/spelling.h"

/* The other exports leave out a setting that the job did not make; this one writes its default. */
#define DEFAULTS                                                                                   \
    "AnalyzeLaunchVariance=False|Jit=RyuJit|PowerPlanMode=8c5e7fda-e8bf-4a96-9a85-a6e23a8c635c|"   \
    "AllowVeryLargeObjects=False|Concurrent=True|CpuGroups=False|Force=True|NoAffinitize=False|"   \
    "RetainVm=False|Server=False|UnrollFactor=16|ConsumeTasksSynchronously=False"

struct record {
    struct strings cells;
    size_t line;
};

struct sheet {
    struct strings headings;
    struct record *records;
    size_t count;
};

/* That of the machine's culture, which follows the heading "Method". */
static char separator_in(const char *line)
{
    for (const char *at = line; *at && *at != '\n'; at++) {
        const char *after = text_after(at, "Method");

        if (after)
            after += strspn(after, "\" ");
        if (after && *after && strchr(",;\t", *after))
            return *after;
    }
    return '\0';
}

/* For a sheet whose job columns were deleted: other tables of methods and means have no times. */
static bool shows_times(struct arena *arena, const char *text)
{
    static const char *const marks[] = { " ns", " us", " μs", " µs", " ms", "s]" };
    struct lines lines = { .rest = text };

    for (const char *line; lines.number < 2 && (line = lines_next(arena, &lines));)
        for (size_t i = 0; i < COUNT_OF(marks); i++)
            if (strstr(line, marks[i]))
                return true;
    return false;
}

static bool is_header(const char *line)
{
    struct arena scratch = { 0 };
    struct error ignored = { 0 };
    struct csv csv = { .rest = line, .delimiter = separator_in(line) };
    bool is_read = csv.delimiter && csv_next(&csv, &ignored);
    struct strings headings = { csv.cells, is_read ? csv.count : 0 };
    bool is_found = strings_contain(&headings, "Method") &&
                    (strings_contain(&headings, "LaunchCount") || shows_times(&scratch, line)) &&
                    dotnet_figures_start(&scratch, &headings) < headings.count;

    csv_release(&csv);
    error_clear(&ignored);
    arena_release(&scratch);
    return is_found;
}

/* A spreadsheet may have put a title or "sep=;" above it. NULL where there is none. */
static const char *find_header(const char *text, size_t *line)
{
    enum { MOST_LINES_ABOVE = 10 };

    for (*line = 1; text && *line <= MOST_LINES_ABOVE; ++*line) {
        if (is_header(text))
            return text;
        text = text_after(strchr(text, '\n'), "\n");
    }
    return NULL;
}

static bool recognises(const struct input *in)
{
    size_t line = 0;

    return find_header(in->text, &line) != NULL;
}

/* A whole line with text in its first cell alone, such as a note under the table. */
static bool is_remark(const struct csv *csv)
{
    for (size_t i = 1; i < csv->count; i++)
        if (*csv->cells[i])
            return false;
    return csv->rest[-1] == '\n';
}

static bool read_sheet(struct arena *arena, struct csv *csv, struct sheet *sheet, struct error *err)
{
    while (*csv->rest) {
        struct strings cells = { 0 };

        if (!csv_next(csv, err))
            return false;
        if (csv_record_is_empty(csv) || is_remark(csv))
            continue;
        for (size_t i = 0; i < csv->count; i++)
            strings_add(arena, &cells, arena_strdup(arena, csv->cells[i]));
        if (!sheet->headings.count)
            sheet->headings = cells;
        else if (cells.count != sheet->headings.count)
            return error_set(
                err, ERROR_INPUT,
                "line %zu, column %zu: the row has %zu cell%s and the heading %zu", csv->line,
                cells.count < sheet->headings.count ? cells.count + 1 : sheet->headings.count + 1,
                cells.count, text_plural(cells.count), sheet->headings.count);
        else if (!text_equal(strings_join(arena, &cells, ","),
                             strings_join(arena, &sheet->headings, ",")))
            *ARENA_PUSH(arena, sheet->records, sheet->count) = (struct record){ cells, csv->line };
    }
    return true;
}

static const char *cell_under(const struct sheet *sheet, const struct record *record,
                              const char *heading)
{
    for (size_t i = 0; i < sheet->headings.count; i++)
        if (text_equal(sheet->headings.items[i], heading))
            return record->cells.items[i];
    return NULL;
}

static bool has_several_platforms(const struct sheet *sheet)
{
    for (size_t i = 1; i < sheet->count; i++)
        if (!text_equal(cell_under(sheet, &sheet->records[i], "Platform"),
                        cell_under(sheet, &sheet->records[0], "Platform")))
            return true;
    return false;
}

static bool is_default(struct arena *arena, const struct sheet *sheet, const struct record *record,
                       size_t column, bool platforms_differ)
{
    const char *heading = sheet->headings.items[column];
    const char *cell = record->cells.items[column];
    const char *job = text_or(cell_under(sheet, record, "Job"), "");

    if (text_equal(heading, "Runtime"))
        return false;
    if (text_equal(job, "DefaultJob"))
        return true;
    /* Every core, or on macOS none. A spreadsheet may have turned the mask into 1.11111E+15. */
    if (text_equal(heading, "Affinity"))
        return !strchr(cell, '0') || !strchr(cell, '1') || strchr(cell, '+');
    if (text_equal(heading, "Platform"))
        return !platforms_differ;
    /* Up to 0.13 this is 1 where it is not set. Setting it takes an unroll factor of 1 too. */
    if (text_equal(heading, "InvocationCount") && text_equal(cell, "1"))
        return !text_equal(cell_under(sheet, record, "UnrollFactor"), "1") ||
               text_equal(job, "Dry");
    return words_contain(DEFAULTS, arena_printf(arena, "%s=%s", heading, cell));
}

static struct strings as_other_exports(struct arena *arena, const struct sheet *sheet,
                                       const struct record *record, bool platforms_differ)
{
    struct strings cells = { 0 };

    for (size_t i = 0; i < record->cells.count; i++)
        strings_add(arena, &cells,
                    dotnet_is_job_setting(sheet->headings.items[i]) &&
                            is_default(arena, sheet, record, i, platforms_differ)
                        ? "Default"
                        : record->cells.items[i]);
    return cells;
}

static bool add_rows(struct reader *reader, const struct sheet *sheet, struct error *err)
{
    struct arena *arena = reader->scratch;
    struct dotnet_table table = { .format = "benchmarkdotnet-csv",
                                  .class = dotnet_class_of_file(reader, reader->input->path) };
    bool platforms_differ = has_several_platforms(sheet);
    unsigned conventions = 0;

    for (size_t i = 0; i < sheet->count; i++) {
        conventions |=
            dotnet_figures_conventions(arena, &sheet->headings, &sheet->records[i].cells);
        if (conventions == (DECIMAL_POINT | DECIMAL_COMMA))
            return error_set(err, ERROR_INPUT,
                             "line %zu: the times have both decimal commas and decimal points",
                             sheet->records[i].line);
    }
    for (size_t i = 0; i < sheet->count; i++) {
        const struct record *record = &sheet->records[i];
        struct strings cells = as_other_exports(arena, sheet, record, platforms_differ);

        if (!dotnet_table_add_row(reader, &table, &sheet->headings, &cells,
                                  conventions ? conventions : DECIMAL_POINT, err))
            return error_at_line(err, record->line);
    }
    return true;
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct csv csv = { 0 };
    struct sheet sheet = { 0 };

    csv.rest = find_header(in->text, &csv.next_line);
    csv.delimiter = separator_in(csv.rest);

    bool ok = read_sheet(reader->scratch, &csv, &sheet, err);

    csv_release(&csv);
    dotnet_claim_file(reader, EXPORT_CSV);
    return ok && add_rows(reader, &sheet, err);
}

const struct format benchmarkdotnet_csv_format = {
    .name = "benchmarkdotnet-csv",
    .source = DOTNET_SOURCE,
    .title = "BenchmarkDotNet CSV",
    .command = "dotnet run -c Release -- --filter '*'",
    .is_whole_text = true,
    .recognises_text = recognises,
    .parse_text = parse,
};
