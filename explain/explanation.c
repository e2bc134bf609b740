#include "explain/explanation.h"

#include <stdlib.h>

static const struct profile *profile_of(const struct analysis *analysis)
{
    return analysis->ranking.sides[HEAD].profile;
}

static int importance_of(const struct analysis *analysis)
{
    bool has_targets = analysis->ranking.count > 0 || analysis->ranking.recording_advice;

    return 8 * has_targets + 4 * analysis->is_of_slowdown +
           2 * (analysis->ranking.sides[BASE].profile != NULL) +
           text_equal(profile_of(analysis)->kind, "cpu");
}

static double first_share(const struct ranking *ranking)
{
    return ranking->count ? ranking_share(ranking, ranking->targets->head - ranking->targets->base)
                          : 0;
}

static int compare_analyses(const void *a, const void *b)
{
    const struct analysis *left = a;
    const struct analysis *right = b;
    int difference = importance_of(right) - importance_of(left);

    if (difference)
        return difference;
    if (first_share(&left->ranking) != first_share(&right->ranking))
        return first_share(&left->ranking) > first_share(&right->ranking) ? -1 : 1;
    return text_compare(profile_of(left)->name, profile_of(right)->name);
}

void explanation_order(struct explanation *explanation)
{
    if (explanation->analysis_count)
        qsort(explanation->analyses, explanation->analysis_count, sizeof *explanation->analyses,
              compare_analyses);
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

const char *insight_advice(const struct explanation *explanation, enum insight_kind kind)
{
    for (size_t i = 0; kind == INSIGHT_SLOWER && i < explanation->analysis_count; i++)
        if (explanation->analyses[i].is_of_slowdown &&
            explanation->analyses[i].ranking.sides[BASE].profile)
            return NULL;
    return insight_type(kind)->advice;
}

static const char *with_subject(struct arena *arena, const struct row *row, const char *sentence)
{
    return row ? arena_printf(arena, "%s: %s", benchmark_label(arena, row), sentence) : sentence;
}

/* A line beats an insight, unless the insight voids the result or is about a slowdown instead. */
static bool analysis_comes_first(const struct analysis *analysis, const struct insight *insight)
{
    if (!analysis || (analysis->ranking.count == 0 && !analysis->ranking.recording_advice))
        return false;
    if (!insight)
        return true;
    if (analysis->is_of_slowdown != insight->is_of_slowdown)
        return analysis->is_of_slowdown;
    return insight->kind > INSIGHT_OPTIMISED_AWAY;
}

static const char *nothing_found(struct arena *arena, const struct explanation *explanation)
{
    size_t count = explanation->insights.benchmark_count;

    if (count)
        return arena_printf(arena, "Nothing stands out in %zu benchmark%s.", count,
                            text_plural(count));
    if (explanation->analysis_count && profile_of(explanation->analyses)->volume > 0 &&
        explanation->analyses->ranking.sides[BASE].profile)
        return "Nothing grew beyond sampling noise and the speed of the machine.";
    return "There is nothing to rank.";
}

struct headline explanation_headline(struct arena *arena, const struct explanation *explanation)
{
    const struct analysis *analysis = explanation->analysis_count ? explanation->analyses : NULL;
    const struct insight *insight =
        explanation->insights.count ? explanation->insights.items : NULL;

    if (analysis_comes_first(analysis, insight)) {
        const struct ranking *ranking = &analysis->ranking;
        const char *sentence = with_subject(arena, analysis->row, ranking_finding(arena, ranking));

        if (ranking->recording_advice)
            return (struct headline){ sentence, ranking->recording_advice, NULL };
        return (struct headline){ sentence, ranking->targets->advice, ranking };
    }
    if (insight)
        return (
            struct headline){ with_subject(arena, insight->row, insight_sentence(arena, insight)),
                              insight_advice(explanation, insight->kind), NULL };
    return (struct headline){ nothing_found(arena, explanation), NULL, NULL };
}

const char *analysis_title(struct arena *arena, const struct analysis *analysis)
{
    const char *subject = ranking_subject(arena, &analysis->ranking);

    if (analysis->row)
        return arena_printf(arena, "%s of %s", subject, benchmark_label(arena, analysis->row));
    return arena_printf(arena, "%s %s", subject, profile_of(analysis)->name);
}

const char *analysis_summary(struct arena *arena, const struct analysis *analysis)
{
    static const char *const bases[] = {
        [BASIS_EQUAL_WORK] = "taking both to have done the same work",
        [BASIS_COUNTED] = "by the given counts of operations",
        [BASIS_MEASURED] = "each scaled to the benchmark's measured cost",
    };
    const struct ranking *ranking = &analysis->ranking;
    const struct profile *base = ranking->sides[BASE].profile;
    const char *head =
        ranking_amount(arena, ranking, profile_of(analysis)->total * ranking->sides[HEAD].scale);

    if (!base && profile_of(analysis)->volume > profile_of(analysis)->total)
        return arena_printf(
            arena, "%s in all, net of negative samples. Shares are of their sizes' sum, %s.", head,
            ranking_amount(arena, ranking,
                           profile_of(analysis)->volume * ranking->sides[HEAD].scale));
    if (!base)
        return arena_printf(arena, "%s in all.", head);
    return arena_printf(
        arena, "From %s to %s, %s.%s",
        ranking_amount(arena, ranking, base->total * ranking->sides[BASE].scale), head,
        bases[ranking->basis],
        ranking->count || ranking->cut > 0 ? "" : " No line grew beyond sampling noise.");
}
