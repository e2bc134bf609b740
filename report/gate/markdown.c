#include "report/gate/report.h"

#include <math.h>
#include <string.h>

#include "base/escape.h"
#include "base/number.h"
#include "base/utf8.h"
#include "report/gate/phrases.h"

enum {
    NAME_COLUMNS = 100,
    SENTENCE_BYTES = 500,
    SPARK_RUNS = 15,
    MOST_OPEN_ROWS = 15, /* a comment stays short; the rest is folded */
    MOST_EXPLAINED = 5,
    CLOSING_BYTES = 300 /* a table's heading, the fold, and the count of rows left out */
};

struct page {
    struct arena *arena;
    const struct verdict *verdict;
    struct distinctions distinctions;
    struct buf *out;
    size_t end; /* the length of `out` that rows must stay within */
};

/* Bounded in bytes, because combining marks take no columns. */
static void add_text(struct arena *arena, struct buf *out, const char *text)
{
    size_t length = utf8_prefix(text, SENTENCE_BYTES);

    escape_markdown(out, text[length] ? arena_printf(arena, "%.*s…", (int)length, text) : text);
}

/* Takes back what was added since `start` if it went past `end`. */
static bool fits(struct buf *out, size_t start, size_t end)
{
    if (out->length <= end)
        return true;
    buf_set_length(out, start);
    return false;
}

/* The last runs of the baseline, a gap, and the runs under test. */
static void add_sparkline(struct buf *out, const struct result *result)
{
    static const char *const bars[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
    const struct series_rows *sides[] = { &result->past, &result->head };
    size_t firsts[COUNT_OF(sides)];
    double low = INFINITY;
    double high = -INFINITY;

    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        firsts[side] = sides[side]->count > SPARK_RUNS ? sides[side]->count - SPARK_RUNS : 0;
        for (size_t i = firsts[side]; i < sides[side]->count; i++) {
            low = fmin(low, sides[side]->items[i]->value);
            high = fmax(high, sides[side]->items[i]->value);
        }
    }

    /* Without a least range, a 1% wobble would fill the whole height. */
    double range = fmax(high - low, 0.1 * fabs(high));

    for (size_t side = 0; result->past.count && side < COUNT_OF(sides); side++) {
        buf_add(out, side && result->head.count ? "&nbsp;" : "");
        for (size_t i = firsts[side]; i < sides[side]->count; i++) {
            double height = (sides[side]->items[i]->value - low) / range;

            buf_add(out, bars[isfinite(height) ? lround(height * 7) : 0]);
        }
    }
}

static bool add_row(const struct page *page, const struct result *result)
{
    struct arena *arena = page->arena;
    struct buf *out = page->out;
    const struct finding *finding = &result->finding;
    const char *weight = finding->status <= STATUS_SUSPECT && !result->warn_only ? "**" : "";
    const char *cells[] = {
        phrase_series(arena, result->row, &page->distinctions, NAME_COLUMNS),
        number_with_unit(arena, finding->base, result->row->unit),
        number_with_unit(arena, finding->head, result->row->unit),
        phrase_ratio(arena, finding->ratio),
        phrase_interval(arena, finding),
        phrase_runs(arena, result),
        phrase_samples(arena, result),
    };
    size_t start = out->length;

    buf_printf(out, "| %s%s%s | ", weight, phrase_status(arena, result), weight);
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        add_text(arena, out, text_equal(cells[i], "-") ? "" : cells[i]);
        buf_add(out, " | ");
    }
    add_sparkline(out, result);
    buf_add(out, " |\n");
    return fits(out, start, page->end);
}

/* Gives the index of the first result that was not written. */
static size_t add_table(const struct page *page, size_t first, size_t last)
{
    buf_add(page->out,
            "\n| Status | Benchmark | Base | Head | Ratio | Interval | Runs | Samples | History |\n"
            "|---|---|--:|--:|--:|---|--:|--:|---|\n");
    while (first < last && add_row(page, &page->verdict->results[first]))
        first++;
    return first;
}

