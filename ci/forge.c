#include "ci/forge.h"

#include <string.h>

#include "base/timestamp.h"
#include "ci/api.h"
#include "ci/commit.h"
#include "ci/gitlab_history.h"

bool forge_is_available(const struct environment *environment)
{
    struct arena scratch = { 0 };
    bool is_available = environment->forge != FORGE_NONE && environment->forge_repo &&
                        api_open(&scratch, environment).root;

    arena_release(&scratch);
    return is_available;
}

static int64_t instant_of(const char *text)
{
    int64_t instant;

    return text && timestamp_parse(text, &instant) ? instant : 0;
}

static struct commit github_commit(struct arena *arena, const cJSON *item)
{
    const cJSON *details = json_object(item, "commit");
    struct commit commit = {
        .sha = json_string(item, "sha"),
        .tree = json_string(json_object(details, "tree"), "sha"),
        .committed_at = instant_of(json_string(json_object(details, "committer"), "date")),
    };

    JSON_EACH (parent, json_array(item, "parents"))
        if (json_string(parent, "sha"))
            strings_add(arena, &commit.parents, json_string(parent, "sha"));
    commit_read_message(arena, json_string(details, "message"), &commit);
    return commit;
}

/* GitLab's job token may neither list commits nor ask for a merge base, but may read one commit. */
static bool must_walk(const struct api *api)
{
    return api->environment->forge == FORGE_GITLAB && !api->token;
}

bool forge_ancestors(struct arena *arena, const struct environment *environment, const char *sha,
                     size_t limit, struct commits *out, struct error *err)
{
    struct api api = api_open_for_lookup(arena, environment);
    bool is_gitlab = environment->forge == FORGE_GITLAB;
    const char *url =
        api_url(&api, is_gitlab ? "/repository/commits?ref_name=%s" : "/commits?sha=%s",
                api_escape(&api, sha));
    struct api_items listed = { 0 };

    *out = (struct commits){ 0 };
    if (must_walk(&api) ? !gitlab_walk_ancestors(&api, sha, limit, out, err)
                        : !api_list(&api, url, limit, &listed, err))
        return error_wrap(err, "could not list the ancestors of \"%s\"", sha);
    for (size_t i = 0; i < listed.count; i++) {
        struct commit commit = (is_gitlab ? gitlab_commit : github_commit)(arena, listed.items[i]);

        if (commit.sha)
            *ARENA_PUSH(arena, out->items, out->count) = commit;
    }
    commits_order(arena, out);
    return true;
}

bool forge_merge_base(struct arena *arena, const struct environment *environment, const char *base,
                      const char *head, const char **out, struct error *err)
{
    struct api api = api_open_for_lookup(arena, environment);
    bool is_gitlab = environment->forge == FORGE_GITLAB;
    const char *url = api_url(&api,
                              is_gitlab ? "/repository/merge_base?refs%%5B%%5D=%s&refs%%5B%%5D=%s"
                                        : "/compare/%s...%s?per_page=1",
                              api_escape(&api, base), api_escape(&api, head));
    const cJSON *answer = NULL;

    *out = NULL;
    if (must_walk(&api) ? !gitlab_walk_to_merge_base(&api, base, head, out, err)
                        : !api_get(&api, url, &answer, err))
        return error_wrap(err, "could not find the merge base of \"%s\" and \"%s\"", base, head);
    if (answer)
        *out = is_gitlab ? json_string(answer, "id")
                         : json_string(json_object(answer, "merge_base_commit"), "sha");
    return true;
}

bool forge_merged_pr(const struct environment *environment, const char *sha, int *pr,
                     struct error *err)
{
    struct arena scratch = { 0 };
    struct api api = api_open_for_lookup(&scratch, environment);
    bool is_gitlab = environment->forge == FORGE_GITLAB;
    const char *url =
        api_url(&api, is_gitlab ? "/repository/commits/%s/merge_requests" : "/commits/%s/pulls",
                api_escape(&api, sha));
    struct api_items listed;
    bool ok = api_list(&api, url, SIZE_MAX, &listed, err);

    *pr = 0;
    for (size_t i = 0; ok && i < listed.count && !*pr; i++)
        if (json_string(listed.items[i], "merged_at"))
            *pr = member_number(listed.items[i], is_gitlab ? "iid" : "number");
    arena_release(&scratch);
    return ok || error_wrap(err, "could not find the pull request that merged \"%s\"", sha);
}

bool forge_find_pull_request(struct arena *arena, struct environment *environment,
                             struct error *err)
{
    struct api api = api_open_for_lookup(arena, environment);
    struct provenance *run = &environment->run;
    const char *owner =
        arena_strndup(arena, environment->head_repo, strcspn(environment->head_repo, "/"));
    const char *url =
        api_url(&api, "/pulls?head=%s:%s", api_escape(&api, owner), api_escape(&api, run->branch));
    struct api_items listed;

    if (!api_list(&api, url, SIZE_MAX, &listed, err))
        return error_wrap(err, "could not find the pull request of commit %.7s", run->sha);
    for (size_t i = 0; i < listed.count && !run->pr; i++) {
        const cJSON *request = listed.items[i];

        if (text_equal(json_string(json_object(request, "head"), "sha"), run->sha)) {
            run->pr = member_number(request, "number");
            environment->base_branch =
                text_or(json_string(json_object(request, "base"), "ref"), environment->base_branch);
        }
    }
    return true;
}

static const char *file_url(const struct api *api, const char *ref, const char *path)
{
    if (api->environment->forge == FORGE_GITLAB)
        return api_url(api, "/repository/files/%s/raw?ref=%s", api_escape(api, path),
                       api_escape(api, ref));

    struct strings parts = text_split(api->arena, path, '/');

    for (size_t i = 0; i < parts.count; i++)
        parts.items[i] = api_escape(api, parts.items[i]);
    return api_url(api, "/contents/%s?ref=%s", strings_join(api->arena, &parts, "/"),
                   api_escape(api, ref));
}

bool forge_file_at(struct arena *arena, const struct environment *environment, const char *ref,
                   const char *path, const char **text, struct error *err)
{
    struct api api = api_open_for_lookup(arena, environment);
    struct api_request request = {
        .method = "GET",
        .url = file_url(&api, ref, path),
        .accept = environment->forge == FORGE_GITLAB ? "*/*" : "application/vnd.github.raw+json",
    };
    struct api_reply reply;

    *text = NULL;
    if (api_send(&api, &request, &reply, err))
        *text = reply.response.body.data;
    else if (api.status == 404)
        error_clear(err);
    else
        return error_wrap(err, "could not read \"%s\" at \"%s\"", path, ref);
    return true;
}
