#include "report/labels.h"

#include <math.h>
#include <string.h>

#include "base/escape.h"
#include "base/timestamp.h"
#include "base/utf8.h"

enum { SHORT_SHA = 10 };

void label_fields_add(struct label_fields *fields, const struct row *row)
{
    fields->first = fields->first ? fields->first : row;
    fields->source |= !text_equal(row->source, fields->first->source);
    fields->runtime |= !text_equal(row->runtime, fields->first->runtime);
    fields->host |= !text_equal(row->host->label, fields->first->host->label);
    if (!row_is_failure(row)) {
        fields->first_metric = text_or(fields->first_metric, row->metric);
        fields->metric |= !text_equal(row->metric, fields->first_metric);
    }
}

/* " (node, median_ns)", or nothing. */
static const char *label_suffix(struct arena *arena, const struct row *row,
                                const struct label_fields *fields)
{
    struct strings details = { 0 };

    if (fields->source)
        strings_add(arena, &details, row->source);
    if (fields->runtime)
        strings_add(arena, &details, row->runtime);
    if (fields->metric && !row_is_failure(row))
        strings_add(arena, &details, row->metric);
    /* A variant already names its job, and is shorter. */
    if (fields->host && row->host->label && !row->run->variant)
        strings_add(arena, &details, row->host->label);
    return details.count ? arena_printf(arena, " (%s)", strings_join(arena, &details, ", ")) : "";
}

struct node *add_series_cell(struct node *table_row, const struct row *row,
                             const struct label_fields *fields)
{
    struct node *cell = add_cell(table_row, row->name);
    const char *suffix = label_suffix(table_row->document->arena, row, fields);

    cell->is_name = true;
    if (*suffix)
        add_span(cell, TONE_MUTED, suffix)->is_name = true;
    return cell;
}

const char *series_label(struct arena *arena, const struct row *row,
                         const struct label_fields *fields, size_t columns)
{
    return arena_printf(arena, "%s%s", utf8_shorten(arena, row->name, columns),
                        utf8_shorten(arena, label_suffix(arena, row, fields), columns));
}

/* Two decimals, and more where those would show a ratio that is not 1 as 1, or as 0. */
static const char *ratio_digits(struct arena *arena, double ratio, bool near_one_matters)
{
    if (ratio >= 100 || (ratio < 0.1 && ratio != 0))
        return arena_printf(arena, ratio >= 100 && ratio < 1e6 ? "%.0f" : "%.2g", ratio);
    return arena_printf(arena, "%.*f", near_one_matters && fabs(ratio - 1) < 0.005 ? 3 : 2, ratio);
}

const char *ratio_text(struct arena *arena, double ratio)
{
    return isfinite(ratio) ? arena_printf(arena, "×%s", ratio_digits(arena, ratio, false)) : "-";
}

const char *interval_text(struct arena *arena, double low, double high, bool is_change)
{
    if (!isfinite(low) || !isfinite(high))
        return "-";
    return arena_printf(arena, "%s to %s", ratio_digits(arena, low, is_change),
                        ratio_digits(arena, high, is_change));
}

void add_change_plot(struct node *table_row, struct chart_ratio ratio, enum tone tone,
                     enum better better)
{
    struct chart chart = { CHART_RATIO, .ratio = ratio, .better = better };

    add_chart(add_cell(table_row, NULL), NULL, &chart)->tone = tone ? tone : TONE_MUTED;
}

const char *short_sha(struct arena *arena, const char *sha)
{
    size_t length = strspn(sha, "0123456789abcdef");

    /* Made-up SHAs that differ only at the end, and labels, are shown whole. */
    if (sha[length] != '\0' || length <= SHORT_SHA || strspn(sha, "0") >= SHORT_SHA)
        return sha;
    return arena_strndup(arena, sha, SHORT_SHA);
}

const char *commit_label(struct arena *arena, const struct provenance *run)
{
    return run->sha ? short_sha(arena, run->sha) : text_or(run->run_id, "-");
}

const char *day_text(struct arena *arena, const struct provenance *run)
{
    return run->run_at ? arena_strndup(arena, timestamp_text(arena, run->run_at), 10) : "-";
}

const char *commit_link(const struct document *document, const struct provenance *run)
{
    struct buf url = { 0 };

    if (!url_is_web(document->commit_url) || !run->sha)
        return url_is_web(run->run_url) ? run->run_url : NULL;
    buf_add(&url, document->commit_url);
    escape_url(&url, run->sha);
    return buf_finish(&url, document->arena);
}

void link_commit(struct node *node, const struct provenance *run)
{
    node->text = commit_label(node->document->arena, run);
    node->url = commit_link(node->document, run);
    node->is_code = true;
}

const char *commit_url_of(struct arena *arena, const struct provenance *run)
{
    static const char *const paths[][2] = { { "/actions/runs/", "/commit/" },
                                            { "/-/pipelines/", "/-/commit/" },
                                            { "/-/jobs/", "/-/commit/" },
                                            { "/commit/", "/commit/" } };

    for (size_t i = 0; url_is_web(run->run_url) && i < COUNT_OF(paths); i++) {
        const char *end = strstr(run->run_url, paths[i][0]);

        if (end)
            return arena_printf(arena, "%.*s%s", (int)(end - run->run_url), run->run_url,
                                paths[i][1]);
    }
    return NULL;
}
