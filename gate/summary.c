/* The verdict in one sentence. A status cuts it short, so the most important words come first. */
#include "gate/verdict.h"

#include <math.h>

#include "base/utf8.h"
#include "gate/sensitivity.h"

enum { NAME_COLUMNS = 40, MOST_NAMES = 3 };

static const char *some_names(struct arena *arena, const struct strings *names)
{
    struct strings shown = { 0 };

    for (size_t i = 0; i < names->count && shown.count <= MOST_NAMES; i++)
        strings_note(arena, &shown, "%s", utf8_shorten(arena, names->items[i], NAME_COLUMNS));
    if (shown.count > MOST_NAMES)
        shown.items[MOST_NAMES] = "…";
    return strings_join(arena, &shown, ", ");
}

/* The worst result of a status that counts, as " (parse, ×1.52)". */
static const char *example_of(struct arena *arena, const struct verdict *verdict,
                              enum status status)
{
    const struct result *result = verdict_worst(verdict, status);
    const char *name = utf8_shorten(arena, result->row->name, NAME_COLUMNS);
    const char *lead = verdict_counting(verdict, status) > 1 ? "worst: " : "";

    if (!isfinite(result->finding.ratio))
        return arena_printf(arena, " (%s%s)", name, *lead ? ", …" : "");
    return arena_printf(arena, " (%s%s, ×%.2f)", lead, name, result->finding.ratio);
}

static size_t count_warnings(const struct verdict *verdict)
{
    size_t count = 0;

    for (size_t i = 0; i < verdict->count; i++) {
        const struct result *result = &verdict->results[i];

        count +=
            result->warn_only && !result->is_inherited && result->finding.status <= STATUS_MISSING;
    }
    return count;
}

static struct strings counts_of(struct arena *arena, const struct verdict *verdict)
{
    size_t absent = verdict->absent_jobs.count;
    size_t warned = count_warnings(verdict);
    struct strings parts = { 0 };

    for (enum status status = 0; status < STATUS_UNCHANGED; status++) {
        bool is_alarm = status <= STATUS_MISSING;
        size_t count = is_alarm ? verdict_counting(verdict, status) : verdict->by_status[status];

        if (status == STATUS_MISSING && absent)
            strings_note(arena, &parts, "%zu job%s absent", absent, text_plural(absent));
        if (count)
            strings_note(arena, &parts, "%zu %s%s", count, status_name(status),
                         is_alarm && !parts.count ? example_of(arena, verdict, status) : "");
    }
    if (warned)
        strings_note(arena, &parts, "%zu warning%s", warned, text_plural(warned));
    return parts;
}

static const char *opening_of(const struct verdict *verdict)
{
    if (verdict->compared == 0 && verdict->outcome != OUTCOME_FAIL)
        return "nothing was compared";
    if (verdict->outcome != OUTCOME_PASS)
        return "";
    return count_warnings(verdict) ? "nothing that fails" : "no regression";
}

static void add_sensitivity(struct arena *arena, const struct verdict *verdict,
                            struct strings *clauses)
{
    struct sensitivity sensitivity = sensitivity_of(arena, verdict);
    const char *least = slowdown_in_words(arena, sensitivity.least);
    const char *most = slowdown_in_words(arena, sensitivity.most);

    if (!isnan(sensitivity.least))
        strings_note(arena, clauses, "would have caught a slowdown of %s%s%s", least,
                     text_equal(least, most) ? "" : " to ", text_equal(least, most) ? "" : most);
    if (sensitivity.too_noisy.count)
        strings_note(arena, clauses, "%zu too noisy to guard (%s)", sensitivity.too_noisy.count,
                     some_names(arena, &sensitivity.too_noisy));
}

static const char *inherited_as(const struct result *result)
{
    enum status status = result->finding.status;

    return status == STATUS_FAILED ? "failing" : status == STATUS_MISSING ? "absent" : "slower";
}

static void add_inherited(struct arena *arena, const struct verdict *verdict,
                          struct strings *clauses)
{
    static const char *const kinds[] = { "slower", "failing", "absent" };

    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        struct strings names = { 0 };

        for (size_t i = 0; i < verdict->count; i++)
            if (verdict->results[i].is_inherited &&
                text_equal(inherited_as(&verdict->results[i]), kinds[kind]))
                strings_add(arena, &names, verdict->results[i].row->name);
        if (names.count)
            strings_note(arena, clauses, "%zu already %s on the base (%s)", names.count,
                         kinds[kind], some_names(arena, &names));
    }
}

const char *verdict_sentence(struct arena *arena, const struct verdict *verdict)
{
    struct strings parts = counts_of(arena, verdict);
    const char *opening = opening_of(verdict);
    struct strings clauses = { 0 };

    /* Only `check` passes with no results, when it skips every suite. */
    if (verdict->count == 0 && verdict->outcome == OUTCOME_PASS)
        return "no suite can be affected by this change, so none was run";
    if (verdict->base_failed)
        strings_note(arena, &clauses, "the base could not be built or run");
    else if (verdict_may_blame_base(verdict))
        strings_note(arena, &clauses, "the base was not measured, so the cause may be older");
    strings_note(arena, &clauses, "%s%s%s", opening, *opening && parts.count ? ", " : "",
                 strings_join(arena, &parts, ", "));
    strings_note(arena, &clauses, "compared %zu of %zu series", verdict->compared, verdict->count);
    if (verdict->outcome == OUTCOME_PASS)
        add_sensitivity(arena, verdict, &clauses);
    add_inherited(arena, verdict, &clauses);
    if (verdict->nothing_to_gate.count)
        strings_note(arena, &clauses, "nothing to gate in %s",
                     some_names(arena, &verdict->nothing_to_gate));
    return strings_join(arena, &clauses, "; ");
}
