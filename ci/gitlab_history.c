#include "ci/gitlab_history.h"

#include "base/map.h"
#include "base/timestamp.h"
#include "ci/commit.h"
#include "ci/git.h"

/* Requests for single commits, in one walk. */
enum { MOST_FOR_ANCESTORS = 30, MOST_FOR_MERGE_BASE = 200 };

struct commit gitlab_commit(struct arena *arena, const cJSON *item)
{
    struct commit commit = { .sha = json_string(item, "id") };

    if (!timestamp_parse(text_or(json_string(item, "committed_date"), ""), &commit.committed_at))
        commit.committed_at = 0;
    JSON_EACH (parent, json_array(item, "parent_ids"))
        if (cJSON_IsString(parent))
            strings_add(arena, &commit.parents, parent->valuestring);
    commit_read_message(arena, json_string(item, "message"), &commit);
    return commit;
}

struct step {
    struct commit commit;
    unsigned starts; /* a bit for each start that leads here */
    bool is_visited;
};

struct walk {
    struct api *api;
    struct step *steps;
    size_t count;
    struct map places;
    size_t requests;
};

static bool walk_reach(struct walk *walk, const char *name, bool is_sha, unsigned starts,
                       struct error *err)
{
    struct api *api = walk->api;
    size_t place;

    if (walk->count == 0 || !map_get(&walk->places, name, &place)) {
        struct commits local = is_sha ? git_ancestors(api->arena, name, 1) : (struct commits){ 0 };
        const char *url = api_url(api, "/repository/commits/%s?stats=false", api_escape(api, name));
        const cJSON *answer = NULL;

        walk->requests += local.count == 0;
        if (local.count == 0 && !api_get(api, url, &answer, err))
            return false;

        struct commit commit = local.count ? local.items[0] : gitlab_commit(api->arena, answer);

        if (!commit.sha)
            return error_set(err, ERROR_SERVICE, "%s's answer is not a commit", api->name);
        place = map_intern(api->arena, &walk->places, commit.sha);
        if (place >= walk->count)
            *ARENA_PUSH(api->arena, walk->steps, walk->count) = (struct step){ .commit = commit };
    }
    walk->steps[place].is_visited &= (walk->steps[place].starts & starts) == starts;
    walk->steps[place].starts |= starts;
    return true;
}

/* The newest commit whose parents are still to be reached; NULL at the end of the history. */
static struct step *walk_next(const struct walk *walk)
{
    struct step *next = NULL;

    for (size_t i = 0; i < walk->count; i++)
        if (!walk->steps[i].is_visited &&
            (!next || walk->steps[i].commit.committed_at > next->commit.committed_at))
            next = &walk->steps[i];
    return next;
}

static bool walk_visit(struct walk *walk, struct step *step, struct error *err)
{
    struct step visited = *step;

    step->is_visited = true;
    for (size_t i = 0; i < visited.commit.parents.count; i++)
        if (!walk_reach(walk, visited.commit.parents.items[i], true, visited.starts, err))
            return false;
    return true;
}

bool gitlab_walk_ancestors(struct api *api, const char *sha, size_t limit, struct commits *out,
                           struct error *err)
{
    struct walk walk = { .api = api };
    bool ok = walk_reach(&walk, sha, true, 1, err);

    for (struct step *next; ok && walk.count < limit && walk.requests < MOST_FOR_ANCESTORS &&
                            (next = walk_next(&walk));)
        ok = walk_visit(&walk, next, err);
    for (size_t i = 0; i < walk.count && i < limit; i++)
        *ARENA_PUSH(api->arena, out->items, out->count) = walk.steps[i].commit;
    return ok;
}

bool gitlab_walk_to_merge_base(struct api *api, const char *base, const char *head,
                               const char **out, struct error *err)
{
    enum { BASE = 1, HEAD = 2 };
    struct walk walk = { .api = api };
    bool ok = walk_reach(&walk, base, false, BASE, err) && walk_reach(&walk, head, true, HEAD, err);

    for (struct step *next; ok && !*out && (next = walk_next(&walk));) {
        if (next->starts == (BASE | HEAD)) {
            *out = next->commit.sha;
        } else if (walk.requests < MOST_FOR_MERGE_BASE) {
            ok = walk_visit(&walk, next, err);
        } else {
            ok = error_set(err, ERROR_SERVICE,
                           "it is too far back for the job's token; set GITLAB_TOKEN, or GIT_DEPTH "
                           "to 0");
        }
    }
    return ok;
}
