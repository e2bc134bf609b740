#include "report/diff.h"

#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/number.h"
#include "base/row_key.h"
#include "report/trends.h"
#include "report/verdict.h"

enum { MOST_NAMED = 12, MOST_MOVERS = 5, NAME_COLUMNS = 60 };

/* What each status is called in release notes. */
static const struct {
    enum status status;
    const char *heading;
    const char *word;
    enum tone tone;
} groups[] = {
    { STATUS_FAILED, "Failing", "failing", TONE_BAD },
    { STATUS_REGRESSED, "Worse", "worse", TONE_BAD },
    { STATUS_SUSPECT, "Perhaps worse", "perhaps worse", TONE_PLAIN },
    { STATUS_IMPROVED, "Better", "better", TONE_GOOD },
    { STATUS_UNCHANGED, "Unchanged", "unchanged", TONE_PLAIN },
    { STATUS_NEW, "New", "new", TONE_PLAIN },
    { STATUS_MISSING, "No longer measured", "no longer measured", TONE_PLAIN },
};

const char *diff_sentence(struct arena *arena, const struct diff *diff)
{
    struct strings counts = { 0 };

    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (diff->verdict.by_status[groups[i].status])
            strings_note(arena, &counts, "%zu %s", diff->verdict.by_status[groups[i].status],
                         groups[i].word);
    if (counts.count == 0)
        return "nothing was compared";
    return arena_printf(arena, "%s%s%s", strings_join(arena, &counts, ", "),
                        diff->overall.count ? "; geometric mean " : "",
                        diff->overall.count ? ratio_text(arena, diff->overall.mean) : "");
}

static const char *end_label(struct arena *arena, const struct diff_end *end)
{
    if (!end->sha)
        return day_text(arena, end->run);
    return text_starts_with(end->sha, end->text) ? short_sha(arena, end->sha) : end->text;
}

static void add_extent(struct node *root, const struct diff *diff)
{
    struct arena *arena = root->document->arena;
    struct node *line = add_sentence(
        root, "%zu commit%s%s, from ", diff->commit_count, text_plural(diff->commit_count),
        diff->measured_count < diff->commit_count
            ? arena_printf(arena, " (%zu measured)", diff->measured_count)
            : "");

    link_commit(add_span(line, TONE_PLAIN, NULL), diff->from.run);
    add_span(line, TONE_PLAIN, arena_printf(arena, " (%s) to ", day_text(arena, diff->from.run)));
    link_commit(add_span(line, TONE_PLAIN, NULL), diff->to.run);
    add_span(line, TONE_PLAIN,
             arena_printf(arena, " (%s).%s", day_text(arena, diff->to.run),
                          diff->overall.count ? " A mean above 1 is worse." : ""));
}

static void add_suite_means(struct node *root, const struct diff *diff)
{
    static const struct table_column columns[] = {
        { "suite", .names_row = true },
        { "series", .is_number = true },
        { "geometric mean", .is_number = true },
    };
    struct arena *arena = root->document->arena;
    struct node *table = add_table(root, columns, COUNT_OF(columns));

    for (size_t i = 0; i < diff->suite_count; i++) {
        const struct row *one = diff->suites[i].row;
        struct node *row = add_row(table);

        add_cell(row, arena_printf(arena, "%s, %s, %s", one->source, one->runtime,
                                   *timeline_measure(one->unit) ? text_or(one->unit, "no unit")
                                                                : "speed"));
        add_cell(row, arena_printf(arena, "%zu", diff->suites[i].count));
        add_cell(row, ratio_text(arena, diff->suites[i].mean));
    }
}

static void add_results(struct node *section, const struct verdict *verdict, enum status status,
                        enum tone tone)
{
    static const struct table_column columns[] = {
        { "series", .names_row = true },   { "before", .is_number = true },
        { "after", .is_number = true },    { "ratio", .is_number = true },
        { "interval", .is_number = true },
    };
    struct arena *arena = section->document->arena;
    struct label_fields fields = verdict_label_fields(verdict);
    struct node *table = add_table(section, columns, COUNT_OF(columns));

