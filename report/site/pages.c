/* What each page of a site says. */
#include <math.h>

#include "base/escape.h"
#include "base/number.h"
#include "report/regressions.h"
#include "report/runtimes.h"
#include "report/site/builder.h"

enum {
    INDEXES_SHOWN = 2,
    NOISIEST_SHOWN = 8,
    REGRESSIONS_SHOWN = 8,
    CHANGES_SHOWN = 3,
    CHANGES_LISTED = 1000
};

/* The page of the benchmark at a commit, from the top; NULL if there is none. */
static const char *link_to(const struct site_builder *site, const char *source, const char *name,
                           const char *sha)
{
    const struct site_benchmark *benchmark = site_benchmark_of(site, source, name);
    struct buf url = { 0 };

    if (!benchmark || !sha)
        return benchmark ? benchmark->path : NULL;
    buf_printf(&url, "%s#commit=", benchmark->path);
    escape_url(&url, short_sha(site->arena, sha));
    return buf_finish(&url, site->arena);
}

static struct node *name_cell(const struct node *table, const struct node *row)
{
    struct node *cell = row->first;

    for (size_t i = 0; !table->layout->columns[i].names_row; i++)
        cell = cell->next;
    return cell;
}

/* The first table that follows a node. */
static const struct node *table_from(const struct node *node)
{
    while (node->kind != NODE_TABLE)
        node = node->next;
    return node;
}

static void add_regressions(const struct site_builder *site, struct node *parent,
                            struct regressions listed, bool with_links)
{
    struct node *group = add_group(parent);
    const struct regression *one = listed.items;

    add_regressions_table(group, &listed, site->content->now);
    for (struct node *row = table_from(group->first)->first; row; row = row->next, one++) {
        if (!one->id)
            row->first->text = "-";
        if (with_links)
            name_cell(table_from(group->first), row)->url =
                one->name ? link_to(site, one->source, one->name, one->sha) : "charts.html";
    }
}

/* Newest first. */
static void add_changes(const struct site_builder *site, struct node *parent,
                        struct changes changes, bool with_links)
{
    struct trends trends = site->content->trends;
    struct node *group = add_group(parent);
    size_t left = changes.count;

    trends.changes = changes;
    add_changes_table(group, &trends, true);
    for (struct node *row = table_from(group->first)->first; row; row = row->next) {
        const struct change *change = &changes.items[--left];
        const struct row *named = change->timeline->row;
        struct node *cell = name_cell(table_from(group->first), row);

        if (!with_links) {
            cell->text = change->with_suite ? "whole suite" : "this one";
            cell->first = cell->last = NULL;
        } else if (!change->member_count) {
            cell->url = link_to(site, named->source, named->name, change->at->run->sha);
        }
    }
}

static bool is_gated(const struct timeline *timeline)
{
    return timeline->treatment.action != ACTION_IGNORE && timeline->treatment.better != BETTER_NONE;
}

static bool is_retired(const struct site_builder *site, const struct timeline *timeline)
{
    return timeline_is_retired(timeline, &site->content->branch->measured);
}

static const char *noise_text(struct arena *arena, double noise)
{
    return isfinite(noise) ? arena_printf(arena, "±%.*f%%", noise < 0.1, 100 * noise) : "-";
}

static void add_history(struct node *parent, const char *caption, const char *script)
{
    add_chart(parent, caption, &(struct chart){ CHART_HISTORY, .script = script });
}

static const char *series_orders[] = { "Latest change first", "Most worsened first",
                                       "Most improved first", "Noisiest first" };

static void add_last_change(struct node *row, const struct trend *trend, double *keys)
{
    struct arena *arena = row->document->arena;
    struct node *cell = add_cell(row, NULL);

    if (trend->changes.count == 0)
        return;

    const struct change *last = &trend->changes.items[trend->changes.count - 1];

    add_span(cell, change_tone(last),
             arena_printf(arena, "%s %s", ratio_text(arena, last->ratio),
                          text_or(change_direction(last), "")));
    add_span(cell, TONE_MUTED, arena_printf(arena, " %s", day_text(arena, last->at->run)));
    keys[0] = -1 - (double)last->commit;
    for (size_t i = 0; i < trend->changes.count; i++)
        keys[2] += trend->changes.items[i].size;
    keys[1] = -keys[2];
}

