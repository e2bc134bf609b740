/* CircleCI names no target branch and no attempt: a re-run is a new workflow. */
#include "base/file.h"
#include "ci/commit.h"
#include "ci/git.h"
#include "ci/service.h"

void circleci_read(struct reading *reading)
{
    struct environment *environment = reading->environment;
    struct provenance *run = &environment->run;
    const char *owner = env_text("CIRCLE_PROJECT_USERNAME");
    const char *name = env_text("CIRCLE_PROJECT_REPONAME");
    int fork_pr = env_number("CIRCLE_PR_NUMBER");

    run->repo = owner && name
                    ? path_join(reading->arena, owner, name)
                    : git_repo_name_of_url(reading->arena, env_text("CIRCLE_REPOSITORY_URL"));
    run->run_id = env_text("CIRCLE_WORKFLOW_ID");
    run->sha = env_text("CIRCLE_SHA1");
    run->branch = env_text("CIRCLE_BRANCH");
    run->run_url = env_text("CIRCLE_BUILD_URL");
    run->pr = fork_pr || env_text("CIRCLE_TAG")
                  ? fork_pr
                  : leading_number(path_base_name(text_or(env_text("CIRCLE_PULL_REQUEST"), "")));
    run->event = run->pr ? "pull_request" : env_text("CIRCLE_TAG") ? "release" : "push";
    run->head_sha = run->pr ? run->sha : NULL;
    environment->from_fork = fork_pr > 0;
    environment->may_be_branch_build = run->pr && !fork_pr;
}
