/* GitHub Actions. Every field of an event's payload is optional, and so is the payload. */
#include <inttypes.h>

#include "base/file.h"
#include "base/json.h"
#include "ci/commit.h"
#include "ci/service.h"
#include "ci/workflow_name.h"

static const cJSON *read_payload(struct reading *reading)
{
    const char *path = env_text("GITHUB_EVENT_PATH");
    const cJSON *payload = NULL;
    struct error err = { 0 };
    struct bytes text;

    if (path && !(file_read(reading->arena, path, &text, &err) &&
                  json_parse(reading->arena, text.data, text.size, &payload, &err))) {
        strings_note(reading->arena, &reading->environment->notes,
                     "going on without the event's payload: %s", err.message);
        payload = NULL;
    }
    error_clear(&err);
    return payload;
}

/* A fork that has been deleted is null. */
static bool is_fork(const cJSON *head_repository, const char *repo)
{
    const char *name = json_string(head_repository, "full_name");

    return name ? !text_equal_fold(name, repo) : cJSON_IsNull(head_repository);
}

static void read_pull_request(struct reading *reading, const cJSON *payload)
{
    struct environment *environment = reading->environment;
    struct provenance *run = &environment->run;
    const cJSON *request = json_object(payload, "pull_request");
    const cJSON *head = json_object(request, "head");
    const char *target = json_string(json_object(request, "base"), "ref");

    run->pr = member_number(request, "number");
    if (!run->pr)
        run->pr = member_number(payload, "number");
    if (!run->pr)
        run->pr = leading_number(text_after(env_text("GITHUB_REF"), "refs/pull/"));
    run->branch = text_or(env_text("GITHUB_HEAD_REF"), json_string(head, "ref"));
    run->head_sha = json_string(head, "sha");
    environment->base_branch =
        text_or(env_text("GITHUB_BASE_REF"), text_or(target, environment->base_branch));
    environment->from_fork = is_fork(json_member(head, "repo"), run->repo);
    environment->may_be_fork = !json_string(json_object(head, "repo"), "full_name");
    /* The payload's base.sha may be older than what was merged, so it is never used. */
    if (text_equal(run->event, "pull_request_target")) {
        reading->target_sha = run->sha;
        run->sha = run->head_sha;
    } else {
        reading->is_test_merge = true;
    }
}

static void read_merge_group(struct environment *environment, const cJSON *group)
{
    struct provenance *run = &environment->run;

    run->sha = text_or(run->sha, json_string(group, "head_sha"));
    run->branch = text_or(branch_of_ref(json_string(group, "head_ref")), run->branch);
    environment->base_sha = json_string(group, "base_sha");
}

/* The list also holds requests that other repositories have opened from the same branch. */
static void find_pull_request(struct environment *environment, const cJSON *trigger)
{
    int64_t repository = json_integer(json_object(trigger, "repository"), "id", 0);

    JSON_EACH (request, json_array(trigger, "pull_requests")) {
        const cJSON *base = json_object(request, "base");
        int64_t target = json_integer(json_object(base, "repo"), "id", repository);

        if (target == repository || !repository) {
            environment->run.pr = member_number(request, "number");
            environment->base_branch = text_or(json_string(base, "ref"), environment->base_branch);
            return;
        }
    }
}

/* The variables describe the default branch and this run; the results are the triggering run's. */
static void read_workflow_run(struct reading *reading, const cJSON *payload)
{
    const cJSON *trigger = json_object(payload, "workflow_run");
    struct environment *environment = reading->environment;
    struct provenance *run = &environment->run;
    const cJSON *head_repository = json_member(trigger, "head_repository");
    int64_t id = json_integer(trigger, "id", 0);

    environment->untrusted_input = true;
    environment->from_fork = is_fork(head_repository, run->repo);
    environment->head_repo = json_string(head_repository, "full_name");
    environment->may_be_fork = !environment->head_repo;
    if (id > 0) {
        run->run_id = arena_printf(reading->arena, "%" PRId64, id);
        run->run_attempt = member_number(trigger, "run_attempt");
    }
    run->workflow = text_or(workflow_name_of_trigger(reading->arena, payload), run->workflow);
    run->sha = json_string(trigger, "head_sha");
    run->branch = json_string(trigger, "head_branch");
    run->event = json_string(trigger, "event");
    /* In doubt it is a pull request, since that cannot enter a baseline. */
    if (!run->event || (environment->from_fork && provenance_is_baseline(run)))
        run->event = "pull_request";
    if (text_equal(run->event, "release"))
        run->branch = NULL;
    if (text_starts_with(run->event, "pull_request") && !environment->from_fork)
        find_pull_request(environment, trigger);
}

void github_read(struct reading *reading)
{
    struct environment *environment = reading->environment;
    struct provenance *run = &environment->run;
    const cJSON *payload = read_payload(reading);
    const cJSON *issue = json_object(payload, "issue");
    const char *ref = env_text("GITHUB_REF");

    environment->forge = FORGE_GITHUB;
    environment->base_branch = json_string(json_object(payload, "repository"), "default_branch");
    run->repo = env_text("GITHUB_REPOSITORY");
    run->run_id = env_text("GITHUB_RUN_ID");
    run->run_attempt = env_number("GITHUB_RUN_ATTEMPT");
    run->workflow = env_text("GITHUB_WORKFLOW");
    run->event = env_text("GITHUB_EVENT_NAME");
    run->sha = env_text("GITHUB_SHA");
    if (ref || !text_equal(env_text("GITHUB_REF_TYPE"), "tag"))
        run->branch = branch_of_ref(text_or(ref, env_text("GITHUB_REF_NAME")));

    if (text_starts_with(run->event, "pull_request") || text_starts_with(ref, "refs/pull/"))
        read_pull_request(reading, payload);
    else if (text_equal(run->event, "merge_group"))
        read_merge_group(environment, json_object(payload, "merge_group"));
    else if (text_equal(run->event, "workflow_run"))
        read_workflow_run(reading, payload);
    else if (text_equal(run->event, "schedule"))
        environment->base_branch = text_or(environment->base_branch, run->branch);
    else if (json_object(issue, "pull_request"))
        run->pr = member_number(issue, "number");
    environment->may_be_fork |= json_object(issue, "pull_request") != NULL;

    if (run->repo && run->run_id)
        run->run_url = arena_printf(reading->arena, "%s/%s/actions/runs/%s",
                                    text_or(env_text("GITHUB_SERVER_URL"), "https://github.com"),
                                    run->repo, run->run_id);
}
