#include "ci/git.h"
#include "ci/service.h"

static const char *event_of_source(const char *source)
{
    if (text_equal(source, "schedule"))
        return "schedule";
    return text_equal(source, "ui") || text_equal(source, "api") ? "workflow_dispatch" : "push";
}

void buildkite_read(struct reading *reading)
{
    struct environment *environment = reading->environment;
    struct provenance *run = &environment->run;
    const char *commit = env_text("BUILDKITE_COMMIT");

    environment->base_branch = env_text("BUILDKITE_PIPELINE_DEFAULT_BRANCH");
    run->repo = git_repo_name_of_url(reading->arena, env_text("BUILDKITE_REPO"));
    run->run_id = env_text("BUILDKITE_BUILD_ID");
    run->run_attempt = env_number("BUILDKITE_RETRY_COUNT") + 1;
    run->workflow = env_text("BUILDKITE_PIPELINE_SLUG");
    run->event = event_of_source(env_text("BUILDKITE_SOURCE"));
    run->sha = text_equal(commit, "HEAD") ? NULL : commit;
    run->branch = env_text("BUILDKITE_BRANCH");
    run->pr = env_number("BUILDKITE_PULL_REQUEST");
    run->run_url = env_text("BUILDKITE_BUILD_URL");
    if (run->pr) {
        const char *source =
            git_repo_name_of_url(reading->arena, env_text("BUILDKITE_PULL_REQUEST_REPO"));

        run->event = "pull_request";
        run->head_sha = run->sha;
        environment->from_fork = source && run->repo && !text_equal_fold(source, run->repo);
        environment->may_be_branch_build = source && run->repo && !environment->from_fork;
        if (!environment->may_be_branch_build || !text_equal(run->branch, environment->base_branch))
            environment->base_branch =
                text_or(env_text("BUILDKITE_PULL_REQUEST_BASE_BRANCH"), environment->base_branch);
    } else if (env_text("BUILDKITE_TAG")) {
        run->event = "release";
        run->branch = NULL;
    }
}
