#include "base/number.h"
#include "ci/service.h"

static void read_merge_request(struct reading *reading)
{
    struct environment *environment = reading->environment;
    struct provenance *run = &environment->run;
    const char *kind = env_text("CI_MERGE_REQUEST_EVENT_TYPE");
    const char *source = env_text("CI_MERGE_REQUEST_SOURCE_PROJECT_ID");

    run->event = "pull_request";
    run->pr = env_number("CI_MERGE_REQUEST_IID");
    /* A fork's pipeline runs in the fork, but its request and its baseline are the target's. */
    run->repo = text_or(env_text("CI_MERGE_REQUEST_PROJECT_PATH"), run->repo);
    run->branch = env_text("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME");
    run->head_sha = env_text("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA");
    environment->base_branch =
        text_or(env_text("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"), environment->base_branch);
    environment->from_fork = source && !text_equal(source, env_text("CI_MERGE_REQUEST_PROJECT_ID"));
    if (text_equal(kind, "merge_train")) {
        run->event = "merge_group";
        run->head_sha = NULL;
    } else if (text_equal(kind, "merged_result")) {
        reading->is_test_merge = true;
        environment->base_sha = env_text("CI_MERGE_REQUEST_TARGET_BRANCH_SHA");
    } else {
        environment->base_sha = env_text("CI_MERGE_REQUEST_DIFF_BASE_SHA");
    }
}

/* For a project that mirrors a repository on GitHub. */
static void read_external_pull_request(struct environment *environment)
{
    environment->run.event = "pull_request";
    environment->run.pr = env_number("CI_EXTERNAL_PULL_REQUEST_IID");
    environment->base_branch =
        text_or(env_text("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME"), environment->base_branch);
}

static const char *event_of_source(const char *source)
{
    if (text_equal(source, "schedule"))
        return "schedule";
    if (env_text("CI_COMMIT_TAG"))
        return "release";
    if (text_equal(source, "web") || text_equal(source, "api") || text_equal(source, "trigger"))
        return "workflow_dispatch";
    return text_equal(source, "merge_request_event") ? "pull_request" : "push";
}

void gitlab_read(struct reading *reading)
{
    struct environment *environment = reading->environment;
    struct provenance *run = &environment->run;

    environment->forge = FORGE_GITLAB;
    environment->base_branch = env_text("CI_DEFAULT_BRANCH");
    run->repo = env_text("CI_PROJECT_PATH");
    run->run_id = env_text("CI_PIPELINE_ID");
    run->run_attempt = env_number("CI_JOB_RETRY_COUNT") + 1;
    environment->job_name = text_or(env_text("CI_JOB_NAME"), "");
    if (env_text("CI_JOB_RETRY_COUNT") ||
        !integer_parse(text_or(env_text("CI_JOB_ID"), ""), &environment->job_id))
        environment->job_id = 0;
    /* A pipeline's name may differ between a branch and its merge requests; its file does not. */
    run->workflow = env_text("CI_CONFIG_PATH");
    run->event = event_of_source(env_text("CI_PIPELINE_SOURCE"));
    run->sha = env_text("CI_COMMIT_SHA");
    run->branch = env_text("CI_COMMIT_BRANCH");
    run->run_url = text_or(env_text("CI_PIPELINE_URL"), env_text("CI_JOB_URL"));
    if (env_text("CI_MERGE_REQUEST_IID"))
        read_merge_request(reading);
    else if (env_text("CI_EXTERNAL_PULL_REQUEST_IID"))
        read_external_pull_request(environment);
}
