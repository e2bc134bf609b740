#include "report/verdict_page.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

#include "report/json/json.h"
#include "report/runtimes.h"
#include "report/trends.h"

enum { MOST_SAMPLES_DRAWN = 100 };

/* The newest run's samples, thinned by rank; else the values of the runs from `first` to `end`. */
static struct chart_sample sample_of(struct arena *arena, const char *side,
                                     const struct series_rows *rows, const struct chart_runs *runs,
                                     size_t first, size_t end)
{
    struct samples samples =
        rows->count ? rows->items[rows->count - 1]->samples : (struct samples){ 0 };
    size_t kept = samples.count < MOST_SAMPLES_DRAWN ? samples.count : MOST_SAMPLES_DRAWN;
    size_t count = kept ? kept : end - first;
    double *values = ARENA_ARRAY(arena, double, count);
    struct arena scratch = { 0 };
    double *sorted = arena_copy(&scratch, samples.values, samples.count, sizeof *sorted);

    gsl_sort(sorted, 1, samples.count);
    for (size_t i = 0; i < count; i++)
        values[i] =
            kept ? sorted[(2 * i + 1) * samples.count / (2 * kept)] : runs->rows[first + i]->value;
    arena_release(&scratch);
    return (struct chart_sample){ kept ? arena_printf(arena, "%s: samples of the newest run", side)
                                       : arena_printf(arena, "%s: %zu run%s", side, count,
                                                      text_plural(count)),
                                  values, count };
}

static void add_charts(struct node *parent, const struct result *result, enum tone tone,
                       struct chart_runs runs)
{
    struct arena *arena = parent->document->arena;
    struct chart distributions = { CHART_DISTRIBUTIONS, .unit = result->row->unit,
                                   .better = result->better };
    size_t current_level = runs.band_count ? runs.bands[runs.band_count - 1].run : 0;
    size_t past = runs.count;

    for (; runs.head_count < result->head.count; runs.head_count++)
        *ARENA_PUSH(arena, runs.rows, runs.count) = result->head.items[runs.head_count];
    if (runs.count == 0)
        return;
    distributions.sides[0] = sample_of(arena, "base", &result->past, &runs, current_level, past);
    distributions.sides[1] = sample_of(arena, "head", &result->head, &runs, past, runs.count);
    add_chart(
        parent, "History; the band holds 95% of runs",
        &(struct chart){ CHART_HISTORY, result->row->unit, .runs = runs, .better = result->better })
        ->tone = tone;
    add_chart(parent, "Distributions", &distributions)->tone = tone;
}

static void add_change_facts(struct node *list, const struct changes *changes)
{
    struct arena *arena = list->document->arena;

    for (size_t i = 0; i < changes->count; i++) {
        struct node *fact = add_fact(list, "change", "");

        link_commit(add_span(fact, TONE_PLAIN, NULL), changes->items[i].at->run);
        add_span(fact, TONE_PLAIN,
                 arena_printf(arena, " %s", change_description(arena, &changes->items[i])));
    }
}

static const char *evidence_text(struct arena *arena, const struct result *result)
{
    const struct finding *finding = &result->finding;
    struct buf text = { 0 };

    buf_printf(&text, "%zu run%s of the base and %zu of the head", finding->base_runs,
               text_plural(finding->base_runs), finding->head_runs);
    if (isfinite(finding->noise))
        buf_printf(&text, ", noise %.1f%%", 100 * finding->noise);
    if (finding->p_value < 0.0001)
        buf_add(&text, ", p < 0.0001");
    else if (isfinite(finding->p_value))
        buf_printf(&text, ", p = %.2g", finding->p_value);
    buf_printf(&text, "; method %s; rule %s", text_or(finding->method, "none"),
               text_or(result->rule, "default"));
    return buf_finish(&text, arena);
}

static const char *series_text(struct arena *arena, const struct result *result)
{
    const struct row *row = result->row;
    struct buf text = { 0 };

    buf_printf(&text, "%s · %s%s%s · %s", row->source, row->runtime,
               row->runtime_version ? " " : "", text_or(row->runtime_version, ""), row->metric);
    if (result->better != BETTER_NONE)
        buf_printf(&text, " · %s is better", better_name(result->better));
    if (row->host->label)
        buf_printf(&text, " · %s", row->host->label);
    return buf_finish(&text, arena);
}

