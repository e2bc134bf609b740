/* BenchmarkDotNet's summary table, from a Markdown export or the console. It has no samples. */
#include <stdlib.h>
#include <string.h>

#include "base/decode.h"
#include "ingester/crash.h"
#include "ingester/dotnet_figures.h"
#include "ingester/dotnet_table.h"
#include "ingester/format.h"
#include "ingester/headings.h"
#include "ingester/markdown_table.h"
#include "ingester/spelling.h"

/* What the header above a table says. */
struct summary_header {
    struct dotnet_table table;
    size_t line; /* where it starts; 0 once its table has come */
};

static const char *after_banner(const char *line)
{
    const char *rest = text_after(line, "BenchmarkDotNet");

    rest = text_or(text_after(rest, ".Core"), rest);
    rest = text_or(text_after(rest, "=v"), text_after(rest, " v"));
    return rest && *rest >= '0' && *rest <= '9' ? rest : NULL;
}

static bool is_heading(struct arena *arena, const char *line, const char *following)
{
    if (!strchr(line, '|') || !markdown_is_rule(following))
        return false;

    struct strings headings = markdown_cells(arena, line);

    return dotnet_figures_start(arena, &headings) < headings.count;
}

/* Without the banner, only times tell the table from any other with a method and a mean. */
static bool has_times(struct arena *arena, const char *heading, struct lines lines)
{
    struct strings headings = markdown_cells(arena, heading);
    size_t first = dotnet_figures_start(arena, &headings);

    markdown_next_line(arena, &lines);

    struct strings cells =
        markdown_row(arena, text_or(markdown_next_line(arena, &lines), ""), headings.count);

    return strstr(heading, " StdDev ") || strstr(heading, " Allocated ") ||
           text_ends_with(headings.items[first], "s]") ||
           (first < cells.count &&
            (text_ends_with(cells.items[first], "s") || text_ends_with(cells.items[first], " m") ||
             text_equal(cells.items[first], "NA")));
}

static bool recognises(const struct input *in)
{
    struct arena scratch = { 0 };
    struct lines lines = { .rest = in->text };
    bool is_found = false;

    if (!strstr(in->text, "BenchmarkDotNet") && !strstr(in->text, "Method"))
        return false;
    for (const char *line; !is_found && (line = markdown_next_line(&scratch, &lines));)
        is_found = after_banner(line) ||
                   (strstr(line, "Method ") && is_heading(&scratch, line, lines.rest) &&
                    has_times(&scratch, line, lines));
    arena_release(&scratch);
    return is_found;
}

static const char *up_to(struct arena *arena, const char *text, const char *end)
{
    const char *found = strstr(text, end);

    return found ? arena_strndup(arena, text, (size_t)(found - text)) : text;
}

static void read_processor(struct reader *reader, const char *line)
{
    const char *count = strstr(line, "ProcessorCount=");
    const char *logical = strstr(line, " logical");

    line = text_or(text_after(line, "Processor="), line);
    reader->host.cpu_model = up_to(reader->scratch, line, ", ");
    while (logical && logical > line && logical[-1] >= '0' && logical[-1] <= '9')
        logical--;
    if (count || logical)
        reader->host.cpu_logical_cores = strtol(count ? strchr(count, '=') + 1 : logical, NULL, 10);
}

static void read_launcher(struct reader *reader, struct summary_header *header, const char *text)
{
    const char *platform = strstr(text, "), ");

    header->table.report.host_runtime =
        platform ? arena_strndup(reader->scratch, text, (size_t)(platform + 1 - text))
                 : up_to(reader->scratch, text, ", ");
    header->table.report.is_debug_build = strstr(text, "DEBUG");
    header->table.report.has_debugger = strstr(text, "[AttachedDebugger]");
    reader_system(reader, NULL, text + strlen(header->table.report.host_runtime));
}

static void read_common_columns(struct arena *arena, struct summary_header *header,
                                const char *line)
{
    for (const char *at = line; *at; at += strspn(at, " ")) {
        const char *pair = up_to(arena, at, "  ");
        const char *equals = strchr(pair, '=');

        if (equals)
            dotnet_pairs_add(arena, &header->table.common_columns, up_to(arena, pair, "="),
                             equals + 1);
        at += strlen(pair);
    }
}

static void read_header_line(struct reader *reader, struct summary_header *header, const char *line)
{
    struct arena *arena = reader->scratch;
    const char *colon = text_starts_with(line, "  ") ? strstr(line, " : ") : NULL;
    const char *key = up_to(arena, line, "=");

    if (text_starts_with(line, "OS=")) {
        reader->host.os_version = line + strlen("OS=");
    } else if (text_starts_with(line, "Processor=") || strstr(line, " physical core")) {
        read_processor(reader, line);
    } else if (text_starts_with(line, "CLR=")) {
        read_launcher(reader, header, line + strlen("CLR="));
    } else if (colon) {
        const char *job = text_trim(arena, up_to(arena, line, " : "));

        if (text_equal(job, "[Host]"))
            read_launcher(reader, header, colon + 3);
        dotnet_pairs_add(arena, &header->table.job_runtimes, job, colon + 3);
    } else if (key != line && !strchr(key, ' ')) {
        read_common_columns(arena, header, line);
    }
}

