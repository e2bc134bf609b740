/* The tree that Divan prints, with the columns fastest, slowest, median, mean, samples and iters.
 */
#include <math.h>
#include <string.h>

#include "ingester/crash.h"
#include "ingester/format.h"
#include "ingester/measure.h"
#include "ingester/scan.h"

#define BAR "│"

enum column { FASTEST, SLOWEST, MEDIAN, MEAN, SAMPLES, ITERATIONS, COLUMN_COUNT };
enum { INDENT = 3, DEEPEST = 64, SIGNIFICANT_DIGITS = 4 };

/* A line's cells. The first also holds the branches and the name. */
struct cells {
    const char *at[COLUMN_COUNT];
};

struct tree {
    const char *path[DEEPEST];
    bool is_last[DEEPEST];
    size_t depth; /* of the latest node; the root's is 0 */
    bool is_open;
    bool counts_memory;  /* its allocator is Divan's, which leaves out what is zero */
    bool is_leaf;        /* the latest node is no parent */
    bool awaits_figures; /* a leaf's name is printed before it runs */
    bool has_result;     /* the lines that follow add to the current benchmark */
    bool has_allocations;
    const char *section; /* such as "alloc:" */
    const char *panic;
};

static bool split(struct arena *arena, const char *line, struct cells *cells)
{
    const char *end = line + strlen(line);
    size_t column = COLUMN_COUNT - 1;

    for (const char *at = end; column > 0 && at-- > line;) {
        if (text_starts_with(at, BAR)) {
            const char *start = at + strlen(BAR);

            cells->at[column--] =
                text_trim(arena, arena_strndup(arena, start, (size_t)(end - start)));
            end = at;
        }
    }
    while (end > line && end[-1] == ' ')
        end--;
    cells->at[FASTEST] = arena_strndup(arena, line, (size_t)(end - line));
    return column == 0;
}

static bool is_heading(struct scan *scan)
{
    return strstr(scan->line, " fastest ") && strstr(scan->line, BAR " slowest ");
}

static bool recognises(const struct input *in)
{
    return scan_any_line(in->text, "slowest", is_heading);
}

/* Where the first column starts: after the last gap in the first cell, or else at its start. */
static const char *last_part(const char *cell)
{
    for (const char *at = cell + strlen(cell); at - cell >= 2; at--)
        if (at[-1] == ' ' && at[-2] == ' ')
            return at;
    return cell;
}

/* Divan keeps four digits, and then drops the zeros at their end. */
static bool figure_in(struct arena *arena, const char *cell, struct measure *out)
{
    struct scan scan = scan_start(arena, cell);

    if (!scan_next_line(&scan) || !scan_number(&scan, &out->value) || out->value < 0)
        return false;
    out->rounded_to =
        fmin(scan.last_digit, pow(10, floor(log10(fmax(out->value, 1))) + 1 - SIGNIFICANT_DIGITS));
    scan_word(&scan, &out->unit);
    return scan_end(&scan);
}

static bool time_in(struct arena *arena, const char *metric, const char *cell, struct measure *out)
{
    if (!figure_in(arena, cell, out))
        return false;

    const char *unit = text_equal(out->unit, "m")   ? "min"
                       : text_equal(out->unit, "d") ? "day"
                                                    : out->unit;

    *out = measure_printed(metric, out->value, out->rounded_to, unit);
    return text_equal(out->unit, "ns");
}

static const char *name_of(struct arena *arena, const struct tree *tree)
{
    struct strings path = { (const char **)tree->path, tree->depth + 1 };

    return strings_join(arena, &path, "::");
}

static bool read_times(struct reader *reader, struct tree *tree, const struct cells *cells)
{
    static const char *const metrics[] = { "min_ns", "max_ns", METRIC_MEDIAN_NS, METRIC_MEAN_NS };
    struct measure times[COUNT_OF(metrics)];
    struct summary summary = summary_of((struct samples){ 0 });
    struct scan count = scan_start(reader->scratch, cells->at[SAMPLES]);

    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        if (!time_in(reader->scratch, metrics[i], i ? cells->at[i] : last_part(cells->at[i]),
                     &times[i]))
            return false;
    if (!scan_next_line(&count) || !scan_count(&count, &summary.n))
        return false;
    reader_begin(reader, name_of(reader->scratch, tree));
    for (size_t i = MEDIAN; i <= MEAN; i++) {
        reader->rounded_to = times[i].rounded_to;
        reader_sampled(reader, metrics[i], times[i].value, "ns", BETTER_LOWER, &summary);
    }
    measure_write(reader, times[FASTEST]);
    measure_write(reader, times[SLOWEST]);
    tree->awaits_figures = tree->has_allocations = false;
    tree->has_result = true;
    tree->section = NULL;
    return true;
}

