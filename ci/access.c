#include "ci/access.h"

#include <inttypes.h>

#include "base/words.h"

enum { GITLAB_DEVELOPER = 30 };

/* Both forges answer 404 for someone who has no part in the repository. */
static bool is_stranger(const struct api *api, struct error *err)
{
    if (api->status == 404)
        error_clear(err);
    return api->status == 404;
}

static bool ask_github(struct api *api, const struct comment *comment, bool *out, struct error *err)
{
    const char *url =
        api_url(api, "/collaborators/%s/permission", api_escape(api, comment->author));
    const cJSON *answer;

    if (api_get(api, url, &answer, err)) {
        *out =
            words_contain("admin|maintain|write", text_or(json_string(answer, "permission"), ""));
        return true;
    }
    if (is_stranger(api, err))
        return true;
    /* The comment itself vouches only for the owner: a member or collaborator may be a reader. */
    *out = text_equal(comment->association, "OWNER");
    if (*out)
        error_clear(err);
    else if (err->kind != ERROR_OUTAGE)
        error_advise(err, "give the job a GITHUB_TOKEN that may read the repository's metadata");
    return *out;
}

static bool ask_gitlab(struct api *api, const struct comment *comment, bool *out, struct error *err)
{
    const cJSON *member;

    if (!api_get(api, api_url(api, "/members/all/%" PRId64, comment->author_id), &member, err))
        return is_stranger(api, err);
    *out = json_integer(member, "access_level", 0) >= GITLAB_DEVELOPER &&
           text_equal(text_or(json_string(member, "state"), "active"), "active") &&
           text_equal(text_or(json_string(member, "membership_state"), "active"), "active");
    return true;
}

/* A job's token may not list members. It acts as whoever started the job, and can ask of them. */
static bool ask_as_gitlab_job(struct api *api, int pr, const struct comment *comment, bool *out,
                              struct error *err)
{
    const cJSON *job;
    const cJSON *request;

    *out = api_get(api, arena_printf(api->arena, "%s/job", api->root), &job, err) &&
           json_integer(json_object(job, "user"), "id", -1) == comment->author_id &&
           api_get(api, api_url(api, "/merge_requests/%d", pr), &request, err) &&
           json_is_true(json_object(request, "user"), "can_merge");
    if (*out || err->kind == ERROR_OUTAGE)
        return *out;
    error_clear(err);
    error_record(err, ERROR_SERVICE,
                 "the job's token can vouch only for one who started the job and may merge");
    return error_hint(err, "have the note's author retry the job, or set GITLAB_TOKEN");
}

bool access_may_write(struct api *api, int pr, const struct comment *comment, bool *out,
                      struct error *err)
{
    *out = false;
    if (api->environment->forge != FORGE_GITLAB)
        return ask_github(api, comment, out, err);
    return api->token ? ask_gitlab(api, comment, out, err)
                      : ask_as_gitlab_job(api, pr, comment, out, err);
}
