#include <string.h>

#include "base/json_writer.h"
#include "base/number.h"
#include "base/utf8.h"
#include "ci/comment.h"
#include "ci/post.h"

#define ELLIPSIS "…"

/* In characters. */
enum { GITHUB_DESCRIPTION_LIMIT = 140, FIELD_LIMIT = 255 };

static const struct states {
    const char *verdict;
    const char *github_status;
    const char *check_run;
    const char *gitlab_status;
} states_of_verdicts[] = {
    { "pass", "success", "success", "success" },
    { "no-baseline", "success", "neutral", "success" },
    /* On GitLab a pending status would keep the pipeline running for ever, if no job settled it. */
    { "inconclusive", "pending", "action_required", "failed" },
    { POST_GAVE_UP, "error", "failure", "failed" },
    { "fail", "failure", "failure", "failed" },
};

static const struct states *states_of(const char *verdict)
{
    size_t i = 0;

    while (i + 1 < COUNT_OF(states_of_verdicts) &&
           !text_equal(states_of_verdicts[i].verdict, verdict))
        i++;
    return &states_of_verdicts[i];
}

/* One line of at most `limit` characters, none of them of four bytes, which GitHub refuses. */
static const char *short_line(struct arena *arena, const char *text, size_t limit)
{
    struct buf line = { 0 };
    size_t before_last = 0;

    for (size_t count = 0; *text && count < limit; count++) {
        unsigned code_point = 0;
        size_t length = utf8_sequence(text, strnlen(text, 4), &code_point);

        before_last = line.length;
        if (length == 0 || length == 4)
            buf_add_char(&line, '?');
        else
            buf_add_bytes(&line, code_point < ' ' ? " " : text, length);
        text += length ? length : 1;
    }
    if (*text) {
        buf_set_length(&line, before_last);
        buf_add(&line, ELLIPSIS);
    }
    return buf_finish(&line, arena);
}

static void put_known(struct json_writer *json, const char *key, const char *text)
{
    if (text)
        json_put_string(json, key, text);
}

static bool create(struct api *api, const char *url, struct json_writer *json, struct error *err)
{
    struct api_reply reply;

    json_close_object(json);
    return api_send(api,
                    &(struct api_request){ "POST", url, .body = buf_finish(json->out, api->arena) },
                    &reply, err);
}

static bool post_github_status(struct api *api, const struct post *post, struct error *err)
{
    const struct environment *environment = api->environment;
    struct buf body = { 0 };
    struct json_writer json = { .out = &body };

    json_open_object(&json, NULL);
    json_put_string(&json, "state", states_of(post->verdict)->github_status);
    json_put_string(&json, "context", post->context);
    json_put_string(&json, "description",
                    short_line(api->arena, post->sentence, GITHUB_DESCRIPTION_LIMIT));
    put_known(&json, "target_url", environment->run.run_url);
    return create(api, api_url(api, "/statuses/%s", api_escape(api, environment->status_sha)),
                  &json, err);
}

static bool post_check_run(struct api *api, const struct post *post, struct error *err)
{
    struct buf body = { 0 };
    struct json_writer json = { .out = &body };

    json_open_object(&json, NULL);
    json_put_string(&json, "name", post->context);
    json_put_string(&json, "head_sha", api->environment->status_sha);
    json_put_string(&json, "status", "completed");
    json_put_string(&json, "conclusion", states_of(post->verdict)->check_run);
    put_known(&json, "details_url", api->environment->run.run_url);
    json_open_object(&json, "output");
    json_put_string(&json, "title", short_line(api->arena, post->sentence, FIELD_LIMIT));
    json_put_string(&json, "summary", text_or(post->comment, post->sentence));
    json_close_object(&json);
    return create(api, api_url(api, "/check-runs"), &json, err);
}

/*
 * A pipeline can take a status only for its own commit, and in its own project. A child pipeline
 * takes none, so its parent is named; GitLab gives that id from 18.9. Gives 0 to let GitLab choose.
 */
static int64_t gitlab_pipeline(const struct environment *environment)
{
    bool is_child = text_equal(env_text("CI_PIPELINE_SOURCE"), "parent_pipeline");
    const char *id = env_text(is_child ? "CI_UPSTREAM_PIPELINE_ID" : "CI_PIPELINE_ID");
    int64_t pipeline;

    return text_equal(environment->status_sha, env_text("CI_COMMIT_SHA")) &&
                   text_equal(environment->forge_repo, env_text("CI_PROJECT_PATH")) &&
                   integer_parse(text_or(id, ""), &pipeline)
               ? pipeline
               : 0;
}

static bool create_gitlab_status(struct api *api, const struct post *post, int64_t pipeline,
                                 struct error *err)
{
    const struct environment *environment = api->environment;
    const char *url = environment->run.run_url;
    struct buf body = { 0 };
    struct json_writer json = { .out = &body };

