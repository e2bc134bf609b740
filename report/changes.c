#include <math.h>

#include "base/number.h"
#include "report/trends.h"

struct label_fields timeline_label_fields(const struct timelines *timelines)
{
    struct label_fields fields = { 0 };

    for (size_t i = 0; i < timelines->count; i++)
        label_fields_add(&fields, timelines->items[i].row);
    return fields;
}

const char *one_of_commits(struct arena *arena, size_t count)
{
    return count > 1 ? arena_printf(arena, "one of %zu commits", count) : "this commit";
}

const char *change_size_text(struct arena *arena, const struct change *change)
{
    const char *unit = change->timeline->row->unit;

    if (isfinite(change->ratio))
        return ratio_text(arena, change->ratio);
    return arena_printf(arena, "from %s to %s", number_with_unit(arena, change->before, unit),
                        number_with_unit(arena, change->after, unit));
}

const char *change_text(struct arena *arena, const struct change *change)
{
    struct strings remarks = { 0 };
    const char *size = change_size_text(arena, change);

    if (change_direction(change))
        strings_add(arena, &remarks, change_direction(change));
    if (change->is_drift)
        strings_note(arena, &remarks, "until %s", commit_label(arena, change->to->run));
    else if (change->candidate_count > 1)
        strings_add(arena, &remarks, one_of_commits(arena, change->candidate_count));
    if (change->with_suite)
        strings_add(arena, &remarks, "with the whole suite");
    if (remarks.count == 0)
        return arena_printf(arena, "%s %s", change_kind(change), size);
    return arena_printf(arena, "%s %s (%s)", change_kind(change), size,
                        strings_join(arena, &remarks, ", "));
}

const char *change_description(struct arena *arena, const struct change *change)
{
    struct strings clauses = environment_texts(arena, &change->environment);

    return arena_printf(arena, "%s%s%s", change_text(arena, change), clauses.count ? "; " : "",
                        strings_join(arena, &clauses, "; "));
}

enum tone change_tone(const struct change *change)
{
    if (!change_direction(change))
        return TONE_PLAIN;
    return change->is_worse ? TONE_BAD : TONE_GOOD;
}

/* Where a pattern names a few of a suite's members, how far they themselves moved. */
static void add_member_sizes(struct node *row, const struct change *change,
                             const struct timelines *named)
{
    if (named->count > MOST_CHARTS || named->count >= change->suite_size)
        return;
    for (size_t i = 0; i < change->member_count; i++)
        for (size_t k = 0; k < named->count; k++)
            if (named->items[k].id == change->members[i]->id)
                add_sentence(row, "%s itself: %s", named->items[k].row->name,
                             ratio_text(row->document->arena, change->member_ratios[i]));
}

static void add_cause(struct node *row, const struct change *change)
{
    const char *subject = change->described ? change->described->subject : NULL;

    if (change->is_drift)
        add_sentence(row, "over %zu commits", change->candidate_count);
    else if (change->candidate_count > 1)
        add_sentence(row, "%s%s%s", one_of_commits(row->document->arena, change->candidate_count),
                     subject ? ", first seen with: " : "", text_or(subject, ""));
    else
        add_fact(row, NULL, subject);
}

/* A suite's ratio may have its throughputs inverted, so the change itself tells. */
static enum better better_side(const struct change *change)
{
    if (!change_direction(change))
        return BETTER_NONE;
    return change->is_worse == (change->ratio > 1) ? BETTER_LOWER : BETTER_HIGHER;
}

static void add_change(struct node *row, const struct change *change,
                       const struct label_fields *fields)
{
    struct arena *arena = row->document->arena;
    struct row subject = *change->timeline->row;
    struct strings remarks = environment_texts(arena, &change->environment);

    if (change->member_count)
        subject.name = arena_printf(arena, "whole suite: %zu of %zu series", change->member_count,
                                    change->suite_size);
    link_commit(add_cell(row, NULL), change->at->run);
    add_cell(row, day_text(arena, change->at->run));
    add_cell(row, change_kind(change));
    add_cell(row, change_direction(change))->tone = change_tone(change);
    add_cell(row, ratio_text(arena, change->ratio));
    add_cell(row, interval_text(arena, change->ci_low, change->ci_high, false));
    add_cell(row, number_with_unit(arena, change->before, subject.unit));
    add_cell(row, number_with_unit(arena, change->after, subject.unit));
    add_cell(row, arena_printf(arena, "%s..%s", commit_label(arena, change->from->run),
                               commit_label(arena, change->to->run)));
    add_series_cell(row, &subject, fields);
    add_change_plot(row, (struct chart_ratio){ change->ratio, change->ci_low, change->ci_high },
                    change_tone(change), better_side(change));
    add_cause(row, change);
    add_facts(row, NULL, &remarks);
}

void add_changes_table(struct node *parent, const struct trends *trends, bool newest_first)
{
    static const struct table_column columns[] = {
        { .heading = "commit" },         { .heading = "date" },
        { .heading = "kind" },           { .heading = "" },
        { "ratio", .is_number = true },  { "interval", .is_number = true },
        { "before", .is_number = true }, { "after", .is_number = true },
        { .heading = "range" },          { "series", .names_row = true },
        { .detail = DETAIL_PAGE },
    };
    struct node *table = add_table(parent, columns, COUNT_OF(columns));
    struct label_fields fields = timeline_label_fields(&trends->timelines);
    size_t count = trends->changes.count;

    for (size_t i = 0; i < count; i++) {
        const struct change *change = &trends->changes.items[newest_first ? count - 1 - i : i];
        struct node *row = add_row(table);

        add_change(row, change, &fields);
        add_member_sizes(row, change, &trends->timelines);
    }
}

struct node *changes_document(struct arena *arena, const struct trends *trends)
{
    struct node *root = document_new(arena, "Changes");
    size_t count = trends->changes.count;

    add_sentence(root, "%s change%s in %zu series over %s%zu commit%s",
                 count ? arena_printf(arena, "%zu", count) : "no", text_plural(count),
                 trends->timelines.count, trends->is_partial ? "the newest " : "",
                 trends->timelines.commit_count, text_plural(trends->timelines.commit_count));
    if (count)
        add_changes_table(root, trends, false);
    return root;
}
