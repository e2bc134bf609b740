#include "explain/ranking.h"

#include <math.h>
#include <string.h>

#include "base/buf.h"
#include "base/number.h"
#include "base/utf8.h"
#include "explain/symbols.h"
#include "explain/targets.h"

/* With fewer samples than this, a share is uncertain by ten points or more. */
enum { FEW_SAMPLES = 25 };
enum { CALLERS_SHOWN = 4, NAME_COLUMNS = 120 };

static void note_blind_spots(struct arena *arena, struct ranking *ranking)
{
    const struct profile *profile = ranking->head.ledger.profile;
    double unresolved = 0;
    double variance = 0;
    bool has_callers = false;

    for (size_t i = 0; i < profile->stack_count; i++) {
        const struct stack *stack = &profile->stacks[i];

        if (symbol_is_unresolved(
                profile->frames[stack->frames[ranking->head.ledger.blamed[i]]].function))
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
    if (ranking->count && !ranking->targets[0].frame->line)
        strings_note(arena, &ranking->notes,
                     "For source lines, build with -g and use perf script -F +srcline.");
}

static double scale_of(enum basis basis, double amount, const struct profile *profile)
{
    if (basis == BASIS_COUNTED)
        return 1 / amount;
    return basis == BASIS_MEASURED && profile->volume > 0 ? amount / profile->volume : 1;
}

bool profiles_check_alike(const struct profile *base, const struct profile *head, struct error *err)
{
    if (text_equal(base->kind, head->kind) && text_equal(base->unit, head->unit))
        return true;
    error_record(err, ERROR_INPUT, "cannot compare \"%s\" (%s in %s) with \"%s\" (%s in %s)",
                 base->name, base->kind, base->unit, head->name, head->kind, head->unit);
    return error_hint(err, "record both sides in the same way");
}

struct ranking rank_profiles(struct arena *arena, const struct profile *base,
                             const struct profile *head, const struct workload *workload,
                             const struct ownership *ownership)
{
    struct ranking ranking = {
        .head = { ledger_of(arena, head, ownership),
                  scale_of(workload->basis, workload->head, head) },
        .basis = workload->basis,
        .unit = workload->basis == BASIS_MEASURED ? workload->unit : head->unit,
    };

    if (base)
        ranking.base = (struct ranked_side){ ledger_of(arena, base, ownership),
                                             scale_of(workload->basis, workload->base, base) };
    if (head->volume == 0) {
        strings_note(arena, &ranking.notes, "\"%s\" has no samples.", head->name);
        return ranking;
    }
    if (base && base->volume == 0)
        strings_note(arena, &ranking.notes, "\"%s\" has no samples, so everything is new.",
                     base->name);
    if (base)
        find_growth(arena, &ranking);
    else
        find_hotspots(arena, &ranking);
    note_blind_spots(arena, &ranking);
    return ranking;
}

const char *ranking_amount(struct arena *arena, const struct ranking *ranking, double value)
{
    const char *unit = ranking->unit;

    if (text_equal(unit, "count"))
        unit = ranking->head.ledger.profile->sample_type;
    return arena_printf(arena, "%s%s", number_with_unit(arena, value, unit),
                        ranking->basis == BASIS_EQUAL_WORK ? "" : "/op");
}

/* Template arguments can run to pages. */
static const char *short_name(struct arena *arena, const struct frame *frame)
{
    const char *name = frame->function;

    return utf8_shorten(arena,
                        strchr(name, '<') && strstr(name, "::") ? symbol_bare(arena, name) : name,
                        NAME_COLUMNS);
}

static const char *short_label(struct arena *arena, const struct frame *frame)
{
    struct frame shortened = *frame;

    shortened.function = short_name(arena, frame);
    return frame_label(arena, &shortened);
}

/* The call that the target's cost lies in, when little of it is the line's own. */
static void add_where_spent(struct arena *arena, const struct target *target, struct buf *out)
{
    if (target->spent_index && target->self * 2 < target->line_growth)
        buf_printf(out, ", by way of %s",
                   short_name(arena, target->path[target->spent_index].frame));
    if (target->theme != THEME_NONE)
        buf_printf(out, " (%s)", theme_name(target->theme));
}

const char *target_sentence(struct arena *arena, const struct ranking *ranking,
                            const struct target *target)
{
    const struct profile *profile = ranking->head.ledger.profile;
    struct buf out = { 0 };

    buf_add(&out, short_label(arena, target->frame));
    if (!ranking->base.ledger.profile) {
        buf_printf(&out, " accounts for %.0f%% of the %s profile, %s", 100 * target->share,
                   profile->kind, ranking_amount(arena, ranking, target->head));
    } else {
        if (target->base == 0)
            buf_printf(&out, " is new in the %s profile and costs %s", profile->kind,
                       ranking_amount(arena, ranking, target->head));
        else
            buf_printf(&out, " grew in the %s profile from %s to %s", profile->kind,
                       ranking_amount(arena, ranking, target->base),
                       ranking_amount(arena, ranking, target->head));
        buf_printf(&out, ", %.0f%% of all growth", 100 * target->share);
    }
    add_where_spent(arena, target, &out);
    buf_add_char(&out, '.');
    return buf_finish(&out, arena);
}

/* The nearest callers, which are the project's own if the target is; a recursion counts once. */
static void choose_callers(const struct target *target, bool *is_shown)
{
    size_t shown = 0;

    for (size_t i = target->path_index; i-- > 0 && shown < CALLERS_SHOWN;) {
        is_shown[i] =
            (target->path[i].is_own || !target->is_own) &&
            !text_equal(target->path[i].frame->function, target->path[i + 1].frame->function);
        shown += is_shown[i];
    }
}

const char *target_path_text(struct arena *arena, const struct target *target)
{
    bool *is_shown = ARENA_ARRAY(arena, bool, target->path_depth);
    struct strings steps = { 0 };
    bool has_gap = false;

    choose_callers(target, is_shown);
    for (size_t i = 0; i < target->path_depth; i++) {
        const struct path_step *step = &target->path[i];

        if (!is_shown[i] && i != target->path_index && i != target->path_index + 1 &&
            (i < target->path_index || (i != target->spent_index && i + 1 < target->path_depth))) {
            has_gap |= steps.count || step->is_own;
            continue;
        }
        if (has_gap)
            strings_add(arena, &steps, "…");
        has_gap = false;
        strings_add(arena, &steps,
                    step->is_own ? short_label(arena, step->frame)
                                 : short_name(arena, step->frame));
    }
    return strings_join(arena, &steps, " → ");
}
