/* What Gungraun and iai-callgrind print: a heading, then a line "  LABEL: NEW|OLD" for each figure.
 */
#include <string.h>

#include "base/words.h"
#include "ingester/crash.h"
#include "ingester/format.h"
#include "ingester/formats/gungraun.h"
#include "ingester/scan.h"

#define IDENTIFIER "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_#"
#define USUAL_LABELS                                                                               \
    "Instructions|L1 Hits|L1 Data Hits|L2 Hits|LL Hits|RAM Hits|Total read+write|Estimated Cycles"

struct block {
    const char *name; /* NULL outside a benchmark */
    const char *tool;
    struct gungraun_figures figures;
    const char *first_label; /* of this tool's or thread's figures */
    bool has_output;         /* anything but blank lines followed the heading */
    bool is_comparison;      /* with another benchmark, whose figures these are */
    bool has_failed;
    const char *message;
};

static size_t identifier_length(const char *text)
{
    size_t length = 0;

    while (text[length] && (strchr(IDENTIFIER, text[length]) || (text[length] & 0x80)))
        length++;
    return length;
}

/*
 * The name in "file::group::function id:arguments", or NULL for another line. A binary benchmark
 * that has no id reads "file::group::function () -> command".
 */
static const char *name_in_heading(struct arena *arena, const char *line)
{
    const char *at = line + identifier_length(line);
    const char *first_end = at;

    while (at > line && text_starts_with(at, "::") && identifier_length(at + 2))
        at += 2 + identifier_length(at + 2);
    if (at == first_end || (*at && *at != ' '))
        return NULL;

    const char *id = at + (*at == ' ');
    const char *rest = id + identifier_length(id);

    /* criterion's "a::b time:   [...]" is no heading. */
    if (rest[strspn(rest, " ")] && !text_starts_with(id, "() -> ") &&
        (*rest != ':' || rest[1] == ' '))
        return NULL;
    return gungraun_name(arena, arena_strndup(arena, line, (size_t)(at - line)),
                         arena_strndup(arena, id, (size_t)(rest - id)));
}

/* Moves past the indent, which --show-grid draws as "| ", "|-" or "|=". */
static bool scan_indent(struct scan *scan)
{
    bool is_grid = scan->line[0] == '|' && scan->line[1];

    scan->at = scan->line + (is_grid ? 2 : 0);
    return is_grid || *scan->line == ' ' || *scan->line == '\t';
}

/* Takes "LABEL: NUMBER" before a "|". Early versions have a change in brackets there, or nothing.
 */
static bool scan_figure(struct scan *scan, const char **label, double *value)
{
    const char *start = scan->at;
    const char *colon = text_or(strstr(start, ": "), strrchr(start, ':'));

    if (!colon)
        return false;
    scan->at = colon;
    *label = scan_since(scan, start);
    scan->at++;
    return **label && !words_contain("Baselines|Command|Details", *label) && **label != '#' &&
           **label != '>' && scan_number(scan, value) &&
           (*scan->at == '|' ||
            (words_contain(USUAL_LABELS, *label) && (scan_end(scan) || *scan->at == '(')));
}

static bool recognises(const struct input *in)
{
    struct arena scratch = { 0 };
    struct scan scan = scan_start(&scratch, strstr(in->text, "::") ? in->text : "");
    bool has_heading = false;
    bool is_found = false;

    while (!is_found && scan_next_plain_line(&scan)) {
        const char *label = NULL;
        double value = 0;

        has_heading = has_heading || name_in_heading(&scratch, scan.line);
        is_found = has_heading && (strstr(scan.line, "_runner: Error") ||
                                   (scan_indent(&scan) && scan_figure(&scan, &label, &value) &&
                                    (text_equal(label, "Instructions") || *scan.at == '|')));
    }
    arena_release(&scratch);
    return is_found;
}

/* The runner prints a heading, and stops there when the benchmark crashes. */
static void close_block(struct reader *reader, struct block *block)
{
    bool is_bare = block->name && block->figures.count == 0;

    if (is_bare && (block->has_failed || !block->has_output)) {
        reader_begin(reader, block->name);
        reader_failure(reader, text_or(block->message, "the run stopped in this benchmark"));
    } else if (block->name && (!is_bare || block->tool)) {
        gungraun_write(reader, block->name, &block->figures);
    }
    *block = (struct block){ 0 };
}

static bool read_indented(struct arena *arena, struct scan *scan, struct block *block,
                          struct error *err)
{
    struct scan figure = *scan;
    const char *label = NULL;
    double value = 0;

    if (scan_text(scan, "Comparison with")) {
        block->is_comparison = true;
    } else if (scan_text(scan, "======= ")) {
        scan_word(scan, &block->tool);
        block->first_label = NULL;
    } else if (scan_text(scan, "## ")) {
        block->first_label = NULL;
    } else if (scan_figure(&figure, &label, &value)) {
        const char *bracket = text_ends_with(label, "]") ? strstr(label, " [") : NULL;

        if (figure.is_cut && !*figure.at)
            return scan_expected(&figure, "the rest of the line", err);
        if (text_equal(label, block->first_label))
            return scan_expected(scan, "a benchmark's heading above these figures", err);
        block->first_label = text_or(block->first_label, label);
        gungraun_add(arena, &block->figures, text_or(block->tool, "callgrind"),
                     bracket ? arena_strndup(arena, label, (size_t)(bracket - label)) : label,
                     value,
                     bracket ? arena_strndup(arena, bracket + 2, strlen(bracket) - 3) : NULL);
    } else if (label && words_contain(USUAL_LABELS, label) && !scan_text(&figure, "N/A")) {
        return scan_expected(&figure, "a count", err);
    }
    return true;
}

static void read_remark(struct scan *scan, struct block *block)
{
    struct lines following = scan->lines;

    if (strstr(scan->line, " panicked at ") && !block->message)
        block->message = lines_next(scan->arena, &following);
    block->has_failed |= block->message || strstr(scan->line, "_runner: Error") ||
                         text_starts_with(scan->line, "error: bench failed");
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct scan scan = scan_start(reader->scratch, in->text);
    struct block block = { 0 };
    struct cargo_run run = { 0 }; /* sees a target that dies before it prints a heading */
    const char *none = NULL;

    while (scan_next_plain_line(&scan)) {
        const char *name = name_in_heading(reader->scratch, scan.line);

        if (name) {
            /* The heading of a benchmark that fails may be printed again with the error. */
            if (block.figures.count || !text_equal(name, block.name))
                close_block(reader, &block);
            block.name = name;
        } else if (text_equal(scan.line, "Regressions:") ||
                   text_starts_with(scan.line, "Gungraun result: ") ||
                   text_starts_with(scan.line, "Iai-Callgrind result: ")) {
            close_block(reader, &block);
        } else if (block.name && !scan_end(&scan)) {
            block.has_output = true;
            if (!scan_indent(&scan))
                read_remark(&scan, &block);
            else if (!block.is_comparison && !read_indented(reader->scratch, &scan, &block, err))
                return false;
        }
        if (name)
            run = (struct cargo_run){ .target = run.target };
        else if (!block.name || block.figures.count)
            cargo_watch(reader, &run, scan.line, &none);
    }
    close_block(reader, &block);
    cargo_end_target(reader, &run, &none);
    return true;
}

const struct format gungraun_console_format = {
    .name = "gungraun-console",
    .source = GUNGRAUN_SOURCE,
    .title = "Gungraun or iai-callgrind output",
    .command = "cargo bench > results.txt 2>&1",
    .recognises_text = recognises,
    .parse_text = parse,
};
