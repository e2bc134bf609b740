#include "gate/remarks.h"

#include <string.h>

#include "base/json.h"
#include "base/metric.h"
#include "base/run_environment.h"
#include "gate/levels.h"

#define IMPLAUSIBLE_RATIO 0.02

/* Notes that name a series are cut off here, so that a large suite cannot bury the rest. */
enum { MOST_NOTES = 20 };

const char *remark_on_mismatch(struct arena *arena, const struct row *base, const struct row *head)
{
    if (!text_equal(base->unit, head->unit))
        return arena_printf(arena, "the baseline has it in another unit, %s",
                            text_or(base->unit, "none"));
    if (!text_equal(base->benchmark_version, head->benchmark_version))
        return arena_printf(arena, "the baseline has it under another benchmark version, %s",
                            text_or(base->benchmark_version, "none"));
    if (!text_equal(base->host->label, head->host->label))
        return arena_printf(arena, "the baseline has it only on another host, %s",
                            text_or(base->host->label, "unknown"));
    if (text_equal(base->runtime_version, head->runtime_version))
        return "this commit has it, but not in a form that is gated";
    return arena_printf(arena,
                        "the baseline ran %s %s, and a release or manual run is compared with "
                        "others only on the same version",
                        base->runtime, text_or(base->runtime_version, "of unknown version"));
}

const char *remark_on_new(struct arena *arena, const struct series *series)
{
    if (series->unmatched)
        return series->unmatched;
    return series->near_miss ? remark_on_mismatch(arena, series->near_miss, series->row)
                             : "the baseline does not have it";
}

static void note_environment(struct arena *arena, const struct row *base, const struct row *head,
                             struct strings *notes)
{
    static const enum environment_field fields[] = { ENVIRONMENT_RUNTIME_VERSION, ENVIRONMENT_IMAGE,
                                                     ENVIRONMENT_IMAGE_VERSION };
    struct environment_change change;

    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (!environment_changed(fields[i], base, head, &change))
            continue;
        if (fields[i] == ENVIRONMENT_RUNTIME_VERSION)
            change.title = arena_printf(arena, "version of runtime \"%s\"", head->runtime);
        strings_note(arena, notes, "the %s changed from %s to %s, which may explain a difference",
                     change.title, change.before, change.after);
    }
}

void remark_on_caveat(struct arena *arena, const struct row *row, struct strings *notes)
{
    struct error ignored = { 0 };
    const cJSON *meta = NULL;

    if (!row->meta || !strstr(row->meta, "\"caveat\""))
        return;
    if (!json_parse(arena, row->meta, strlen(row->meta), &meta, &ignored))
        error_clear(&ignored);
    if (json_string(meta, "caveat"))
        strings_note(arena, notes, "%s on %s: %s", row->name, row->runtime,
                     json_string(meta, "caveat"));
}

/* A history holds many runs in one file, but with values of their own. */
static bool is_same_file(const struct row *a, const struct row *b)
{
    return a != b && a->value == b->value && a->file && b->file && a->file->sha256 &&
           text_equal(a->file->sha256, b->file->sha256);
}

/* Results that are too good, or too alike, to be what they seem. */
static void note_oddities(struct arena *arena, const struct result *result, struct strings *notes)
{
    const struct row *head = result->row;
    /* A row that sums up rounds has only the first one's file, and a steady one may repeat that. */
    bool rounds_differ = result->finding.head_runs > result->head.count && head->stddev > 0;

    if (!rounds_differ && is_same_file(result->past.items[result->past.count - 1], head))
        strings_note(arena, notes,
                     "%s is byte for byte the base's report; were the benchmarks run again?",
                     head->file->name);
    if (result->finding.status == STATUS_IMPROVED && unit_lookup(head->unit).kind == UNIT_TIME &&
        result->finding.head < result->finding.base * IMPLAUSIBLE_RATIO)
        strings_note(arena, notes,
                     "\"%s\" takes almost no time now; check that it still does its work",
                     head->name);
}

static void note_differences(struct arena *arena, const struct result *result,
                             struct strings *notes)
{
    const struct row *base = result->past.items[result->past.count - 1];
    const struct row *head = result->row;

    note_environment(arena, base, head, notes);
    if (base->better != head->better && base->better != BETTER_NONE)
        strings_note(
            arena, notes,
            "the base and the head disagree on the direction of \"%s\"; %s was taken to be better",
            head->name, text_or(better_name(result->better), "neither"));
    note_oddities(arena, result, notes);
    remark_on_caveat(arena, head, notes);
    remark_on_caveat(arena, base, notes);
}

static bool is_mostly_on_other_models(const struct series *series)
{
    size_t own = 0;

    for (size_t i = 0; i < series->past.count && own < FEW_RUNS; i++)
        own += text_equal(series->past.items[i]->host->label, series->row->host->label);
    return own < FEW_RUNS && own < series->past.count;
}

static void note_hosts(struct arena *arena, const struct series_set *set, struct strings *notes)
{
    for (size_t i = 0; i < set->count && notes->count < MOST_NOTES; i++) {
        const struct series *series = &set->items[i];
        const struct host *host = series->row->host;

        if (series->treatment.action == ACTION_IGNORE)
            continue;
        if (is_mostly_on_other_models(series))
            strings_note(arena, notes,
                         "host %s has too few runs, so the baseline was widened to %s", host->label,
                         host->runner_label);
        else if (!series->past.count && series->near_miss &&
                 !text_equal(series->near_miss->host->label, host->label))
            strings_note(arena, notes,
                         "results from host %s are not compared with those from %s; giving both "
                         "one --host label declares them alike",
                         host->label, series->near_miss->host->label);
    }
}

/* Only a reviewer can tell that the new name is the same benchmark. */
static void note_proposed_aliases(struct arena *arena, const struct policy *policy,
                                  struct strings *notes)
{
    for (size_t i = 0; i < policy->alias_count && notes->count < MOST_NOTES; i++)
        if (policy->aliases[i].is_proposed)
            strings_note(arena, notes, "this pull request says that \"%s\" is now called \"%s\"",
                         policy->aliases[i].from, policy->aliases[i].to);
}

void remarks_add(struct arena *arena, const struct series_set *set, const struct policy *policy,
                 struct verdict *verdict)
{
    struct strings notes = { 0 };
    size_t assumed = 0;

    note_proposed_aliases(arena, policy, &notes);
    note_hosts(arena, set, &notes);
    for (size_t i = 0; i < verdict->count; i++) {
        const struct result *result = &verdict->results[i];

        if (!result->past.count || !result->head.count)
            continue;
        assumed += result->finding.noise_assumed;
        if (notes.count < MOST_NOTES)
            note_differences(arena, result, &notes);
    }
    if (notes.count >= MOST_NOTES)
        strings_note(arena, &notes, "more notes of these kinds were left out");
    if (assumed)
        strings_note(arena, &notes,
                     "%zu series had too few runs to show the noise between runs, so at least "
                     "%g%% was assumed",
                     assumed, 100 * policy->assumed_noise);
    for (size_t i = 0; i < notes.count; i++)
        strings_add(arena, &verdict->notes, notes.items[i]);
}