enum series_look { WITH_SPARKLINES, WITH_CHARTS };

static struct node *add_series_table(const struct site_builder *site, struct node *parent,
                                     const size_t *chosen, size_t count, enum series_look look)
{
    static const struct table_column columns[] = {
        { "benchmark", .names_row = true }, { "latest", .is_number = true },
        { "noise", .is_number = true },     { .heading = "last change" },
        { .heading = "history" },
    };
    const struct trends *trends = &site->content->trends;
    struct arena *arena = parent->document->arena;
    struct node *table = add_table(parent, columns, COUNT_OF(columns) - (look == WITH_CHARTS));
    struct label_fields fields = { 0 };
    bool has_parallel_hosts = false;

    for (size_t i = 0; i < count; i++) {
        label_fields_add(&fields, trends->timelines.items[chosen[i]].row);
        has_parallel_hosts |= trends->timelines.items[chosen[i]].host_group > 0;
    }
    fields.host &= has_parallel_hosts;
    for (size_t i = 0; i < count; i++) {
        const struct timeline *timeline = &trends->timelines.items[chosen[i]];
        const struct row *newest = timeline->row;
        struct node *row = add_row(table);
        double *keys = ARENA_ARRAY(arena, double, COUNT_OF(series_orders));
        double noise = trend_noise(&trends->series[chosen[i]]);
        struct node *name = add_series_cell(row, newest, &fields);

        name->url = link_to(site, newest->source, newest->name, NULL);
        if (is_retired(site, timeline))
            add_span(name, TONE_MUTED,
                     arena_printf(arena, " until %s", day_text(arena, newest->run)));
        add_cell(row, number_with_unit(arena, newest->value, newest->unit));
        add_cell(row, noise_text(arena, noise));
        add_last_change(row, &trends->series[chosen[i]], keys);
        keys[0] += is_retired(site, timeline) ? (double)trends->timelines.commit_count + 1 : 0;
        keys[3] = -noise;
        row->sort_keys = keys;
        if (look == WITH_CHARTS)
            add_history(row, NULL, site->series_scripts[chosen[i]]);
        else
            add_chart(add_cell(row, NULL), NULL,
                      &(struct chart){ CHART_SPARKLINE,
                                       .runs = timeline_chart(arena, trends, chosen[i]),
                                       .better = timeline->treatment.better });
    }
    return table;
}

/* Each benchmark's gated series, or its first if it has none. */
static size_t *main_series(const struct site_builder *site, struct arena *arena, size_t *count)
{
    const struct timelines *timelines = &site->content->trends.timelines;
    size_t *chosen = ARENA_ARRAY(arena, size_t, timelines->count);

    *count = 0;
    for (size_t i = 0; i < site->benchmark_count; i++) {
        const struct site_benchmark *benchmark = &site->benchmarks[i];
        size_t before = *count;

        for (size_t k = 0; k < benchmark->count; k++)
            if (is_gated(&timelines->items[benchmark->timelines[k]]))
                chosen[(*count)++] = benchmark->timelines[k];
        if (*count == before)
            chosen[(*count)++] = benchmark->timelines[0];
    }
    return chosen;
}

static void add_all_series(const struct site_builder *site, struct node *parent,
                           enum series_look look)
{
    size_t count;
    const size_t *chosen = main_series(site, parent->document->arena, &count);

    add_series_table(site, parent, chosen, count, look)->layout->orders =
        (struct strings){ series_orders, COUNT_OF(series_orders) };
}

static void add_noisiest(const struct site_builder *site, struct node *root)
{
    const struct trend *series = site->content->trends.series;
    size_t count;
    size_t *chosen = main_series(site, root->document->arena, &count);
    size_t found = 0;

    for (size_t i = count; i-- > 0;)
        if (is_retired(site, &site->content->trends.timelines.items[chosen[i]]))
            chosen[i] = chosen[--count];
    for (; found < NOISIEST_SHOWN && found < count; found++) {
        for (size_t i = found + 1; i < count; i++) {
            size_t other = chosen[i];

            if (trend_noise(&series[other]) > fmax(0, trend_noise(&series[chosen[found]]))) {
                chosen[i] = chosen[found];
                chosen[found] = other;
            }
        }
        if (!(trend_noise(&series[chosen[found]]) > 0))
            break;
    }
    if (found == 0)
        return;

    struct node *section = add_section(root, "Noisiest series");

    add_sentence(section, "Nineteen in twenty runs fall within the noise.")->tone = TONE_MUTED;
    add_series_table(site, section, chosen, found, WITH_SPARKLINES);
}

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
    add_history(parent, series_label(arena, &named, &fields, ROW_NAME_LIMIT),
                site->index_scripts[index]);
}

