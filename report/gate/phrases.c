#include "report/gate/phrases.h"

#include <math.h>
#include <string.h>

#include "base/metric.h"
#include "base/utf8.h"

enum { SHORT_SHA = 10, MOST_NAMED_COMMITS = 10, MOST_NAMED_HOSTS = 4 };

struct distinctions distinctions_of(const struct verdict *verdict)
{
    struct distinctions found = { 0 };
    const char *metric = NULL;

    for (size_t i = 0; i < verdict->count; i++) {
        const struct row *first = verdict->results[0].row;
        const struct row *row = verdict->results[i].row;

        found.source |= !text_equal(row->source, first->source);
        found.runtime |= !text_equal(row->runtime, first->runtime);
        found.host |= !text_equal(row->host->label, first->host->label);
        if (!row_is_failure(row)) {
            found.metric |= metric && !text_equal(row->metric, metric);
            metric = row->metric;
        }
    }
    return found;
}

const char *phrase_series(struct arena *arena, const struct row *row,
                          const struct distinctions *distinctions, size_t columns)
{
    const char *name = utf8_shorten(arena, row->name, columns);
    struct strings details = { 0 };

    if (distinctions->source)
        strings_add(arena, &details, row->source);
    if (distinctions->runtime)
        strings_add(arena, &details, row->runtime);
    if (distinctions->metric && !row_is_failure(row))
        strings_add(arena, &details, row->metric);
    /* A variant already names its job, and is shorter. */
    if (distinctions->host && row->host->label && !row->run->variant)
        strings_add(arena, &details, row->host->label);
    if (!details.count)
        return name;
    return arena_printf(arena, "%s (%s)", name,
                        utf8_shorten(arena, strings_join(arena, &details, ", "), columns));
}

/* Two decimals, and more where those would show a ratio that is not 1 as 1, or as 0. */
static const char *ratio_digits(struct arena *arena, double ratio, bool near_one_matters)
{
    if (ratio >= 100 || (ratio < 0.1 && ratio != 0))
        return arena_printf(arena, ratio >= 100 && ratio < 1e6 ? "%.0f" : "%.2g", ratio);
    return arena_printf(arena, "%.*f", near_one_matters && fabs(ratio - 1) < 0.005 ? 3 : 2, ratio);
}

const char *phrase_ratio(struct arena *arena, double ratio)
{
    return isfinite(ratio) ? arena_printf(arena, "×%s", ratio_digits(arena, ratio, false)) : "-";
}

const char *phrase_interval(struct arena *arena, const struct finding *finding)
{
    bool is_change = finding->status == STATUS_REGRESSED || finding->status == STATUS_IMPROVED;

    if (!isfinite(finding->ci_low) || !isfinite(finding->ci_high))
        return "-";
    return arena_printf(arena, "%s to %s", ratio_digits(arena, finding->ci_low, is_change),
                        ratio_digits(arena, finding->ci_high, is_change));
}

const char *phrase_status(struct arena *arena, const struct result *result)
{
    const char *name = status_name(result->finding.status);

    if (result->warn_only && result->finding.status <= STATUS_SUSPECT)
        return arena_printf(arena, "%s (warning)", name);
    return result->is_required ? arena_printf(arena, "%s (required)", name) : name;
}

const char *phrase_reason(struct arena *arena, const struct result *result)
{
    if (text_equal(text_or(result->rule, "default"), "default"))
        return result->finding.reason;
    return arena_printf(arena, "%s [rule: %s]", result->finding.reason, result->rule);
}

const char *phrase_runs(struct arena *arena, const struct result *result)
{
    return arena_printf(arena, "%zu/%zu", result->finding.base_runs, result->finding.head_runs);
}

static const char *sample_count(struct arena *arena, const struct series_rows *rows)
{
    const struct row *newest = rows->count ? rows->items[rows->count - 1] : NULL;

    return newest && newest->n > 0 ? arena_printf(arena, "%lld", (long long)newest->n) : "-";
}

const char *phrase_samples(struct arena *arena, const struct result *result)
{
    return arena_printf(arena, "%s/%s", sample_count(arena, &result->past),
                        sample_count(arena, &result->head));
}

const char *phrase_sha(struct arena *arena, const char *sha)
{
    size_t length = strspn(sha, "0123456789abcdef");

    /* Made-up SHAs that differ only at the end, and labels, are shown whole. */
    if (sha[length] != '\0' || length <= SHORT_SHA || strspn(sha, "0") >= SHORT_SHA)
        return sha;
    return arena_strndup(arena, sha, SHORT_SHA);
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

const char *phrase_side(struct arena *arena, const struct side *side)
{
    const struct provenance *newest = side->run_count ? side->runs[side->run_count - 1] : NULL;
    size_t count = side->round_count ? side->round_count : side->run_count;
    struct strings parts = { 0 };

    if (side->label)
        strings_add(arena, &parts, side->label);
    if (side->sha)
        strings_note(arena, &parts, "%s%s", phrase_sha(arena, side->sha),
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
        strings_add(arena, &shas, phrase_sha(arena, verdict->unmeasured.items[i]));
    return arena_printf(arena,
                        "the base was not measured, so the baseline ends %zu commit%s earlier, at "
                        "%s; equally possible causes of any change: %s",
                        shas.count, text_plural(shas.count),
                        phrase_sha(arena, base->runs[base->run_count - 1]->sha),
                        some_of(arena, &shas, MOST_NAMED_COMMITS, ", "));
}

struct strings phrase_notes(struct arena *arena, const struct verdict *verdict)
{
    struct strings notes = { 0 };

    for (size_t i = 0; i < verdict->absent_jobs.count; i++)
        strings_note(arena, &notes, "absent job on %s", verdict->absent_jobs.items[i]);
    if (verdict->unmeasured.count)
        strings_add(arena, &notes, unmeasured_note(arena, verdict));
    for (size_t i = 0; i < verdict->notes.count; i++)
        strings_add(arena, &notes, verdict->notes.items[i]);
    return notes;
}