static void start_header(struct reader *reader, struct summary_header *header, const char *version,
                         size_t line)
{
    const char *system = strstr(version, ", ");

    *header = (struct summary_header){ .line = line };
    header->table.report.version = up_to(reader->scratch, version, ",");
    reader->host = (struct host){ 0 };
    if (system)
        reader->host.os_version = text_or(text_after(system + 2, "OS="), system + 2);
}

struct table_walk {
    struct summary_header header;
    struct strings headings; /* of the current table */
    unsigned conventions;    /* of its times */
    bool is_interrupted; /* by a line that is no row, after which rows are not taken for granted */
};

/* "1,234 us" can be read in two ways, so the rest of the table decides. */
static unsigned conventions_of_table(const struct strings *headings, struct lines lines)
{
    struct arena scratch = { 0 };
    unsigned conventions = 0;

    for (const char *line; (line = markdown_next_line(&scratch, &lines)) && strchr(line, '|');) {
        struct strings cells = markdown_row(&scratch, line, headings->count);

        if (is_heading(&scratch, line, lines.rest))
            break;
        if (cells.count == headings->count)
            conventions |= dotnet_figures_conventions(&scratch, headings, &cells);
    }
    arena_release(&scratch);
    return conventions;
}

static bool read_table_line(struct reader *reader, struct table_walk *walk, const char *line,
                            bool is_cut_off, struct error *err)
{
    size_t wanted = walk->headings.count;
    struct strings cells = markdown_row(reader->scratch, line, wanted);
    bool fits = cells.count == wanted;

    if (!strchr(line, '|') && !(is_cut_off && *line == ' '))
        walk->is_interrupted = true;
    if (walk->is_interrupted && !fits)
        return true;
    if (!fits)
        return error_set(err, ERROR_INPUT, "column %zu: the row has %zu cell%s and the heading %zu",
                         (cells.count < wanted ? cells.count : wanted) + 1, cells.count,
                         text_plural(cells.count), wanted);
    if (!line[strspn(line, "|-: ")])
        return true;
    if (walk->conventions == (DECIMAL_POINT | DECIMAL_COMMA) &&
        (dotnet_figures_conventions(reader->scratch, &walk->headings, &cells) & DECIMAL_COMMA))
        return error_set(err, ERROR_INPUT,
                         "column %zu: the times have both decimal commas and decimal points",
                         dotnet_figures_start(reader->scratch, &walk->headings) + 1);
    return dotnet_table_add_row(reader, &walk->header.table, &walk->headings, &cells,
                                walk->conventions == DECIMAL_COMMA ? DECIMAL_COMMA : DECIMAL_POINT,
                                err);
}

/* On the console a table does not name its class, but the list of exports above it does. */
static const char *exported_class(struct reader *reader, const char *line)
{
    const char *path = text_trim(reader->scratch, line);
    const char *backslash = strrchr(path, '\\');

    return dotnet_class_of_file(reader, backslash ? backslash + 1 : path);
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    const char *class = dotnet_class_of_file(reader, in->path);
    struct table_walk walk = { .header.table.class = class };
    struct lines lines = { .rest = in->text };
    const char *crash = NULL; /* one that a summary follows was a benchmark's, which has its row */
    const char *title = NULL;

    dotnet_claim_file(reader, strstr(in->text, "```") ? EXPORT_GITHUB_TABLE : EXPORT_PLAIN_TABLE);
    for (const char *line; (line = markdown_next_line(reader->scratch, &lines));) {
        bool is_cut_off = !*lines.rest && lines.rest[-1] != '\n';

        if (after_banner(line)) {
            reader_titled_report(reader, title);
            crash = NULL;
            walk = (struct table_walk){ 0 };
            start_header(reader, &walk.header, after_banner(line), lines.number);
            walk.header.table.class = class;
        } else if (text_starts_with(line, "  ") && text_ends_with(line, "-report-github.md")) {
            class = exported_class(reader, line);
        } else if (text_starts_with(line, "There are no benchmarks found")) {
            walk.header.line = 0;
            reader_warn(reader, "line %zu: BenchmarkDotNet found no benchmarks", lines.number);
        } else if (is_heading(reader->scratch, line, lines.rest)) {
            walk.header.table.format = "benchmarkdotnet-markdown";
            walk.headings = markdown_cells(reader->scratch, line);
            walk.conventions = conventions_of_table(&walk.headings, lines);
            walk.is_interrupted = false;
            walk.header.line = 0;
            reader_system(reader, reader->host.os_version, NULL);
            dotnet_warn_of_setup(reader, &walk.header.table.report);
        } else if (!crash && is_crash_message(line)) {
            crash = line;
        } else if (walk.header.line) {
            read_header_line(reader, &walk.header, line);
        } else if (walk.headings.count && !read_table_line(reader, &walk, line, is_cut_off, err)) {
            return error_at_line(err, lines.number);
        }
        title = headings_title(reader->scratch, title, line);
    }
    if (crash)
        crash_add(reader, "BenchmarkDotNet run", crash);
    return !walk.header.line ||
           error_set(
               err, ERROR_INPUT,
               "line %zu, column 1: the text ends before a table with a Mean or Median column",
               lines.number);
}

const struct format benchmarkdotnet_markdown_format = {
    .name = "benchmarkdotnet-markdown",
    .source = DOTNET_SOURCE,
    .title = "BenchmarkDotNet Markdown",
    .command = "dotnet run -c Release -- --filter '*'",
    .recognises_text = recognises,
    .parse_text = parse,
};