/* The largest suites that are still measured come first. */
static size_t rank_of_index(const struct site_builder *site, size_t index)
{
    const struct suite_indexes *indexes = &site->content->indexes;

    return is_retired(site, &indexes->trends.timelines.items[index])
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
    add_regressions(site, section, listed, true);
    listed.items += listed.count;
    listed.count = open - listed.count;
    if (listed.count)
        add_regressions(
            site, add_fold(section, arena_printf(root->document->arena, "%zu more", listed.count)),
            listed, true);
}

static struct node *add_runtimes_section(const struct site_builder *site, struct node *root,
                                         const char *heading)
{
    const struct provenance *run = site->content->runtimes_run;
    struct node *section = add_section(root, heading);
    struct node *when =
        add_sentence(section, "Measured on %s, at ", day_text(root->document->arena, run));

    when->tone = TONE_MUTED;
    link_commit(add_span(when, TONE_PLAIN, NULL), run);
    return section;
}

static void fill_overview(const struct site_builder *site, struct node *root)
{
    const struct runtime_comparisons *runtimes = &site->content->runtimes;

    add_summary(site, root);
    add_indexes(site, root);
    add_open_regressions(site, root);

    struct node *section =
        runtimes->count ? add_runtimes_section(site, root, "Runtimes side by side") : NULL;

    for (size_t i = 0; i < runtimes->count; i++)
        add_fact(section, NULL, runtimes_summary(root->document->arena, &runtimes->items[i]))->url =
            "runtimes.html";
    add_noisiest(site, root);
    add_all_series(site, add_section(root, "Benchmarks"), WITH_SPARKLINES);
}

static void fill_charts(const struct site_builder *site, struct node *root)
{
    add_all_series(site, add_section(root, "All charts"), WITH_CHARTS);
}

static void fill_changes(const struct site_builder *site, struct node *root)
{
    const struct site_content *content = site->content;
    struct arena *arena = root->document->arena;
    size_t open = site_open_regressions(content);
    struct changes gated = { 0 };

    for (size_t i = 0; i < content->trends.changes.count; i++)
        if (is_gated(content->trends.changes.items[i].timeline))
            *ARENA_PUSH(arena, gated.items, gated.count) = content->trends.changes.items[i];

    struct node *section = add_section(root, "Lasting changes");

    if (gated.count > CHANGES_LISTED) {
        add_sentence(section, "The newest %d of %zu. Each benchmark's page has all of its own.",
                     CHANGES_LISTED, gated.count);
        gated = (struct changes){ gated.items + gated.count - CHANGES_LISTED, CHANGES_LISTED };
    }
    if (gated.count)
        add_changes(site, section, gated, true);
    else
        add_sentence(section, "There are none.");
    if (open < content->regressions.count)
        add_regressions(site, add_section(root, "Closed regressions"),
                        (struct regressions){ .items = content->regressions.items + open,
                                              .count = content->regressions.count - open },
                        true);
}

static void fill_runtimes(const struct site_builder *site, struct node *root)
{
    for (size_t i = 0; i < site->content->runtimes.count; i++) {
        const struct runtime_comparison *pair = &site->content->runtimes.items[i];
        struct node *section = add_runtimes_section(
            site, root, arena_printf(root->document->arena, "%s over %s", pair->head, pair->base));
        const struct matchup *matchup = pair->matchups;

        add_runtimes(section, pair);
        for (struct node *row = table_from(section->first)->first; row; row = row->next, matchup++)
            row->first->url = link_to(site, matchup->row->source, matchup->row->name, NULL);
    }
}

