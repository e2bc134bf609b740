#include "report/verdict.h"

#include <math.h>

#include "base/number.h"

/* An unchanged series that looks this much worse is shown with its reason. */
#define SURPRISING_RATIO 1.1

enum {
    MOST_OPEN_ROWS = 15,  /* a comment stays short; the rest is folded */
    MOST_QUIET_ROWS = 30, /* of each status, in a terminal */
    SPARKLINE_RUNS = 15,
    MOST_NAMED_COMMITS = 10,
    MOST_NAMED_HOSTS = 4
};

struct label_fields verdict_label_fields(const struct verdict *verdict)
{
    struct label_fields fields = { 0 };

    for (size_t i = 0; i < verdict->count; i++)
        label_fields_add(&fields, verdict->results[i].row);
    return fields;
}

/* Marked where it does not count toward the verdict. */
static const char *status_text(struct arena *arena, const struct result *result)
{
    const char *name = status_name(result->finding.status);

    if (result->warn_only && result->finding.status <= STATUS_MISSING)
        return arena_printf(arena, "%s (%s)", name, result->is_inherited ? "inherited" : "warning");
    return result->is_required ? arena_printf(arena, "%s (required)", name) : name;
}

const char *reason_text(struct arena *arena, const struct result *result)
{
    if (text_equal(text_or(result->rule, "default"), "default"))
        return result->finding.reason;
    return arena_printf(arena, "%s [rule: %s]", result->finding.reason, result->rule);
}

static enum tone tone_of(const struct result *result)
{
    static const enum tone tones[STATUS_COUNT] = {
        [STATUS_FAILED] = TONE_BAD,      [STATUS_REGRESSED] = TONE_BAD,
        [STATUS_SUSPECT] = TONE_WARNING, [STATUS_MISSING] = TONE_WARNING,
        [STATUS_IMPROVED] = TONE_GOOD,
    };
    enum tone tone = tones[result->finding.status];

    return tone == TONE_BAD && result->warn_only ? TONE_WARNING : tone;
}

static const char *sample_count(struct arena *arena, const struct series_rows *rows)
{
    const struct row *newest = rows->count ? rows->items[rows->count - 1] : NULL;

    return newest && newest->n > 0 ? arena_printf(arena, "%lld", (long long)newest->n) : "-";
}

/* The last runs of the baseline, a gap, and the runs under test. */
static void add_sparkline(struct node *cell, const struct result *result)
{
    const struct series_rows *sides[] = { &result->past, &result->head };
    struct chart_runs runs = { 0 };

    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        size_t count = sides[side]->count;

        runs.head_count = count < SPARKLINE_RUNS ? count : SPARKLINE_RUNS;
        for (size_t i = count - runs.head_count; i < count; i++)
            *ARENA_PUSH(cell->document->arena, runs.rows, runs.count) = sides[side]->items[i];
    }
    if (result->past.count)
        add_chart(cell, NULL,
                  &(struct chart){ CHART_SPARKLINE, .runs = runs, .better = result->better });
}

static const char *result_orders[] = { "Worst status first", "Most worsened first",
                                       "Most improved first", "Noisiest first" };

static struct node *add_result(struct node *table, const struct result *result,
                               const struct label_fields *fields, bool is_page)
{
    struct arena *arena = table->document->arena;
    const struct finding *finding = &result->finding;
    bool is_change = finding->status == STATUS_REGRESSED || finding->status == STATUS_IMPROVED;
    double worsening = isnan(finding->ratio) ? 0 : result_worsening(result) - 1;
    const double keys[COUNT_OF(result_orders)] = { 0, -worsening, worsening, -finding->noise };
    struct node *row = add_row(table);

    row->label = status_name(finding->status);
    row->sort_keys = arena_copy(arena, keys, COUNT_OF(keys), sizeof *keys);
    add_cell(row, status_text(arena, result))->tone = tone_of(result);
    add_series_cell(row, result->row, fields);
    add_cell(row, number_with_unit(arena, finding->base, result->row->unit));
    add_cell(row, number_with_unit(arena, finding->head, result->row->unit));
    add_cell(row, ratio_text(arena, finding->ratio))->tone = tone_of(result);
    add_cell(row, interval_text(arena, finding->ci_low, finding->ci_high, is_change));
    add_cell(row, arena_printf(arena, "%zu/%zu", finding->base_runs, finding->head_runs));
    add_cell(row, arena_printf(arena, "%s/%s", sample_count(arena, &result->past),
                               sample_count(arena, &result->head)));
    if (is_page)
        add_change_plot(row,
                        (struct chart_ratio){ finding->ratio, finding->ci_low, finding->ci_high },
                        tone_of(result), result->better);
    else
        add_sparkline(add_cell(row, NULL), result);
    return row;
}

