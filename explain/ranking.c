#include "explain/ranking.h"

#include <math.h>

#include "base/map.h"
#include "explain/symbols.h"
#include "explain/targets.h"

/* With fewer samples than this, a share is uncertain by ten points or more. */
enum { FEW_SAMPLES = 25 };

/* Stacks that miss own code are worth a note from this share of the profile or of the growth. */
#define NOTABLE_CUT 0.1

static const char *recording_advice_for(const struct profile *profile)
{
    if (text_equal(profile->format, "cachegrind"))
        return "Record with valgrind --tool=callgrind, which keeps the callers.";
    if (text_equal(profile->format, "jfr"))
        return "Print whole stacks, with jfr print --stack-depth 64 or more.";
    return "Record with setarch -R perf record --call-graph dwarf (dwarf,65528 for deep stacks), "
           "or build everything with -fno-omit-frame-pointer.";
}

static void note_cut_stacks(struct arena *arena, struct ranking *ranking)
{
    const char *advice = recording_advice_for(ranking->sides[HEAD].profile);
    double first = ranking->count ? ranking->targets->head - ranking->targets->base : 0;

    if (ranking->cut > first)
        ranking->recording_advice = advice;
    if (ranking->cut > 0 && ranking->cut >= NOTABLE_CUT * ranking->whole)
        strings_note(arena, &ranking->notes,
                     "%.0f%% of the %s is in stacks that miss your own code. %s",
                     100 * ranking->cut / ranking->whole,
                     ranking->sides[BASE].profile ? "growth" : "profile", advice);
}

static void note_blind_spots(struct arena *arena, struct ranking *ranking)
{
    const struct profile *profile = ranking->sides[HEAD].profile;
    double unresolved = 0;
    double variance = 0;
    bool has_callers = false;

    EACH_CHAIN (chain, &ranking->sides[HEAD].chains) {
        const struct stack *stack = chain->stack;

        if (symbol_is_unresolved(profile->frames[stack->frames[chain->charged]].function))
            unresolved += fabs(stack->value);
        variance += stack->variance;
        has_callers |= stack->depth > 1;
    }
    /* Contention is counted, not sampled, however few the waits are. */
    if (!text_equal(profile->sample_type, "delay") &&
        profile->volume * profile->volume < FEW_SAMPLES * variance)
        strings_note(
            arena, &ranking->notes,
            "The profile has only about %.0f samples; record for longer before trusting it.",
            ceil(profile->volume * profile->volume / variance));
    if (unresolved * 5 > profile->volume)
        strings_note(arena, &ranking->notes,
                     "%.0f%% of the profile has no symbols; build with -g and do not strip.",
                     100 * unresolved / profile->volume);
    if (!text_equal(profile->format, "perf"))
        return;
    if (!has_callers)
        strings_note(arena, &ranking->notes,
                     "The profile has no callers; record with perf record --call-graph dwarf.");
    if (ranking->count && ranking->targets->site->is_own && !ranking->targets->site->frame->line)
        strings_note(arena, &ranking->notes,
                     "For source lines, build with -g and use perf script -F +srcline.");
}

static struct profile_side side_of(enum basis basis, double amount, const struct profile *profile)
{
    struct profile_side side = { .profile = profile, .scale = 1 };

    if (profile && basis == BASIS_COUNTED)
        side.scale = 1 / amount;
    if (profile && basis == BASIS_MEASURED && profile->volume > 0)
        side.scale = amount / profile->volume;
    return side;
}

static bool share_a_function(const struct profile *base, const struct profile *head)
{
    struct arena scratch = { 0 };
    struct map names = { 0 };
    bool is_shared = false;

    for (size_t i = 0; i < base->frame_count; i++)
        map_intern(&scratch, &names, base->frames[i].function);
    for (size_t i = 0; !is_shared && i < head->frame_count; i++)
        is_shared = map_get(&names, head->frames[i].function, NULL);
    arena_release(&scratch);
    return is_shared;
}

/* Every call would look new beside a profile that has no callers, or other names for them all. */
static bool are_recorded_alike(const struct profile *base, const struct profile *head)
{
    return text_equal(base->format, head->format) ||
           (!text_equal(base->format, "cachegrind") && !text_equal(head->format, "cachegrind") &&
            share_a_function(base, head));
}

bool profiles_check_alike(const struct profile *base, const struct profile *head, struct error *err)
{
    if (!text_equal(base->kind, head->kind) || !text_equal(base->unit, head->unit))
        error_record(err, ERROR_INPUT, "cannot compare \"%s\" (%s in %s) with \"%s\" (%s in %s)",
                     base->name, base->kind, base->unit, head->name, head->kind, head->unit);
    else if (!are_recorded_alike(base, head))
        error_record(err, ERROR_INPUT,
                     "cannot compare \"%s\" (%s) with \"%s\" (%s): their stacks are unlike",
                     base->name, base->format, head->name, head->format);
    else
        return true;
    return error_hint(err, "record both sides in the same way");
}

struct ranking rank_profiles(struct arena *arena, const struct profile *base,
                             const struct profile *head, const struct workload *workload,
                             const struct source_hints *source)
{
    struct ranking ranking = {
        .sides = { side_of(workload->basis, workload->base, base),
                   side_of(workload->basis, workload->head, head) },
        .basis = workload->basis,
        .unit = workload->basis == BASIS_MEASURED ? workload->unit : head->unit,
        .slowdown = 1,
    };

    ranking.sites = sites_find(arena, ranking.sides, &source->ownership, &source->changed);
    if (head->volume == 0) {
        strings_note(arena, &ranking.notes, "\"%s\" has no samples.", head->name);
        return ranking;
    }
    if (base && base->volume == 0)
        strings_note(arena, &ranking.notes, "\"%s\" has no samples, so everything is new.",
                     base->name);
    if (base)
        find_growth(arena, &ranking, workload->is_known_slower);
    else
        find_hotspots(arena, &ranking);
    note_cut_stacks(arena, &ranking);
    note_blind_spots(arena, &ranking);
    return ranking;
}