/* What a result shows when it is opened. */
static void add_details(struct node *row, const struct result *result, const struct trends *trends,
                        size_t timeline)
{
    struct arena *arena = row->document->arena;
    struct node *charts = add_group(row);
    struct node *list = add_list(row);
    struct chart_runs runs = { .log = trends->log };

    charts->detail = list->detail = DETAIL_PAGE;
    if (timeline != NO_TIMELINE) {
        runs = timeline_chart(arena, trends, timeline);
        add_change_facts(list, &trends->series[timeline].changes);
    }
    add_charts(charts, result, row->first->tone, runs);
    add_fact(list, "evidence", evidence_text(arena, result));
    add_fact(list, "series", series_text(arena, result));
    if (result->row->file && result->row->file->sha256)
        add_span(add_fact(list, "file", result->row->file->name), TONE_MUTED,
                 arena_printf(arena, " sha256 %s", result->row->file->sha256))
            ->is_code = true;
}

static void add_run(struct node *list, const struct provenance *run)
{
    struct arena *arena = list->document->arena;
    struct node *line = add_fact(list, NULL, "");
    struct buf name = { 0 };

    if (run->sha)
        link_commit(add_span(line, TONE_PLAIN, NULL), run);
    buf_printf(&name, " %s%s%s", text_or(run->workflow, ""), run->workflow ? " " : "",
               text_or(run->run_id, "unnamed run"));
    if (run->run_attempt > 1)
        buf_printf(&name, " attempt %d", run->run_attempt);
    add_span(line, TONE_PLAIN, buf_finish(&name, arena))->url =
        url_is_web(run->run_url) ? run->run_url : NULL;
    if (run->event)
        add_span(line, TONE_MUTED, arena_printf(arena, " · %s", run->event));
    if (run->run_at)
        add_span(line, TONE_MUTED, arena_printf(arena, " · %s", day_text(arena, run)));
}

static void add_provenance(struct node *section, const struct side *side)
{
    struct arena *arena = section->document->arena;
    const struct provenance unknown = { 0 };
    const struct provenance *newest = side->run_count ? side->runs[side->run_count - 1] : &unknown;
    struct node *facts = add_list(section);

    add_fact(facts, "path", side->label);
    add_fact(facts, "repository", newest->repo);
    add_fact(facts, "commit", side->sha)->url =
        commit_link(section->document, &(struct provenance){ .sha = side->sha });
    add_fact(facts, "branch", newest->branch);
    if (newest->pr)
        add_sentence(facts, "%d", newest->pr)->label = "pull request";
    if (side->hosts.count)
        add_fact(facts, "hosts", strings_join(arena, &side->hosts, "; "));

    struct node *runs = add_list(add_fold(
        section, arena_printf(arena, "%zu run%s", side->run_count, text_plural(side->run_count))));

    for (size_t i = side->run_count; i-- > 0;)
        add_run(runs, side->runs[i]);
}

struct node *verdict_page(struct arena *arena, const struct verdict *verdict,
                          const struct baseline_trends *trends,
                          const struct runtime_comparisons *runtimes, const char *commit_url)
{
    const struct side *sides[] = { &verdict->head, &verdict->base };
    const char *head = verdict->head.sha ? short_sha(arena, verdict->head.sha)
                                         : text_or(verdict->head.label, "head");
    struct node *root = document_new(
        arena, arena_printf(arena, "%s: %s · benchgate", outcome_name(verdict->outcome), head));
    struct buf json = { 0 };

    for (size_t side = 0; side < COUNT_OF(sides); side++)
        for (size_t i = sides[side]->run_count; !commit_url && i-- > 0;)
            commit_url = commit_url_of(arena, sides[side]->runs[i]);
    root->document->commit_url = commit_url;

    struct node *row = add_verdict(root, verdict, false, true)->first;

    for (size_t i = 0; i < verdict->count; i++, row = row->next)
        add_details(row, &verdict->results[i], &trends->found, trends->of_result[i]);
    if (trends->found.changes.count)
        add_changes_table(add_section(root, "Earlier changes in the baseline"), &trends->found,
                          true);
    for (size_t i = 0; i < runtimes->count; i++) {
        const struct runtime_comparison *pair = &runtimes->items[i];
        const char *heading = arena_printf(arena, "Runtimes: %s over %s", pair->head, pair->base);

        add_runtimes(add_section(root, heading), pair);
    }

    struct node *provenance = add_section(root, "Provenance");

    add_fact(provenance, "policy", text_or(verdict->policy_path, "the defaults"));
    add_provenance(add_section(provenance, "Head"), &verdict->head);
    add_provenance(add_section(provenance, "Base"), &verdict->base);
    verdict_json(verdict, &json);
    add_data(root, "verdict-data", buf_finish(&json, arena));
    return root;
}