/* "1.5 GB/s", "20 Mitem/s" or "3 KHz". */
static void add_rate(struct reader *reader, struct measure rate)
{
    static const char *const kinds[][3] = { { "B/s", "bytes_per_second", "bytes/s" },
                                            { "item/s", "items_per_second", "items/s" },
                                            { "char/s", "chars_per_second", "chars/s" },
                                            { "Hz", "cycles_per_second", "cycles/s" } };
    static const char prefixes[] = "KMGTP";
    const char *prefix = *rate.unit ? strchr(prefixes, *rate.unit) : NULL;
    bool is_binary = prefix && text_starts_with(rate.unit + 1, "iB");
    double scale = prefix ? pow(is_binary ? 1024 : 1000, (double)(prefix - prefixes + 1)) : 1;

    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(rate.unit + (prefix != NULL) + is_binary, kinds[i][0]))
            measure_write(reader, (struct measure){ kinds[i][1], rate.value * scale, kinds[i][2],
                                                    BETTER_HIGHER, rate.rounded_to * scale });
}

/* Under a result come its rates, then sections of a title, a count and a size. */
static void read_detail(struct reader *reader, struct tree *tree, const struct cells *cells)
{
    static const char *const sections[][3] = {
        { "alloc:", METRIC_ALLOCATIONS, METRIC_ALLOCATED_BYTES },
        { "max alloc:", "peak_heap_blocks", "peak_heap_bytes" },
        { "grow:", "reallocations", "reallocated_bytes" },
    };
    struct measure figure;

    if (text_ends_with(cells->at[FASTEST], ":"))
        tree->section = last_part(cells->at[FASTEST]);
    if (!figure_in(reader->scratch, cells->at[MEDIAN], &figure))
        return;
    if (!tree->section)
        add_rate(reader, figure);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (!text_equal(tree->section, sections[i][0]))
            continue;
        measure_write(reader, *figure.unit
                                  ? measure_printed(sections[i][2], figure.value, figure.rounded_to,
                                                    figure.unit)
                                  : (struct measure){ sections[i][1], figure.value, "count",
                                                      BETTER_LOWER, figure.rounded_to });
        tree->has_allocations |= i == 0;
    }
}

static void close_node(struct reader *reader, struct tree *tree)
{
    if (tree->has_result && tree->counts_memory && !tree->has_allocations) {
        reader->rounded_to = 0;
        reader_metric(reader, METRIC_ALLOCATIONS, 0, "count", BETTER_LOWER);
        reader_metric(reader, METRIC_ALLOCATED_BYTES, 0, "bytes", BETTER_LOWER);
    }
    if (tree->awaits_figures) {
        reader_begin(reader, name_of(reader->scratch, tree));
        reader_failure(reader, text_or(tree->panic, "the run stopped in this benchmark"));
    }
    tree->has_result = tree->awaits_figures = false;
}

/* What follows the line's branches, or NULL where it has none. */
static const char *after_branches(const char *line, size_t *depth, bool *is_last)
{
    for (*depth = 1; *depth < DEEPEST; ++*depth) {
        const char *last = text_after(line, "╰─ ");
        const char *name = text_or(last, text_after(line, "├─ "));

        *is_last = last != NULL;
        line = text_or(text_after(line, BAR "  "), text_after(line, "   "));
        if (name || !line)
            return name;
    }
    return NULL;
}

static bool read_node(struct reader *reader, struct scan *scan, struct tree *tree, const char *text,
                      struct error *err)
{
    struct arena *arena = reader->scratch;
    struct cells cells;
    bool has_cells = split(arena, text, &cells);
    const char *cell = has_cells ? cells.at[FASTEST] : text;
    bool is_ignored = has_cells && text_equal(last_part(cell), "(ignored)");
    bool has_figures = has_cells && *cells.at[SLOWEST] && !text_equal(cells.at[SLOWEST], "slowest");
    const char *gap = strstr(cell, "  ");
    const char *end = has_figures || is_ignored ? last_part(cell) : gap;

