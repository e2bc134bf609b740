#include <string.h>

#include "base/buf.h"
#include "base/escape.h"
#include "base/file.h"
#include "ci/commit.h"
#include "ci/service.h"

static const char *run_url(struct arena *arena, const char *project, const char *run_id)
{
    const char *server = env_text("SYSTEM_COLLECTIONURI");
    struct buf url = { 0 };

    if (!server || !project || !run_id)
        return NULL;
    buf_printf(&url, "%s%s", server, text_ends_with(server, "/") ? "" : "/");
    escape_url(&url, project);
    buf_printf(&url, "/_build/results?buildId=%s", run_id);
    return buf_finish(&url, arena);
}

static const char *event_of_reason(const char *reason, const char *ref)
{
    if (text_equal(reason, "PullRequest") || text_starts_with(ref, "refs/pull/") ||
        env_text("SYSTEM_PULLREQUEST_PULLREQUESTID"))
        return "pull_request";
    if (text_equal(reason, "Schedule"))
        return "schedule";
    if (text_starts_with(ref, "refs/tags/"))
        return "release";
    return text_equal(reason, "Manual") ? "workflow_dispatch" : "push";
}

void azure_read(struct reading *reading)
{
    struct environment *environment = reading->environment;
    struct provenance *run = &environment->run;
    const char *project = env_text("SYSTEM_TEAMPROJECT");
    const char *repo = env_text("BUILD_REPOSITORY_NAME");
    const char *ref = env_text("BUILD_SOURCEBRANCH");

    run->repo =
        repo && project && !strchr(repo, '/') ? path_join(reading->arena, project, repo) : repo;
    run->run_id = env_text("BUILD_BUILDID");
    run->run_attempt = env_number("SYSTEM_JOBATTEMPT");
    run->workflow = env_text("BUILD_DEFINITIONNAME");
    run->event = event_of_reason(env_text("BUILD_REASON"), ref);
    run->sha = env_text("BUILD_SOURCEVERSION");
    run->branch = branch_of_ref(ref);
    run->run_url = run_url(reading->arena, project, run->run_id);
    if (!text_equal(run->event, "pull_request"))
        return;
    /* For a repository on GitHub, the "id" is an internal one. */
    run->pr = leading_number(text_or(
        env_text("SYSTEM_PULLREQUEST_PULLREQUESTNUMBER"),
        text_or(env_text("SYSTEM_PULLREQUEST_PULLREQUESTID"), text_after(ref, "refs/pull/"))));
    run->branch = branch_of_ref(env_text("SYSTEM_PULLREQUEST_SOURCEBRANCH"));
    run->head_sha = env_text("SYSTEM_PULLREQUEST_SOURCECOMMITID");
    reading->is_test_merge = true;
    environment->base_branch = branch_of_ref(env_text("SYSTEM_PULLREQUEST_TARGETBRANCH"));
    environment->from_fork = env_is_true("SYSTEM_PULLREQUEST_ISFORK");
}