    for (size_t i = 0; i < verdict->count; i++) {
        const struct result *result = &verdict->results[i];
        const struct finding *finding = &result->finding;

        if (finding->status != status)
            continue;

        struct node *row = add_row(table);

        add_series_cell(row, result->row, &fields);
        add_cell(row, number_with_unit(arena, finding->base, result->row->unit));
        add_cell(row, number_with_unit(arena, finding->head, result->row->unit));
        add_cell(row, ratio_text(arena, finding->ratio))->tone = tone;
        add_cell(row, interval_text(arena, finding->ci_low, finding->ci_high, tone != TONE_PLAIN));
        if (!finding->base_runs || !finding->head_runs)
            add_fact(row, NULL, finding->reason);
    }
}

static const char *first_of(struct arena *arena, struct strings names, size_t most)
{
    size_t more = names.count > most + 1 ? names.count - most : 0;

    names.count -= more;
    return arena_printf(arena, "%s%s", strings_join(arena, &names, ", "),
                        more ? arena_printf(arena, " and %zu more", more) : "");
}

static void add_names(struct node *section, const struct verdict *verdict, enum status status)
{
    struct arena *arena = section->document->arena;
    struct label_fields fields = verdict_label_fields(verdict);
    struct strings names = { 0 };

    for (size_t i = 0; i < verdict->count; i++)
        if (verdict->results[i].finding.status == status)
            strings_add(arena, &names,
                        series_label(arena, verdict->results[i].row, &fields, NAME_COLUMNS));
    add_fact(section, NULL, first_of(arena, names, MOST_NAMED));
}

/* The changes of the series that ended elsewhere than they began, and those of whole suites. */
static struct changes changes_that_tell(struct arena *arena, const struct diff *diff)
{
    struct changes telling = { 0 };
    struct map moved = { 0 };
    struct buf key = { 0 };

    for (size_t i = 0; i < diff->verdict.count; i++)
        if (diff->verdict.results[i].finding.status != STATUS_UNCHANGED)
            map_intern(arena, &moved, row_key(&key, diff->verdict.results[i].row, KEY_METRIC));
    for (size_t i = 0; i < diff->changes.count; i++) {
        const struct change *change = &diff->changes.items[i];

        if (change->member_count || map_get(&moved, row_key(&key, change->at, KEY_METRIC), NULL) ||
            map_get(&moved, row_key(&key, change->timeline->row, KEY_METRIC), NULL))
            *ARENA_PUSH(arena, telling.items, telling.count) = *change;
    }
    buf_release(&key);
    return telling;
}

static int compare_sizes(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;

    if (fabs(a->size) != fabs(b->size))
        return fabs(a->size) > fabs(b->size) ? -1 : 1;
    return (a->timeline > b->timeline) - (a->timeline < b->timeline);
}

static const char *mover_text(struct arena *arena, const struct diff *diff,
                              const struct change *change, const struct label_fields *fields)
{
    struct row subject = *change->timeline->row;
    bool is_whole =
        change_share_within(change, diff->first, diff->first + diff->measured_count) >= 1;

    subject.name = change->member_count ? "whole suite" : subject.name;
    return arena_printf(
        arena, "%s %s%s%s", series_label(arena, &subject, fields, NAME_COLUMNS),
        change_size_text(arena, change),
        change->is_drift ? arena_printf(arena, " over %zu commits", change->candidate_count) : "",
        is_whole ? "" : " (only some of them in this range)");
}

/* The changes are all of one commit. */
static void add_commit(struct node *list, const struct diff *diff, struct changes changes,
                       const struct label_fields *fields)
{
    struct arena *arena = list->document->arena;
    const struct change *surest = changes.items;
    struct strings movers[2] = { 0 }; /* the better, and the worse */
    struct strings remarks = { 0 };
    struct node *line = add_fact(list, NULL, "");

    qsort(changes.items, changes.count, sizeof *changes.items, compare_sizes);
    for (size_t i = 0; i < changes.count; i++) {
        const struct change *change = &changes.items[i];

        strings_add(arena, &movers[change->is_worse], mover_text(arena, diff, change, fields));
        surest = change->candidate_count < surest->candidate_count ? change : surest;
    }
    for (size_t i = COUNT_OF(movers); i-- > 0;)
        if (movers[i].count)
            strings_note(arena, &remarks, "%s: %s", i ? "worse" : "better",
                         first_of(arena, movers[i], MOST_MOVERS));

    struct strings environment = environment_texts(arena, &surest->environment);

    for (size_t i = 0; i < environment.count; i++)
        strings_add(arena, &remarks, environment.items[i]);
    link_commit(add_span(line, TONE_PLAIN, NULL), surest->at->run);
    if (surest->described && surest->described->subject)
        add_span(line, TONE_PLAIN, arena_printf(arena, " %s", surest->described->subject));
    add_span(line, TONE_MUTED,
             arena_printf(
                 arena, " (%s%s)", day_text(arena, surest->at->run),
                 surest->candidate_count > 1 && !surest->is_drift
                     ? arena_printf(arena, ", %s", one_of_commits(arena, surest->candidate_count))
                     : ""));
    add_span(line, TONE_PLAIN, arena_printf(arena, ": %s", strings_join(arena, &remarks, "; ")));
}