static struct node *add_results(struct node *parent, const struct verdict *verdict, bool everything,
                                bool is_page)
{
    const struct table_column columns[] = {
        { .heading = "status" },
        { "benchmark", .names_row = true },
        { "base", .is_number = true },
        { "head", .is_number = true },
        { "ratio", .is_number = true },
        { .heading = "interval" },
        { "runs", .is_number = true },
        { "samples", .is_number = true },
        { is_page ? NULL : "history", .detail = is_page ? DETAIL_PAGE : DETAIL_FULL },
    };
    struct node *table = add_table(parent, columns, COUNT_OF(columns));
    struct label_fields fields = verdict_label_fields(verdict);
    size_t seen[STATUS_COUNT] = { 0 };
    const char *last_reason = NULL;

    table->layout->row_noun = "series";
    table->layout->orders = (struct strings){ result_orders, COUNT_OF(result_orders) };
    for (size_t i = 0; i < verdict->count; i++) {
        const struct result *result = &verdict->results[i];
        enum status status = result->finding.status;
        bool is_quiet = status >= STATUS_NEW || status == STATUS_MISSING;
        bool is_news =
            (status != STATUS_UNCHANGED || result_worsening(result) > SURPRISING_RATIO) &&
            !(is_quiet && text_equal(result->finding.reason, last_reason));
        struct node *row = add_result(table, result, &fields, is_page);
        struct node *reason = add_sentence(row, "%s", reason_text(row->document->arena, result));

        row->is_folded = i >= MOST_OPEN_ROWS || status >= STATUS_NEW;
        if (is_quiet && !everything && seen[status]++ >= MOST_QUIET_ROWS)
            row->detail = DETAIL_FULL;
        reason->detail = everything || is_news ? DETAIL_BRIEF : DETAIL_FULL;
        add_facts(row, NULL, &result->leads);
        last_reason = result->finding.reason;
    }
    return table;
}

static void add_ungated(struct node *parent, const struct verdict *verdict, bool is_shown)
{
    static const struct table_column columns[] = {
        { "not gated", .names_row = true }, { .heading = "metric" },
        { "base", .is_number = true },      { "head", .is_number = true },
        { "ratio", .is_number = true },
    };
    struct arena *arena = parent->document->arena;
    struct label_fields fields = verdict_label_fields(verdict);
    struct node *fold =
        add_fold(parent, arena_printf(arena, "%zu metric%s not gated", verdict->ungated_count,
                                      text_plural(verdict->ungated_count)));
    struct node *table = add_table(fold, columns, COUNT_OF(columns));

    fold->detail = is_shown ? DETAIL_BRIEF : DETAIL_PAGE;
    fields.metric = false;
    for (size_t i = 0; i < verdict->ungated_count; i++) {
        const struct row *base = verdict->ungated[i].base;
        const struct row *head = verdict->ungated[i].head;
        struct node *row = add_row(table);

        add_series_cell(row, head, &fields);
        add_cell(row, head->metric);
        add_cell(row, number_with_unit(arena, base ? base->value : NAN, head->unit));
        add_cell(row, number_with_unit(arena, head->value, head->unit));
        add_cell(row, ratio_text(arena, base && base->value > 0 ? head->value / base->value : NAN));
    }
}

static const char *some_of(struct arena *arena, const struct strings *list, size_t most,
                           const char *separator)
{
    struct strings first = { list->items, list->count < most ? list->count : most };
    const char *joined = strings_join(arena, &first, separator);

    if (first.count == list->count)
        return joined;
    return arena_printf(arena, "%s and %zu more", joined, list->count - first.count);
}

static const char *side_text(struct arena *arena, const struct side *side)
{
    const struct provenance *newest = side->run_count ? side->runs[side->run_count - 1] : NULL;
    size_t count = side->round_count ? side->round_count : side->run_count;
    struct strings parts = { 0 };

    if (side->label)
        strings_add(arena, &parts, side->label);
    if (side->sha)
        strings_note(arena, &parts, "%s%s", short_sha(arena, side->sha),
                     newest && newest->dirty ? " with uncommitted changes" : "");
    if (newest && newest->branch)
        strings_note(arena, &parts, "branch %s", newest->branch);
    if (newest && newest->pr)
        strings_note(arena, &parts, "pull request %d", newest->pr);
    if (!newest)
        strings_add(arena, &parts, "no comparable runs");
    else
        strings_note(arena, &parts, "%zu %s%s%s%s", count, side->round_count ? "round" : "run",
                     text_plural(count), side->hosts.count ? " on " : "",
                     some_of(arena, &side->hosts, MOST_NAMED_HOSTS, "; "));
    return strings_join(arena, &parts, ", ");
}