    json_open_object(&json, NULL);
    json_put_string(&json, "state", states_of(post->verdict)->gitlab_status);
    json_put_string(&json, "name", post->context);
    json_put_string(&json, "description", short_line(api->arena, post->sentence, FIELD_LIMIT));
    put_known(&json, "target_url", url && strlen(url) <= FIELD_LIMIT ? url : NULL);
    if (pipeline)
        json_put_integer(&json, "pipeline_id", pipeline);
    return create(api, api_url(api, "/statuses/%s", api_escape(api, environment->status_sha)),
                  &json, err);
}

static bool post_gitlab_status(struct api *api, const struct post *post, struct error *err)
{
    int64_t pipeline = gitlab_pipeline(api->environment);

    if (create_gitlab_status(api, post, pipeline, err))
        return true;
    /* The parent of a child pipeline may be a child too. */
    if (pipeline && api->status == 404 && strstr(err->message, "Pipeline")) {
        error_clear(err);
        if (create_gitlab_status(api, post, 0, err))
            return true;
    }
    if (api->status == 400 && strstr(err->message, "already been taken"))
        return error_hint(err, "a job is named \"%s\" too: rename it, or pass another --context",
                          post->context);
    if (api->status == 403 && !strstr(err->message, "insufficient_scope"))
        return error_hint(err, "GITLAB_TOKEN needs the role Developer, and on a protected branch "
                               "the right to push or merge there");
    if (api->status == 404 && !strstr(err->message, "Project"))
        return error_hint(err, "GitLab has no pipeline or branch with commit %.10s in this project",
                          api->environment->status_sha);
    return false;
}

static bool post_status(struct api *api, const struct post *post, struct error *err)
{
    if (!api->environment->status_sha)
        return error_set(err, ERROR_USAGE, "cannot post a status without a commit");
    if (api->environment->forge == FORGE_GITLAB)
        return post_gitlab_status(api, post, err) || error_wrap(err, "could not post the status");
    if (post->as_check_run)
        return post_check_run(api, post, err) || error_wrap(err, "could not post the check run");
    return post_github_status(api, post, err) || error_wrap(err, "could not post the status");
}

/* A merge queue's verdict replaces the pull request's own only to say why it was thrown out. */
static bool post_comment(struct api *api, const struct post *post, struct error *err)
{
    const struct provenance *run = &api->environment->run;

    if (!run->pr || !post->comment ||
        (text_equal(run->event, "merge_group") && !text_equal(post->verdict, "fail")))
        return true;
    return comment_put(api, post->context, post->comment, err) ||
           error_wrap(err, "could not post the comment");
}

/* Turns a refusal into a note where the service withholds the right to write on purpose. */
static bool excuse(const struct api *api, struct strings *notes, struct error *err)
{
    const struct environment *environment = api->environment;
    bool is_outsider =
        environment->from_fork || text_equal(env_text("GITHUB_ACTOR"), "dependabot[bot]");
    bool is_trusted_job =
        environment->untrusted_input || text_equal(environment->run.event, "pull_request_target");

    if (!is_outsider || is_trusted_job || err->kind != ERROR_SERVICE ||
        (api->status != 403 && api->status != 404))
        return false;
    strings_note(api->arena, notes,
                 "nothing was posted to %s: a pull request from a fork or from Dependabot gets a "
                 "read-only token",
                 api->name);
    error_clear(err);
    return true;
}

bool post_to_forge(struct arena *arena, const struct environment *environment,
                   const struct post *post, bool *has_posted_status, struct strings *notes,
                   struct error *err)
{
    struct api api = api_open(arena, environment);
    struct post fitted = *post;
    struct error later = { 0 };

    *has_posted_status = false;
    if (environment->forge == FORGE_NONE) {
        error_record(err, ERROR_CONFIG, "cannot post outside GitHub Actions and GitLab CI");
        return error_hint(err, "set GITHUB_API_URL and GITHUB_TOKEN, or CI_API_V4_URL and "
                               "GITLAB_TOKEN");
    }
    if (!api.root || !api.token) {
        strings_note(arena, notes, "nothing was posted to %s: %s is not set%s", api.name,
                     api.token ? api.root_variable : api.token_variable,
                     !api.token && text_equal(env_text("CI_COMMIT_REF_PROTECTED"), "false")
                         ? "; a protected variable does not reach this branch"
                         : "");
        return true;
    }
    if (post->as_check_run && environment->forge == FORGE_GITLAB)
        strings_note(arena, notes, "GitLab has no check runs, so a status is posted instead");
    fitted.context = short_line(arena, post->context, FIELD_LIMIT);
    *has_posted_status = post_status(&api, &fitted, err);

    bool has_status = *has_posted_status || excuse(&api, notes, err);
    struct error *comment_err = has_status ? err : &later;
    bool has_comment = post_comment(&api, &fitted, comment_err) || excuse(&api, notes, comment_err);

    if (later.message)
        strings_note(arena, notes, "%s", later.message);
    error_clear(&later);
    return has_status && has_comment;
}
