#include "ci/comment.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/json_writer.h"

#define WORKFLOW_AUTHOR "github-actions[bot]"
#define MARKER_START "<!-- benchgate:"

static const char *comments_url(const struct api *api, int pr)
{
    bool is_gitlab = api->environment->forge == FORGE_GITLAB;

    return api_url(api, is_gitlab ? "/merge_requests/%d/notes" : "/issues/%d/comments", pr);
}

/* GitLab names the users behind access tokens and service accounts itself. */
static bool is_bot(const cJSON *user, const char *name)
{
    return text_equal(json_string(user, "type"), "Bot") || json_is_true(user, "bot") ||
           text_ends_with(name, "[bot]") || text_matches("project_*_bot*", name) ||
           text_matches("group_*_bot*", name) || text_starts_with(name, "service_account_");
}

static struct comment comment_of(const cJSON *item, bool is_gitlab)
{
    const cJSON *user = json_object(item, is_gitlab ? "author" : "user");
    const char *author = text_or(json_string(user, is_gitlab ? "username" : "login"), "ghost");
    const char *body = text_or(json_string(item, "body"), "");

    return (struct comment){
        .id = json_integer(item, "id", 0),
        .body = body,
        .author = author,
        .author_id = json_integer(user, "id", 0),
        .association = json_string(item, "author_association"),
        .is_by_bot = is_bot(user, author),
        .is_generated = json_is_true(item, "system") || text_starts_with(body, MARKER_START),
        .is_internal = json_is_true(item, "internal") || json_is_true(item, "confidential"),
    };
}

static int by_id(const void *a, const void *b)
{
    const struct comment *left = a;
    const struct comment *right = b;

    return (left->id > right->id) - (left->id < right->id);
}

bool comments_list(struct api *api, int pr, struct comments *out, struct error *err)
{
    struct api_items listed;

    *out = (struct comments){ 0 };
    if (!api_list(api, comments_url(api, pr), SIZE_MAX, &listed, err))
        return false;
    for (size_t i = 0; i < listed.count; i++)
        *ARENA_PUSH(api->arena, out->items, out->count) =
            comment_of(listed.items[i], api->environment->forge == FORGE_GITLAB);
    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, by_id);
    return true;
}

struct thread {
    struct api *api;
    bool is_gitlab;
    const char *url;
    const char *marker; /* the comment's first line, which readers do not see */
    const char *body;
};

/* Who the token is; NULL where the forge will not say, as for an app's or a workflow's token. */
static bool own_name(const struct thread *thread, const char **name, struct error *err)
{
    struct api *api = thread->api;
    const cJSON *user;

    *name = NULL;
    if (text_starts_with(api->token, "ghs_"))
        return true;
    if (api_get(api, arena_printf(api->arena, "%s/user", api->root), &user, err))
        *name = json_string(user, thread->is_gitlab ? "username" : "login");
    else if (api->status / 100 == 4 && err->kind != ERROR_OUTAGE)
        error_clear(err);
    else
        return false;
    return true;
}

enum authorship { BY_ANOTHER, PROBABLY_OURS, OURS };

static enum authorship authorship(const struct thread *thread, const char *author, const char *name)
{
    if (text_equal(author, text_or(name, WORKFLOW_AUTHOR)))
        return OURS;
    /* No person can have such a name on GitHub; on GitLab, none can edit another's note. */
    return !name && (thread->is_gitlab || text_ends_with(author, "[bot]")) ? PROBABLY_OURS
                                                                           : BY_ANOTHER;
}

/* Gives 0 when there is none. */
static bool find_comment(const struct thread *thread, int64_t *id, struct error *err)
{
    enum authorship best = BY_ANOTHER;
    struct comments listed;
    const char *name = NULL;
    bool has_asked = false;

    *id = 0;
    if (!comments_list(thread->api, thread->api->environment->run.pr, &listed, err))
        return false;
    for (size_t i = 0; i < listed.count; i++) {
        if (!text_starts_with(listed.items[i].body, thread->marker))
            continue;
        if (!has_asked && !own_name(thread, &name, err))
            return false;
        has_asked = true;

        enum authorship found = authorship(thread, listed.items[i].author, name);

        if (found > best) {
            best = found;
            *id = listed.items[i].id;
        }
    }
    return true;
}

static bool edit_comment(const struct thread *thread, int64_t id, struct error *err)
{
    struct api *api = thread->api;
    struct api_request request = {
        .method = thread->is_gitlab ? "PUT" : "PATCH",
        .url = thread->is_gitlab ? arena_printf(api->arena, "%s/%" PRId64, thread->url, id)
                                 : api_url(api, "/issues/comments/%" PRId64, id),
        .body = thread->body,
    };
    struct api_reply reply;

    return api_send(api, &request, &reply, err);
}

static struct thread open_thread(struct api *api, const char *context, const char *markdown)
{
    bool is_gitlab = api->environment->forge == FORGE_GITLAB;
    const char *marker = arena_printf(api->arena, MARKER_START "%s -->",
                                      api_escape(api, text_lower(api->arena, context)));
    struct buf body = { 0 };
    struct json_writer json = { .out = &body };

    json_open_object(&json, NULL);
    json_put_string(&json, "body", arena_printf(api->arena, "%s\n%s", marker, markdown));
    json_close_object(&json);
    return (struct thread){
        .api = api,
        .is_gitlab = is_gitlab,
        .url = comments_url(api, api->environment->run.pr),
        .marker = marker,
        .body = buf_finish(&body, api->arena),
    };
}

bool comment_put(struct api *api, const char *context, const char *markdown, struct error *err)
{
    struct thread thread = open_thread(api, context, markdown);
    struct api_request create = { "POST", thread.url, thread.body, .only_once = true };
    struct api_reply reply;
    int64_t id;

    /* A creation that got no clear answer may have worked, so each try starts by looking. */
    while (find_comment(&thread, &id, err)) {
        if (id && edit_comment(&thread, id, err))
            return true;
        /* It has just been deleted, or it turns out to be another's. */
        if (id && (err->kind == ERROR_OUTAGE || (api->status != 404 && api->status != 403)))
            return false;
        error_clear(err);
        if (api_send(api, &create, &reply, err))
            return true;
        if (err->kind != ERROR_OUTAGE || api->status / 100 == 4 || !retry_wait(api->retry, 0))
            return false;
        error_clear(err);
    }
    return false;
}