static const char *series_caption(struct arena *arena, const struct timeline *timeline)
{
    const struct row *row = timeline->row;
    struct strings details = { 0 };

    strings_add(arena, &details, row->metric);
    if (!text_equal(row->runtime, "default"))
        strings_add(arena, &details, row->runtime);
    if (row->benchmark_version)
        strings_note(arena, &details, "version %s", row->benchmark_version);
    if (row->host->label)
        strings_add(arena, &details, row->host->label);
    return strings_join(arena, &details, " · ");
}

static void add_series(const struct site_builder *site, struct node *parent, size_t index)
{
    struct arena *arena = parent->document->arena;
    const struct timeline *timeline = &site->content->trends.timelines.items[index];
    const struct trend *trend = &site->content->trends.series[index];
    struct node *section = add_section(parent, series_caption(arena, timeline));
    size_t older = trend->changes.count > CHANGES_SHOWN ? trend->changes.count - CHANGES_SHOWN : 0;
    struct buf facts = { 0 };

    buf_printf(&facts, "%s in the latest of %zu run%s",
               number_with_unit(arena, timeline->row->value, timeline->row->unit), timeline->count,
               text_plural(timeline->count));
    if (isfinite(trend_noise(trend)))
        buf_printf(&facts, "; the band holds 95%% of runs, now %s",
                   noise_text(arena, trend_noise(trend)));
    add_history(section, buf_finish(&facts, arena), site->series_scripts[index]);
    if (trend->changes.count)
        add_changes(site, section,
                    (struct changes){ trend->changes.items + older, trend->changes.count - older },
                    false);
    if (older)
        add_changes(site, add_fold(section, arena_printf(arena, "%zu earlier", older)),
                    (struct changes){ trend->changes.items, older }, false);
}

static void fill_benchmark(const struct site_builder *site, struct node *root,
                           const struct site_benchmark *benchmark)
{
    const struct site_content *content = site->content;
    const struct timeline *timelines = content->trends.timelines.items;
    struct arena *arena = root->document->arena;
    struct regressions own = { 0 };
    struct node *others = NULL;
    size_t gated = 0;

    add_span(add_title(root, benchmark->row->name), TONE_MUTED,
             arena_printf(arena, " %s", benchmark->row->source));
    for (size_t i = 0; i < benchmark->count; i++) {
        if (is_gated(&timelines[benchmark->timelines[i]])) {
            add_series(site, root, benchmark->timelines[i]);
            gated++;
        }
    }
    for (size_t i = 0; i < benchmark->count; i++) {
        if (is_gated(&timelines[benchmark->timelines[i]]))
            continue;
        if (!others)
            others = gated ? add_fold(root, "Metrics that are not gated") : root;
        add_series(site, others, benchmark->timelines[i]);
    }
    for (size_t i = 0; i < content->regressions.count; i++) {
        const struct regression *one = &content->regressions.items[i];

        if (text_equal(one->source, benchmark->row->source) &&
            (text_equal(one->name, benchmark->row->name) ||
             strings_contain(&one->members, benchmark->row->name)))
            *ARENA_PUSH(arena, own.items, own.count) = *one;
    }
    if (own.count)
        add_regressions(site, add_section(root, "Regressions"), own, false);
}

void site_add_pages(struct site_builder *site)
{
    static const struct {
        const char *path;
        const char *title;
        void (*fill)(const struct site_builder *site, struct node *root);
    } pages[] = { { "index.html", "Benchmarks", fill_overview },
                  { "charts.html", "All charts", fill_charts },
                  { "changes.html", "Changes", fill_changes },
                  { "runtimes.html", "Runtimes", fill_runtimes } };

    for (size_t i = 0; i < site->benchmark_count; i++) {
        struct arena scratch = { 0 };
        struct node *root = site_document(site, &scratch, site->benchmarks[i].row->name);

        fill_benchmark(site, root, &site->benchmarks[i]);
        site_add_page(site, site->benchmarks[i].path, root);
        arena_release(&scratch);
    }
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        struct arena scratch = { 0 };
        struct node *root = site_document(site, &scratch, pages[i].title);

        pages[i].fill(site, root);
        if (root->first)
            site_add_page(site, pages[i].path, root);
        arena_release(&scratch);
    }
}
