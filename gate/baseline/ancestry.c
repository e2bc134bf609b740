#include "gate/baseline/ancestry.h"

#include "base/map.h"

/* Three pages of a forge's list: enough for a baseline, and light on its rate limit. */
enum { FORGE_COMMITS = 300 };

/* Commits from any source, joined by their parents. */
struct graph {
    struct arena *arena;
    struct commits commits;
    struct map indexes;
};

static void graph_add(struct graph *graph, const struct commits *found)
{
    for (size_t i = 0; i < found->count; i++) {
        if (map_get(&graph->indexes, found->items[i].sha, NULL))
            continue;
        map_put(graph->arena, &graph->indexes, found->items[i].sha, graph->commits.count);
        *ARENA_PUSH(graph->arena, graph->commits.items, graph->commits.count) = found->items[i];
    }
}

/* The nearest commit of which only the SHA is known, or NULL. */
static const char *first_gap(const struct graph *graph, const char *tip)
{
    if (graph->commits.count == 0)
        return tip;
    for (size_t i = 0; i < graph->commits.count; i++) {
        const struct strings *parents = &graph->commits.items[i].parents;

        for (size_t j = 0; j < parents->count; j++)
            if (!map_get(&graph->indexes, parents->items[j], NULL))
                return parents->items[j];
    }
    return NULL;
}

static void add_bare_commit(struct graph *graph, const char *sha, int64_t committed_at)
{
    struct commit bare = { .sha = sha, .committed_at = committed_at };

    graph_add(graph, &(struct commits){ &bare, 1 });
}

static size_t index_of(const struct graph *graph, const char *sha)
{
    size_t index = 0;

    map_get(&graph->indexes, sha, &index);
    return index;
}

/* From the first commit added: newest first, but never a parent before one of its children. */
static struct commits graph_order(struct graph *graph, size_t limit)
{
    struct commits ordered = { 0 };

    /* A parent that nobody described may still have been measured. */
    for (size_t i = 0; i < graph->commits.count; i++) {
        struct commit child = graph->commits.items[i];

        for (size_t j = 0; j < child.parents.count; j++)
            add_bare_commit(graph, child.parents.items[j], child.committed_at);
    }

    const struct commit *commits = graph->commits.items;
    size_t *children_left = ARENA_ARRAY(graph->arena, size_t, graph->commits.count);
    size_t *ready = ARENA_ARRAY(graph->arena, size_t, graph->commits.count + 1);

    for (size_t i = 0; i < graph->commits.count; i++)
        for (size_t j = 0; j < commits[i].parents.count; j++)
            children_left[index_of(graph, commits[i].parents.items[j])]++;
    for (size_t ready_count = 1; ready_count && ordered.count < limit;) {
        size_t newest = 0;

        for (size_t i = 1; i < ready_count; i++)
            if (commits[ready[i]].committed_at > commits[ready[newest]].committed_at)
                newest = i;

        const struct commit *next = &commits[ready[newest]];

        ready[newest] = ready[--ready_count];
        *ARENA_PUSH(graph->arena, ordered.items, ordered.count) = *next;
        for (size_t j = 0; j < next->parents.count; j++) {
            size_t parent = index_of(graph, next->parents.items[j]);

            if (--children_left[parent] == 0 && parent != 0)
                ready[ready_count++] = parent;
        }
    }
    return ordered;
}

static bool ask_store(const struct sources *sources, struct graph *graph, const char *tip,
                      size_t limit, struct error *err)
{
    const char *gap = first_gap(graph, tip);
    struct commits found = { 0 };

    if (!gap || !sources->store || graph->commits.count >= limit)
        return true;
    if (!sources->store->ancestors(sources->data, gap, limit, &found, err))
        return false;
    graph_add(graph, &found);
    return true;
}

/* Gives whether the graph grew. */
static bool ask_forge(const struct sources *sources, struct graph *graph, const char *tip,
                      size_t limit)
{
    size_t enough = limit < FORGE_COMMITS ? limit : FORGE_COMMITS;
    size_t known = graph->commits.count;
    struct commits found = { 0 };
    struct error err = { 0 };

    if (!first_gap(graph, tip) || known >= enough || !sources->forge)
        return false;
    if (sources->forge->ancestors(sources->data, tip, enough, &found, &err))
        graph_add(graph, &found);
    else
        sources->warn("could not learn the ancestors of %.10s: %s", tip, err.message);
    error_clear(&err);
    return graph->commits.count > known;
}

bool ancestry_find(const struct sources *sources, const char *sha, size_t limit,
                   struct ancestry *out, struct error *err)
{
    struct graph graph = { .arena = sources->arena };
    struct commits from_git = sources->git->ancestors(sources->arena, sha, limit);

    graph_add(&graph, &from_git);
    if (!ask_store(sources, &graph, sha, limit, err) ||
        (ask_forge(sources, &graph, sha, limit) && !ask_store(sources, &graph, sha, limit, err)))
        return false;
    *out =
        (struct ancestry){ .is_complete = graph.commits.count >= limit || !first_gap(&graph, sha) };
    if (graph.commits.count == 0)
        add_bare_commit(&graph, sha, 0);
    out->commits = graph_order(&graph, limit);
    for (size_t i = 0; i < out->commits.count; i++)
        strings_add(sources->arena, &out->shas, out->commits.items[i].sha);
    return true;
}