static void add_commits(struct node *root, const struct diff *diff, bool everything)
{
    struct arena *arena = root->document->arena;
    struct label_fields fields = verdict_label_fields(&diff->verdict);
    struct changes changes = diff->changes;

    if (changes.count == 0)
        return;
    changes.items = arena_copy(arena, changes.items, changes.count, sizeof *changes.items);
    changes = everything ? changes : changes_that_tell(arena, diff);

    struct node *section = add_section(root, "Where things moved");
    struct node *list = changes.count ? add_list(section) : NULL;
    size_t hidden = diff->changes.count - changes.count;

    for (size_t first = 0, end = 0; first < changes.count; first = end) {
        while (end < changes.count && changes.items[end].commit == changes.items[first].commit)
            end++;
        add_commit(list, diff, (struct changes){ changes.items + first, end - first }, &fields);
    }
    if (hidden)
        add_sentence(section, "Not listed: %zu change%s that left a series unchanged in the end.",
                     hidden, text_plural(hidden));
}

struct node *diff_document(struct arena *arena, const struct diff *diff, bool everything)
{
    const struct verdict *verdict = &diff->verdict;
    const char *title = arena_printf(arena, "Performance from %s to %s",
                                     end_label(arena, &diff->from), end_label(arena, &diff->to));
    struct node *root = document_new(arena, title);

    root->document->commit_url = commit_url_of(arena, diff->to.run);
    add_title(root, title);
    add_span(add_fact(root, NULL, ""), TONE_STRONG, diff_sentence(arena, diff));
    add_extent(root, diff);
    add_facts(root, "note", &diff->notes);
    if (diff->suite_count > 1)
        add_suite_means(root, diff);
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        enum status status = groups[i].status;

        if (!verdict->by_status[status] || (status == STATUS_UNCHANGED && !everything))
            continue;
        if (!everything && (status == STATUS_NEW || status == STATUS_MISSING))
            add_names(add_section(root, groups[i].heading), verdict, status);
        else
            add_results(add_section(root, groups[i].heading), verdict, status, groups[i].tone);
    }
    add_commits(root, diff, everything);
    return root;
}

static void add_csv_line(const struct result *result, struct buf *out)
{
    const struct row *row = result->row;
    const struct finding *finding = &result->finding;
    const char *texts[] = { row->source,
                            row->scenario,
                            row->name,
                            row->runtime,
                            row->metric,
                            row->unit,
                            row->host->label,
                            better_name(result->better),
                            status_name(finding->status) };
    const double numbers[] = { finding->base,
                               finding->head,
                               finding->ratio,
                               finding->ci_low,
                               finding->ci_high,
                               finding->p_value,
                               (double)finding->base_runs,
                               (double)finding->head_runs };

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (texts[i])
            escape_csv(out, texts[i]);
        buf_add_char(out, ',');
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (isfinite(numbers[i]))
            number_add(out, numbers[i]);
        buf_add_char(out, i + 1 < COUNT_OF(numbers) ? ',' : '\n');
    }
}

void diff_csv(const struct diff *diff, struct buf *out)
{
    buf_add(out, "source,scenario,name,runtime,metric,unit,host,better,status,base,head,ratio,"
                 "ci_low,ci_high,p_value,base_runs,head_runs\n");
    for (size_t i = 0; i < diff->verdict.count; i++)
        add_csv_line(&diff->verdict.results[i], out);
}
