#include "explain/wording.h"

#include <math.h>

#include "base/file.h"
#include "base/number.h"
#include "base/utf8.h"
#include "explain/symbols.h"

enum { CALLERS_SHOWN = 3, CALLEES_SHOWN = 3, NAME_COLUMNS = 120, MILLION = 1000000 };

const char *ranking_amount(struct arena *arena, const struct ranking *ranking, double value)
{
    const char *unit = ranking->unit;

    if (text_equal(unit, "count")) {
        unit = ranking->sides[HEAD].profile->sample_type;
        if (fabs(value) >= MILLION) {
            unit = arena_printf(arena, "M %s", unit);
            value /= MILLION;
        }
    }
    return arena_printf(arena, "%s%s", number_with_unit(arena, value, unit),
                        ranking->basis == BASIS_EQUAL_WORK ? "" : "/op");
}

double ranking_share(const struct ranking *ranking, double value)
{
    return ranking->whole > 0 ? value / ranking->whole : 0;
}

const char *ranking_subject(struct arena *arena, const struct ranking *ranking)
{
    const char *kind = ranking->sides[HEAD].profile->kind;

    return text_equal(kind, UNLABELLED_KIND) ? "profile" : arena_printf(arena, "%s profile", kind);
}

const char *ranking_finding(struct arena *arena, const struct ranking *ranking)
{
    if (ranking->recording_advice)
        return arena_printf(arena,
                            "No line can be named: %.0f%% of the %s is in stacks that miss your "
                            "own code, because the profiler lost their callers.",
                            100 * ranking_share(ranking, ranking->cut),
                            ranking->sides[BASE].profile ? "growth" : "profile");
    return ranking->count ? target_sentence(arena, ranking, ranking->targets) : NULL;
}

const char *site_name(struct arena *arena, const struct site *site)
{
    return utf8_shorten(arena, symbol_bare(arena, site->frame->function), NAME_COLUMNS);
}

const char *site_place(struct arena *arena, const struct site *site)
{
    const char *file = site->frame->file ? path_base_name(site->frame->file) : NULL;

    if (!site->frame->line)
        return file;
    return arena_printf(arena, "%s:%d%s", text_or(file, ""), site->frame->line,
                        site->is_changed ? CHANGED_MARK : "");
}

static const char *site_label(struct arena *arena, const struct site *site)
{
    struct frame frame = *site->frame;

    frame.function = site_name(arena, site);
    if (!site->is_own)
        return frame.function;
    return arena_printf(arena, "%s%s", frame_label(arena, &frame),
                        site->is_changed ? CHANGED_MARK : "");
}

static void add_growth(struct arena *arena, const struct ranking *ranking,
                       const struct target *target, struct buf *out)
{
    const struct profile_side *base = &ranking->sides[BASE];
    double growth = target->head - target->base;
    double percent = 100 * growth / (base->profile->total * base->scale);

    if (target->base == 0)
        buf_printf(out, " is new in the %s and costs %s", ranking_subject(arena, ranking),
                   ranking_amount(arena, ranking, target->head));
    else
        buf_printf(out, " grew in the %s from %s to %s", ranking_subject(arena, ranking),
                   ranking_amount(arena, ranking, target->base),
                   ranking_amount(arena, ranking, target->head));
    buf_printf(out, ", %.0f%% of all growth", 100 * ranking_share(ranking, growth));
    if (profile_is_exact(ranking->sides[HEAD].profile) && base->profile->total > 0)
        buf_printf(out, " and %.*f%% more %s for the run", percent < 10, percent,
                   base->profile->sample_type);
}

static void add_where_spent(struct arena *arena, const struct target *target, struct buf *out)
{
    const struct path_step *spent = &target->path[target->spent_index];

    if (target->spent_index != target->path_index)
        buf_printf(out, ", spent %sin %s",
                   spent->value * 2 > target->head - target->base ? "" : "partly ",
                   site_label(arena, spent->site));
    if (target->library_index)
        buf_printf(out, ", by way of %s",
                   site_name(arena, target->path[target->library_index].site));
    if (target->category)
        buf_printf(out, " (%s)", target->category);
}

const char *target_sentence(struct arena *arena, const struct ranking *ranking,
                            const struct target *target)
{
    struct buf out = { 0 };

    buf_add(&out, site_label(arena, target->site));
    if (ranking->sides[BASE].profile)
        add_growth(arena, ranking, target, &out);
    else
        buf_printf(&out, " accounts for %.0f%% of the %s, %s",
                   100 * ranking_share(ranking, target->head), ranking_subject(arena, ranking),
                   ranking_amount(arena, ranking, target->head));
    add_where_spent(arena, target, &out);
    buf_add_char(&out, '.');
    return buf_finish(&out, arena);
}

/* The nearest own callers and callees, where the cost lies, and the leaf if it matters. */
static bool *choose_steps(struct arena *arena, const struct target *target)
{
    bool *is_shown = ARENA_ARRAY(arena, bool, target->path_depth + 1);
    const struct path_step *path = target->path;

    for (size_t i = target->path_index, last = i, shown = 0; i-- > 0 && shown < CALLERS_SHOWN;) {
        is_shown[i] = (path[i].is_own || !target->site->is_own) &&
                      path[i].site->function != path[last].site->function;
        last = is_shown[i] ? i : last;
        shown += is_shown[i];
    }
    for (size_t i = target->path_index, last = i, shown = 0;
         ++i < target->path_depth && shown < CALLEES_SHOWN;) {
        is_shown[i] = path[i].is_own && path[i].site != path[last].site;
        last = is_shown[i] ? i : last;
        shown += is_shown[i];
    }
    is_shown[target->path_index] = true;
    is_shown[target->spent_index] = true;
    is_shown[target->spent_index + 1] = true;
    is_shown[target->library_index] |= target->library_index > 0;
    is_shown[target->path_depth - 1] |=
        path[target->path_depth - 1].value * 4 >= path[target->path_index].value;
    return is_shown;
}

const char *target_path_text(struct arena *arena, const struct ranking *ranking,
                             const struct target *target)
{
    const bool *is_shown = choose_steps(arena, target);
    struct strings steps = { 0 };
    bool has_gap = false;

    for (size_t i = 0; i < target->path_depth; i++) {
        const struct path_step *step = &target->path[i];

        if (!is_shown[i]) {
            has_gap |= steps.count || step->is_own;
            continue;
        }
        if (has_gap)
            strings_add(arena, &steps, "…");
        has_gap = false;
        strings_add(arena, &steps,
                    arena_printf(arena, "%s %.0f%%",
                                 step->is_own ? site_label(arena, step->site)
                                              : site_name(arena, step->site),
                                 100 * ranking_share(ranking, step->value)));
    }
    return strings_join(arena, &steps, " → ");
}
