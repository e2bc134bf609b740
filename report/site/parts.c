#include "report/site/parts.h"

#include <math.h>

#include "base/escape.h"
#include "report/regressions.h"
#include "report/runtimes.h"

const char *site_link_to(const struct site_builder *site, const char *source, const char *name,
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

void site_add_regressions(const struct site_builder *site, struct node *parent,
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
                one->name ? site_link_to(site, one->source, one->name, one->sha) : "charts.html";
    }
}

void site_add_changes(const struct site_builder *site, struct node *parent, struct changes changes,
                      bool with_links)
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
            cell->url = site_link_to(site, named->source, named->name, change->at->run->sha);
        }
    }
}

bool site_is_retired(const struct site_builder *site, const struct timeline *timeline)
{
    return timeline_is_retired(timeline, &site->content->branch->measured);
}

const char *site_noise_text(struct arena *arena, double noise)
{
    return isfinite(noise) ? arena_printf(arena, "±%.*f%%", noise < 0.1, 100 * noise) : "-";
}

void site_add_history(struct node *parent, const char *caption, const char *script)
{
    add_chart(parent, caption, &(struct chart){ CHART_HISTORY, .script = script });
}

struct node *site_add_runtimes_section(const struct site_builder *site, struct node *root,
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

void site_add_runtimes(const struct site_builder *site, struct node *section,
                       const struct runtime_comparison *pair)
{
    const struct matchup *matchup = pair->matchups;

    add_runtimes(section, pair);
    for (struct node *row = table_from(section->first)->first; row; row = row->next, matchup++)
        row->first->url = site_link_to(site, matchup->row->source, matchup->row->name, NULL);
}
