#include "explain/leads.h"

#include "explain/resource.h"

enum { INSIGHTS_A_RESULT = 3 };

struct lead_group {
    const struct analysis *analysis;
    struct strings insights; /* emptied once a result has taken them */
};

static struct lead_group *group_of(struct leads *leads, const struct row *row,
                                   enum resource resource)
{
    struct arena *arena = leads->arena;
    size_t index = map_intern(arena, &leads->indexes, resource_key(arena, row, resource));

    return index == leads->count ? ARENA_PUSH(arena, leads->groups, leads->count)
                                 : &leads->groups[index];
}

static void add_insight(struct leads *leads, const struct insight *insight)
{
    /* The verdict's own line already gives the change and the number of samples. */
    if (!insight->is_of_slowdown || insight->kind == INSIGHT_SLOWER ||
        insight->kind == INSIGHT_FEW_SAMPLES)
        return;
    for (enum resource resource = RESOURCE_TIME; resource <= RESOURCE_OTHER; resource++) {
        struct strings *insights = &group_of(leads, insight->row, resource)->insights;

        if (insight_bears_on(insight->kind, resource) && insights->count < INSIGHTS_A_RESULT)
            strings_add(leads->arena, insights, insight_sentence(leads->arena, insight));
    }
}

struct leads leads_of(struct arena *arena, const struct explanation *explanation)
{
    struct leads leads = { .arena = arena };

    for (size_t i = 0; i < explanation->analysis_count; i++) {
        const struct analysis *analysis = &explanation->analyses[i];

        if (!analysis->is_of_slowdown || !analysis->ranking.sides[BASE].profile)
            continue;

        struct lead_group *group = group_of(
            &leads, analysis->row, profile_resource(analysis->ranking.sides[HEAD].profile));

        if (!group->analysis)
            group->analysis = analysis;
    }
    for (size_t i = 0; i < explanation->insights.count; i++)
        add_insight(&leads, &explanation->insights.items[i]);
    return leads;
}

void leads_add_ranking(struct arena *arena, const struct ranking *ranking, struct strings *out)
{
    const char *finding = ranking_finding(arena, ranking);

    if (!finding) {
        strings_note(arena, out, "No line of the %s grew beyond sampling noise.",
                     ranking_subject(arena, ranking));
    } else if (ranking->recording_advice) {
        strings_note(arena, out, "%s %s", finding, ranking->recording_advice);
    } else {
        strings_note(arena, out, "A lead, not proof of cause: %s", finding);
        if (ranking->targets->path_depth > 1)
            strings_note(arena, out, "Path: %s",
                         target_path_text(arena, ranking, ranking->targets));
    }
}

void leads_take(struct leads *leads, const struct row *row, struct strings *out)
{
    struct lead_group *group = group_of(leads, row, row_resource(row));

    if (group->analysis)
        leads_add_ranking(leads->arena, &group->analysis->ranking, out);
    for (size_t i = 0; i < group->insights.count; i++)
        strings_add(leads->arena, out, group->insights.items[i]);
    group->insights.count = 0;
}
