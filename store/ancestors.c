#include "base/map.h"
#include "store/reading.h"
#include "store/request.h"
#include "store/unpack.h"

static struct commits unpack_commits(struct arena *arena, const cJSON *reply)
{
    struct commits commits = { 0 };

    JSON_EACH (item, json_array(reply, "commits"))
        *ARENA_PUSH(arena, commits.items, commits.count) = (struct commit){
            .sha = text_or(json_string(item, "sha"), ""),
            .parents = unpack_strings(arena, item, "parents"),
            .tree = json_string(item, "tree"),
            .subject = json_string(item, "subject"),
            .committed_at = json_integer(item, "committed_at", 0),
            .merged_pr = (int)json_integer(item, "merged_pr", 0),
        };
    return commits;
}

static size_t take_newest(const struct commits *commits, size_t *ready, size_t *count)
{
    size_t newest = 0;

    for (size_t i = 1; i < *count; i++)
        if (commits->items[ready[i]].committed_at > commits->items[ready[newest]].committed_at)
            newest = i;

    size_t taken = ready[newest];

    ready[newest] = ready[--*count];
    return taken;
}

/* Each commit after all its children, and otherwise the newest first. The first is the tip. */
static struct commits children_first(struct arena *arena, const struct commits *found)
{
    struct arena scratch = { 0 };
    struct map indexes = { 0 };
    size_t *children = ARENA_ARRAY(&scratch, size_t, found->count);
    size_t *ready = ARENA_ARRAY(&scratch, size_t, found->count);
    size_t ready_count = found->count > 0;
    struct commits ordered = { 0 };
    size_t parent;

    /* Leaving the tip out keeps a made-up history that loops back to it from looping here. */
    for (size_t i = 1; i < found->count; i++)
        map_put(&scratch, &indexes, found->items[i].sha, i);
    for (size_t i = 0; i < found->count; i++)
        for (size_t p = 0; p < found->items[i].parents.count; p++)
            if (map_get(&indexes, found->items[i].parents.items[p], &parent))
                children[parent]++;
    while (ready_count > 0) {
        const struct commit *commit = &found->items[take_newest(found, ready, &ready_count)];

        *ARENA_PUSH(arena, ordered.items, ordered.count) = *commit;
        for (size_t p = 0; p < commit->parents.count; p++)
            if (map_get(&indexes, commit->parents.items[p], &parent) && --children[parent] == 0)
                ready[ready_count++] = parent;
    }
    arena_release(&scratch);
    return ordered;
}

bool store_read_ancestors(struct store *store, struct arena *arena, const char *repo,
                          const char *sha, size_t limit, struct commits *out, struct error *err)
{
    struct json_writer *request = request_start(arena, repo);
    const cJSON *reply;

    json_put_string(request, "sha", sha);
    json_put_integer(request, "limit", limit < INT32_MAX ? (int64_t)limit : INT32_MAX);
    if (!request_send(store, arena, "read_ancestors", request, &reply, err))
        return false;

    struct commits found = unpack_commits(arena, reply);

    *out = children_first(arena, &found);
    return true;
}