    tree->is_leaf = !has_cells || is_ignored || *cells.at[SLOWEST];
    tree->path[tree->depth] = text_trim(
        arena, end && tree->is_leaf ? arena_strndup(arena, cell, (size_t)(end - cell)) : cell);
    tree->awaits_figures = tree->is_leaf && !is_ignored;
    if (is_ignored) {
        reader_begin(reader, name_of(arena, tree));
        measure_skip(reader, "ignored");
    }
    if (has_figures ? !read_times(reader, tree, &cells) : !has_cells && strstr(text, BAR))
        return scan_expected(scan, "four times and the numbers of samples and iterations", err);
    return true;
}

static bool is_complete(const struct tree *tree)
{
    for (size_t i = 1; i <= tree->depth; i++)
        if (!tree->is_last[i])
            return false;
    return tree->is_leaf;
}

static bool close_tree(struct reader *reader, struct scan *scan, struct tree *tree,
                       struct error *err)
{
    bool is_cut = tree->is_open && !tree->awaits_figures && !is_complete(tree);

    close_node(reader, tree);
    *tree = (struct tree){ 0 };
    return !is_cut || scan_expected(scan, "the rest of the tree", err);
}

static bool counts_memory(struct scan ahead)
{
    while (scan_next_plain_line(&ahead) && !is_heading(&ahead))
        if (strstr(ahead.line, " alloc: "))
            return true;
    return false;
}

/* After a crash the next target's heading may go on from the name of the benchmark that crashed. */
static void open_tree(struct reader *reader, struct scan *scan, struct tree *tree, const char *cell)
{
    const char *name = text_trim(
        reader->scratch, arena_strndup(reader->scratch, cell, (size_t)(last_part(cell) - cell)));

    tree->path[0] = last_part(name);
    tree->is_open = true;
    tree->counts_memory = counts_memory(*scan);
    reader_report(reader, NULL);
}

static bool read_line(struct reader *reader, struct scan *scan, struct tree *tree,
                      struct error *err)
{
    struct cells cells;
    size_t depth = 0;
    bool is_last = false;
    bool has_cells = split(reader->scratch, scan->line, &cells);
    const char *node = tree->is_open ? after_branches(scan->line, &depth, &is_last) : NULL;
    struct lines following = scan->lines;

    if (node && depth <= tree->depth + !tree->is_leaf) {
        close_node(reader, tree);
        tree->depth = depth;
        tree->is_last[depth] = is_last;
        if (!read_node(reader, scan, tree, node, err))
            return false;
    } else if (node && !is_complete(tree)) {
        return scan_expected(scan, "a branch of the tree above", err);
    } else if (has_cells && tree->has_result && !text_equal(cells.at[SLOWEST], "slowest")) {
        read_detail(reader, tree, &cells);
    } else if (has_cells && tree->awaits_figures) {
        read_times(reader, tree, &cells); /* what the benchmark printed came between */
    }
    if (tree->awaits_figures && !tree->panic && strstr(scan->line, " panicked at "))
        tree->panic = lines_next(reader->scratch, &following);
    if (has_cells && text_equal(cells.at[SLOWEST], "slowest")) {
        if (!close_tree(reader, scan, tree, err))
            return false;
        open_tree(reader, scan, tree, cells.at[FASTEST]);
    } else if (!tree->awaits_figures && is_complete(tree) && !has_cells && !scan_end(scan)) {
        return close_tree(reader, scan, tree, err);
    }
    return true;
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    struct scan scan = scan_start(reader->scratch, in->text);
    struct tree tree = { 0 };
    struct cargo_run run = { 0 }; /* sees a target that dies before it prints a tree */
    const char *none = NULL;

    while (scan_next_plain_line(&scan)) {
        if (!read_line(reader, &scan, &tree, err))
            return false;
        if (tree.has_result)
            run = (struct cargo_run){ .target = run.target };
        else if (!tree.awaits_figures)
            cargo_watch(reader, &run, scan.line, &none);
    }
    if (!close_tree(reader, &scan, &tree, err))
        return false;
    cargo_end_target(reader, &run, &none);
    return true;
}

const struct format divan_format = {
    .name = "divan",
    .source = "divan",
    .title = "Divan output",
    .command = "cargo bench > results.txt 2>&1",
    .recognises_text = recognises,
    .parse_text = parse,
};