static const char *unmeasured_note(struct arena *arena, const struct verdict *verdict)
{
    const struct side *base = &verdict->base;
    struct strings shas = { 0 };

    for (size_t i = 0; i < verdict->unmeasured.count; i++)
        strings_add(arena, &shas, short_sha(arena, verdict->unmeasured.items[i]));
    return arena_printf(arena,
                        "the base was not measured, so the baseline ends %zu commit%s earlier, at "
                        "%s; equally possible causes of any change: %s",
                        shas.count, text_plural(shas.count),
                        short_sha(arena, base->runs[base->run_count - 1]->sha),
                        some_of(arena, &shas, MOST_NAMED_COMMITS, ", "));
}

static void add_side(struct node *list, const char *label, const struct side *side)
{
    struct node *fact = add_fact(list, label, side_text(list->document->arena, side));
    const char *url = side->run_count ? side->runs[side->run_count - 1]->run_url : NULL;

    if (url_is_web(url)) {
        struct node *brackets = add_span(fact, TONE_PLAIN, " (");

        brackets->detail = DETAIL_FULL;
        add_span(brackets, TONE_PLAIN, "latest run")->url = url;
        add_span(brackets, TONE_PLAIN, ")");
    }
}

static void add_sides_and_notes(struct node *list, const struct verdict *verdict)
{
    struct arena *arena = list->document->arena;

    add_side(list, "base", &verdict->base);
    add_side(list, "head", &verdict->head);
    for (size_t i = 0; i < verdict->absent_jobs.count; i++)
        add_sentence(list, "absent job on %s", verdict->absent_jobs.items[i])->label = "note";
    if (verdict->unmeasured.count)
        add_fact(list, "note", unmeasured_note(arena, verdict));
    add_facts(list, "note", &verdict->notes);
    /* A terminal has had them on stderr. */
    for (size_t i = 0; i < verdict->warnings.count; i++)
        add_fact(list, "warning", verdict->warnings.items[i])->detail = DETAIL_FULL;
}

static struct node *add_outcome(struct node *parent, const struct verdict *verdict)
{
    static const struct {
        enum tone tone;
        const char *icon;
    } looks[] = {
        [OUTCOME_PASS] = { TONE_GOOD, "✅" },
        [OUTCOME_FAIL] = { TONE_BAD, "❌" },
        [OUTCOME_INCONCLUSIVE] = { TONE_WARNING, "⏳" },
        [OUTCOME_NO_BASELINE] = { TONE_WARNING, "➖" },
    };
    struct node *headline =
        add_headline(parent, outcome_name(verdict->outcome), looks[verdict->outcome].tone,
                     verdict_sentence(parent->document->arena, verdict));

    headline->icon = looks[verdict->outcome].icon;
    return headline;
}

static void add_next_step(struct node *parent, const struct verdict *verdict, struct offer offer)
{
    struct node *steps = add_group(parent);

    steps->ends_text = true;
    add_fact(steps, "next", verdict->next_step);
    if (verdict->aliases)
        add_code(steps, verdict->aliases);
    if (offer.lines) {
        add_fact(steps, "accept", offer.advice);
        add_code(steps, offer.lines);
    }
}

static struct node *add_parts(struct node *parent, const struct verdict *verdict, bool everything,
                              bool is_page, struct offer offer)
{
    struct node *headline = add_outcome(parent, verdict);
    /* On a page the results are long, so whatever else is said goes above them. */
    struct node *summary = is_page ? headline : parent;
    struct node *results = is_page ? add_section(parent, "Results") : parent;

    add_next_step(summary, verdict, offer);

    struct node *table = add_results(results, verdict, everything, is_page);

    if (verdict->ungated_count)
        add_ungated(results, verdict, everything || !verdict->count);
    add_sides_and_notes(add_list(summary), verdict);
    return table;
}

struct node *add_verdict(struct node *parent, const struct verdict *verdict, bool everything,
                         bool is_page)
{
    return add_parts(parent, verdict, everything, is_page, (struct offer){ 0 });
}

struct node *verdict_document(struct arena *arena, const struct verdict *verdict, bool everything,
                              struct offer offer)
{
    struct node *root = document_new(arena, NULL);

    add_parts(root, verdict, everything, false, offer);
    return root;
}