static void add_explanation(const struct page *page, const struct result *result)
{
    struct buf *out = page->out;
    size_t start = out->length;

    buf_add(out, "- **");
    add_text(page->arena, out,
             text_trim(page->arena,
                       phrase_series(page->arena, result->row, &page->distinctions, NAME_COLUMNS)));
    buf_add(out, "**: ");
    add_text(page->arena, out, phrase_reason(page->arena, result));
    buf_add_char(out, '\n');
    for (size_t i = 0; i < result->leads.count; i++) {
        buf_add(out, "  - ");
        add_text(page->arena, out, result->leads.items[i]);
        buf_add_char(out, '\n');
    }
    fits(out, start, page->end);
}

static void add_results(const struct page *page)
{
    const struct verdict *verdict = page->verdict;
    size_t changed =
        verdict->count - verdict->by_status[STATUS_NEW] - verdict->by_status[STATUS_UNCHANGED];
    size_t written = 0;

    if (changed) {
        written = add_table(page, 0, changed < MOST_OPEN_ROWS ? changed : MOST_OPEN_ROWS);
        buf_add_char(page->out, '\n');
    }
    for (size_t i = 0; i < written && i < MOST_EXPLAINED; i++)
        add_explanation(page, &verdict->results[i]);
    if (written == verdict->count)
        return;
    buf_printf(page->out, "\n<details><summary>%zu %sseries</summary>\n", verdict->count - written,
               written ? "more " : "");
    written = add_table(page, written, verdict->count);
    if (written < verdict->count)
        buf_printf(page->out, "\n%zu more rows were left out to fit; the JSON report has all.\n",
                   verdict->count - written);
    buf_add(page->out, "\n</details>\n");
}

static bool is_plain_link(const char *url)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~:/?=&%+";

    return url && (text_starts_with(url, "https://") || text_starts_with(url, "http://")) &&
           url[strspn(url, allowed)] == '\0' && strlen(url) < SENTENCE_BYTES;
}

static void add_side(struct arena *arena, const char *label, const struct side *side,
                     struct buf *out)
{
    const char *url = side->run_count ? side->runs[side->run_count - 1]->run_url : NULL;

    buf_printf(out, "- %s: ", label);
    add_text(arena, out, phrase_side(arena, side));
    if (is_plain_link(url))
        buf_printf(out, " ([latest run](%s))", url);
    buf_add_char(out, '\n');
}

static void add_list(struct arena *arena, const char *label, const struct strings *texts,
                     size_t end, struct buf *out)
{
    for (size_t i = 0; i < texts->count; i++) {
        size_t start = out->length;

        buf_printf(out, "- %s: ", label);
        add_text(arena, out, texts->items[i]);
        buf_add_char(out, '\n');
        if (!fits(out, start, end))
            return;
    }
}

void report_markdown(const struct verdict *verdict, size_t limit, struct buf *out)
{
    static const char *const titles[] = { "✅ Pass", "❌ Fail", "⏳ Inconclusive", "➖ No baseline" };
    struct arena arena = { 0 };
    struct strings notes = phrase_notes(&arena, verdict);
    struct page page = { &arena, verdict, distinctions_of(verdict), out, 0 };
    struct buf provenance = { 0 };

    buf_add_char(&provenance, '\n');
    add_side(&arena, "Base", &verdict->base, &provenance);
    add_side(&arena, "Head", &verdict->head, &provenance);
    add_list(&arena, "Note", &notes, limit / 4, &provenance);
    add_list(&arena, "Warning", &verdict->warnings, limit / 4, &provenance);
    page.end = out->length + limit - provenance.length - CLOSING_BYTES;

    buf_printf(out, "**%s:** ", titles[verdict->outcome]);
    add_text(&arena, out, verdict_sentence(&arena, verdict));
    buf_add(out, ".\n");
    if (verdict->next_step) {
        buf_add(out, "\nNext: ");
        add_text(&arena, out, verdict->next_step);
        buf_add(out, ".\n");
    }
    add_results(&page);
    buf_add(out, provenance.data);
    buf_release(&provenance);
    arena_release(&arena);
}
