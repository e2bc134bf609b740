#include <string.h>

#include "ci/git.h"
#include "ci/service.h"

/* A multibranch job is PROJECT/BRANCH, and a pull request must match its target's workflow. */
static const char *project_name(struct arena *arena)
{
    const char *job = env_text("JOB_NAME");
    const char *slash = job && env_text("BRANCH_NAME") ? strrchr(job, '/') : NULL;

    return slash ? arena_strndup(arena, job, (size_t)(slash - job)) : job;
}

static const char *branch_name(void)
{
    const char *ref = env_text("GIT_BRANCH");
    const char *remote =
        text_or(text_after(ref, "refs/remotes/origin/"), text_after(ref, "origin/"));

    return text_or(env_text("BRANCH_NAME"), text_or(remote, branch_of_ref(ref)));
}

/* Jenkins merges the target into the pull request, so the parents are the other way round. */
static void read_own_merge(struct reading *reading)
{
    struct environment *environment = reading->environment;
    struct commits found = git_ancestors(reading->arena, "HEAD", 1);
    const struct commit *head = found.items;

    if (found.count && head->parents.count == 2 &&
        text_starts_with(head->subject, arena_printf(reading->arena, "Merge commit '%s' into HEAD",
                                                     head->parents.items[1]))) {
        environment->run.sha = head->sha;
        environment->run.head_sha = head->parents.items[0];
    }
}

void jenkins_read(struct reading *reading)
{
    struct environment *environment = reading->environment;
    struct provenance *run = &environment->run;

    run->repo = git_repo_name_of_url(reading->arena, env_text("GIT_URL"));
    run->run_id = env_text("BUILD_TAG");
    run->workflow = project_name(reading->arena);
    run->event = "push";
    run->sha = env_text("GIT_COMMIT");
    run->branch = branch_name();
    run->run_url = env_text("BUILD_URL");
    if (env_text("CHANGE_ID")) {
        run->event = "pull_request";
        run->pr = env_number("CHANGE_ID");
        run->branch = text_or(env_text("CHANGE_BRANCH"), run->branch);
        run->head_sha = run->sha;
        environment->base_branch = env_text("CHANGE_TARGET");
        environment->from_fork = env_text("CHANGE_FORK") != NULL;
        read_own_merge(reading);
    } else if (env_text("TAG_NAME")) {
        run->event = "release";
        run->branch = NULL;
    }
}
