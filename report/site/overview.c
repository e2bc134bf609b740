/* A site's first page. */
#include "report/runtimes.h"
#include "report/site/parts.h"
#include "report/site/series_table.h"

enum { INDEXES_SHOWN = 2, REGRESSIONS_SHOWN = 8 };

static void add_index(const struct site_builder *site, struct node *parent, size_t index)
{
    const struct site_content *content = site->content;
    struct arena *arena = parent->document->arena;
    const struct timeline *timeline = &content->indexes.trends.timelines.items[index];
    const struct suite_trend *suite = content->indexes.suites[index];
    const char *measure = timeline_measure(content->trends.timelines.items[suite->first].row->unit);
    struct label_fields fields = timeline_label_fields(&content->indexes.trends.timelines);
    struct row named = *timeline->row;

    named.name = arena_printf(
        arena, "%s, %zu series",
        text_or(measure, timeline->treatment.better == BETTER_LOWER ? "Time" : "Throughput"),
        suite->count);
    site_add_history(parent, series_label(arena, &named, &fields, ROW_NAME_LIMIT),
                     site->index_scripts[index]);
}

/* The largest suites that are still measured come first. */
static size_t rank_of_index(const struct site_builder *site, size_t index)
{
    const struct suite_indexes *indexes = &site->content->indexes;

    return site_is_retired(site, &indexes->trends.timelines.items[index])
               ? 0
               : indexes->suites[index]->count;
}

static void add_indexes(const struct site_builder *site, struct node *root)
{
    const struct suite_indexes *indexes = &site->content->indexes;
    size_t count = indexes->trends.timelines.count;
    bool *is_added = ARENA_ARRAY(root->document->arena, bool, count);

    if (count == 0)
        return;

    struct node *parent = add_section(root, "Suite index");

    add_sentence(parent, "The geometric mean of the benchmarks, where the first runs are 100.")
        ->tone = TONE_MUTED;
    for (size_t shown = 0; shown < count; shown++) {
        size_t largest = 0;

        for (size_t i = 1; i < count; i++)
            if (is_added[largest] ||
                (!is_added[i] && rank_of_index(site, i) > rank_of_index(site, largest)))
                largest = i;
        if (shown == INDEXES_SHOWN)
            parent =
                add_fold(parent, arena_printf(root->document->arena, "%zu more", count - shown));
        is_added[largest] = true;
        add_index(site, parent, largest);
    }
}

static void add_summary(const struct site_builder *site, struct node *root)
{
    const struct site_content *content = site->content;
    const struct measured *measured = &content->branch->measured;
    const struct provenance *newest = measured->items[measured->count - 1].run;
    const char *subject = commit_log_subject(&content->branch->log, newest->sha);
    struct arena *arena = root->document->arena;
    size_t open = site_open_regressions(content);
    size_t runs = measured->items[measured->count].runs_before;
    bool is_young = !open && measured->count < FEWEST_COMMITS_FOR_CHANGE;
    struct node *headline =
        add_headline(root, NULL,
                     open       ? TONE_BAD
                     : is_young ? TONE_PLAIN
                                : TONE_GOOD,
                     arena_printf(arena, "%s regression%s%s%s",
                                  open       ? arena_printf(arena, "%zu open", open)
                                  : is_young ? "Too few commits yet to show"
                                             : "No open",
                                  text_plural(open), content->branch_name ? " on " : "",
                                  text_or(content->branch_name, "")));
    struct node *latest = add_fact(headline, "latest", "");

    link_commit(add_span(latest, TONE_PLAIN, NULL), newest);
    add_span(latest, TONE_PLAIN, arena_printf(arena, " %s", text_or(subject, "")));
    add_sentence(headline, "%zu benchmark%s in %s%zu run%s, from %s to %s", site->benchmark_count,
                 text_plural(site->benchmark_count),
                 content->branch->has_older ? "only the newest " : "", runs, text_plural(runs),
                 day_text(arena, measured->items[0].run), day_text(arena, newest))
        ->label = "history";
}

static void add_open_regressions(const struct site_builder *site, struct node *root)
{
    struct regressions listed = site->content->regressions;
    size_t open = site_open_regressions(site->content);

    if (open == 0)
        return;

    struct node *section = add_section(root, "Open regressions");

    listed.count = open < REGRESSIONS_SHOWN ? open : REGRESSIONS_SHOWN;
    site_add_regressions(site, section, listed, true);
    listed.items += listed.count;
    listed.count = open - listed.count;
    if (listed.count)
        site_add_regressions(
            site, add_fold(section, arena_printf(root->document->arena, "%zu more", listed.count)),
            listed, true);
}

void site_fill_overview(const struct site_builder *site, struct node *root)
{
    const struct runtime_comparisons *runtimes = &site->content->runtimes;

    add_summary(site, root);
    add_indexes(site, root);
    add_open_regressions(site, root);

    struct node *section =
        runtimes->count ? site_add_runtimes_section(site, root, "Runtimes side by side") : NULL;

    for (size_t i = 0; i < runtimes->count; i++)
        add_fact(section, NULL, runtimes_summary(root->document->arena, &runtimes->items[i]))->url =
            "runtimes.html";
    site_add_noisiest(site, root);
    site_add_all_series(site, add_section(root, "Benchmarks"), WITH_SPARKLINES);
}
