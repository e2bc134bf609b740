#include "explain/explanation.h"

#include <stdlib.h>

static const struct profile *profile_of(const struct study *study)
{
    return study->ranking.head.ledger.profile;
}

static int importance_of(const struct study *study)
{
    bool has_targets = study->ranking.count > 0;

    return 8 * has_targets + 4 * study->is_of_slowdown +
           2 * (study->ranking.base.ledger.profile != NULL) +
           text_equal(profile_of(study)->kind, "cpu");
}

static int compare_studies(const void *a, const void *b)
{
    const struct study *left = a;
    const struct study *right = b;
    int difference = importance_of(right) - importance_of(left);

    if (difference)
        return difference;
    if (left->ranking.count && left->ranking.targets[0].share != right->ranking.targets[0].share)
        return left->ranking.targets[0].share > right->ranking.targets[0].share ? -1 : 1;
    return text_compare(profile_of(left)->name, profile_of(right)->name);
}

void explanation_order(struct explanation *explanation)
{
    if (explanation->study_count)
        qsort(explanation->studies, explanation->study_count, sizeof *explanation->studies,
              compare_studies);
}

size_t insights_group_end(const struct insights *insights, size_t first)
{
    size_t end = first;

    while (end < insights->count && insights->items[end].kind == insights->items[first].kind)
        end++;
    return end;
}

const char *insight_sentence(struct arena *arena, const struct insight *insight)
{
    return arena_printf(arena, "%s: %s%s", insight_type(insight->kind)->title, insight->evidence,
                        text_ends_with(insight->evidence, ".") ? "" : ".");
}

static const char *with_subject(struct arena *arena, const struct row *row, const char *sentence)
{
    return row ? arena_printf(arena, "%s: %s", benchmark_label(arena, row), sentence) : sentence;
}

/* A line beats an insight, unless the insight voids the result or is about a slowdown instead. */
static bool study_comes_first(const struct study *study, const struct insight *insight)
{
    if (!study || study->ranking.count == 0)
        return false;
    if (!insight)
        return true;
    if (study->is_of_slowdown != insight->is_of_slowdown)
        return study->is_of_slowdown;
    return insight->kind > INSIGHT_OPTIMISED_AWAY;
}

static const char *nothing_found(struct arena *arena, const struct explanation *explanation)
{
    size_t count = explanation->insights.benchmark_count;

    if (count)
        return arena_printf(arena, "Nothing stands out in %zu benchmark%s.", count,
                            text_plural(count));
    if (explanation->study_count && profile_of(explanation->studies)->volume > 0 &&
        explanation->studies->ranking.base.ledger.profile)
        return "Nothing grew beyond sampling noise.";
    return "There is nothing to rank.";
}

struct headline explanation_headline(struct arena *arena, const struct explanation *explanation)
{
    const struct study *study = explanation->study_count ? explanation->studies : NULL;
    const struct insight *insight =
        explanation->insights.count ? explanation->insights.items : NULL;

    if (study_comes_first(study, insight)) {
        const struct target *target = study->ranking.targets;

        return (struct headline){ with_subject(arena, study->row,
                                               target_sentence(arena, &study->ranking, target)),
                                  theme_advice(target->theme), target };
    }
    if (insight)
        return (
            struct headline){ with_subject(arena, insight->row, insight_sentence(arena, insight)),
                              insight_type(insight->kind)->advice, NULL };
    return (struct headline){ nothing_found(arena, explanation), NULL, NULL };
}

const char *study_title(struct arena *arena, const struct study *study)
{
    const struct profile *profile = profile_of(study);

    if (study->row)
        return arena_printf(arena, "%s profile of %s", profile->kind,
                            benchmark_label(arena, study->row));
    return arena_printf(arena, "%s profile %s", profile->kind, profile->name);
}

const char *study_summary(struct arena *arena, const struct study *study)
{
    static const char *const bases[] = {
        [BASIS_EQUAL_WORK] = "taking both to have done the same work",
        [BASIS_COUNTED] = "by the given counts of operations",
        [BASIS_MEASURED] = "each scaled to the benchmark's measured cost",
    };
    const struct ranking *ranking = &study->ranking;
    const struct profile *base = ranking->base.ledger.profile;
    const char *head =
        ranking_amount(arena, ranking, profile_of(study)->total * ranking->head.scale);

    if (!base && profile_of(study)->volume > profile_of(study)->total)
        return arena_printf(
            arena, "%s in all, net of negative samples. Shares are of their sizes' sum, %s.", head,
            ranking_amount(arena, ranking, profile_of(study)->volume * ranking->head.scale));
    if (!base)
        return arena_printf(arena, "%s in all.", head);
    return arena_printf(arena, "From %s to %s, %s.%s",
                        ranking_amount(arena, ranking, base->total * ranking->base.scale), head,
                        bases[ranking->basis],
                        ranking->count ? "" : " No line grew beyond sampling noise.");
}
