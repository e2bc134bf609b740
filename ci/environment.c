#include "ci/environment.h"

#include <string.h>

#include "base/words.h"
#include "ci/api.h"
#include "ci/commit.h"
#include "ci/forge.h"
#include "ci/git.h"
#include "ci/service.h"

static const struct service {
    const char *name;
    const char *variable;
    void (*read)(struct reading *reading);
} services[] = {
    { SERVICE_GITHUB_ACTIONS, "GITHUB_ACTIONS", github_read },
    { "GitLab CI", "GITLAB_CI", gitlab_read },
    { "Buildkite", "BUILDKITE", buildkite_read },
    { "CircleCI", "CIRCLECI", circleci_read },
    { "Azure Pipelines", "TF_BUILD", azure_read },
    { "Jenkins", "JENKINS_URL", jenkins_read },
    { "Jenkins", "JENKINS_HOME", jenkins_read },
    /* A script that sets a run's variables by hand tends to leave out the marker. */
    { SERVICE_GITHUB_ACTIONS, "GITHUB_RUN_ID", github_read },
};

/* Every service builds GitHub's queue as the branch gh-readonly-queue/BASE/pr-NUMBER-SHA. */
static void read_queue_branch(struct arena *arena, struct environment *environment)
{
    struct provenance *run = &environment->run;
    const char *base = text_after(run->branch, "gh-readonly-queue/");
    const char *slash = base ? strrchr(base, '/') : NULL;

    if (!slash || text_starts_with(run->event, "pull_request"))
        return;
    run->event = "merge_group";
    run->pr = leading_number(text_after(slash, "/pr-"));
    environment->base_branch = arena_strndup(arena, base, (size_t)(slash - base));
}

bool environment_is_ci(void)
{
    for (size_t i = 0; i < COUNT_OF(services); i++)
        if (env_is_true(services[i].variable))
            return true;
    return env_is_true("CI");
}

static void read_service(struct reading *reading)
{
    struct environment *environment = reading->environment;

    for (size_t i = 0; i < COUNT_OF(services) && !environment->service; i++) {
        if (env_is_true(services[i].variable)) {
            environment->service = services[i].name;
            services[i].read(reading);
            read_queue_branch(reading->arena, environment);
        }
    }
    environment->in_ci = environment_is_ci();
    if (environment->forge == FORGE_NONE)
        environment->forge = env_text("GITHUB_API_URL")  ? FORGE_GITHUB
                             : env_text("CI_API_V4_URL") ? FORGE_GITLAB
                                                         : FORGE_NONE;
}

static struct strings parents_of(struct arena *arena, const char *sha)
{
    struct commits found = git_ancestors(arena, sha, 1);

    return found.count ? found.items[0].parents : (struct strings){ 0 };
}

/* Tells the pull request's tip from its base, where the measured commit is neither. */
static void relate_to_tip(struct reading *reading, bool is_as_stated)
{
    struct environment *environment = reading->environment;
    struct provenance *run = &environment->run;
    struct strings parents = parents_of(reading->arena, run->sha);
    bool is_on_tip = run->head_sha && strings_contain(&parents, run->head_sha);

    if (is_on_tip && parents.count == 2) {
        environment->base_sha = parents.items[text_equal(parents.items[0], run->head_sha) ? 1 : 0];
    } else if (is_as_stated && reading->is_test_merge && parents.count == 2) {
        environment->base_sha = parents.items[0];
        run->head_sha = text_or(run->head_sha, parents.items[1]);
    } else if (!is_as_stated && !is_on_tip) {
        run->head_sha = NULL;
    }
}

/* What was measured is what --sha says, else what is checked out, else what the service says. */
static const char *measured_commit(struct reading *reading, const struct checkout *checkout)
{
    struct environment *environment = reading->environment;
    const char *flag = environment->overrides.sha;

    if (flag)
        return text_or(git_resolve(reading->arena, flag), flag);
    if (environment->untrusted_input || !checkout->sha)
        return environment->run.sha;
    if (environment->run.sha && text_equal(checkout->sha, reading->target_sha)) {
        strings_note(reading->arena, &environment->notes,
                     "the checkout is the base branch; the results are taken to be of the pull "
                     "request's head, %.7s",
                     environment->run.sha);
        return environment->run.sha;
    }
    return checkout->sha;
}

/* Keeps apart the commit that was measured, its base, and the one that receives the status. */
static void settle_commits(struct reading *reading, const struct checkout *checkout)
{
    struct environment *environment = reading->environment;
    struct provenance *run = &environment->run;
    const char *stated = run->sha;

    run->sha = measured_commit(reading, checkout);

    bool is_as_stated = !stated || text_starts_with(run->sha, stated);
    bool is_tip = text_equal(run->sha, run->head_sha);

    if (!is_as_stated)
        environment->base_sha = NULL;
    if (is_tip)
        run->head_sha = NULL;
    else if (run->head_sha || reading->is_test_merge)
        relate_to_tip(reading, is_as_stated);
    if (text_equal(run->event, "merge_group") && !environment->base_sha) {
        struct strings parents = parents_of(reading->arena, run->sha);

        environment->base_sha = parents.count ? parents.items[0] : NULL;
    }
    environment->status_sha = text_or(run->head_sha, run->sha);
    if (is_as_stated || is_tip || run->head_sha || environment->overrides.sha)
        return;
    run->branch = checkout->branch;
    strings_note(reading->arena, &environment->notes,
                 "%s names commit %.7s, but %.7s is checked out and is taken as the one measured; "
                 "--sha overrides that",
                 environment->service, stated, run->sha);
}

/*
 * In CI, edits come from the build, which makes them on every run. Calling those runs dirty would
 * leave the project without a baseline for good.
 */
static void read_working_tree(struct arena *arena, struct environment *environment,
                              const struct checkout *checkout)
{
    if (checkout->is_refused)
        strings_note(arena, &environment->notes,
                     "git will not read this repository, because another user owns it; if you "
                     "trust it, run: git config --global --add safe.directory \"$PWD\"");
    if (!checkout->sha || !text_equal(environment->run.sha, checkout->sha))
        return;
    if (!environment->service) {
        environment->run.branch = checkout->branch;
        environment->run.dirty = checkout->edited != NULL;
    } else if (checkout->edited) {
        strings_note(arena, &environment->notes,
                     "this job has edited tracked files, such as \"%s\"; its results still count "
                     "as those of commit %.7s",
                     checkout->edited, checkout->sha);
    }
}

/* An empty flag, as an unset variable in a script gives, is no flag. */
static struct overrides without_blanks(struct overrides flags)
{
    const char **texts[] = { &flags.repo,   &flags.run_id, &flags.sha,
                             &flags.branch, &flags.host,   &flags.variant };

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = text_or(*texts[i], NULL);
    return flags;
}

static void apply_flags(struct arena *arena, struct environment *environment)
{
    const struct overrides *flags = &environment->overrides;
    struct provenance *run = &environment->run;

    if (!run->repo && (!flags->repo || environment->forge != FORGE_NONE))
        run->repo = git_repo_name(arena);
    environment->forge_repo = text_or(run->repo, flags->repo);
    run->repo = text_or(flags->repo, text_or(run->repo, "local"));
    run->run_id = text_or(flags->run_id, run->run_id);
    if (flags->run_attempt || !run->run_attempt)
        run->run_attempt = flags->run_attempt ? flags->run_attempt : 1;
    run->branch = text_or(flags->branch, run->branch);
    run->pr = flags->pr ? flags->pr : run->pr;
    run->variant = flags->variant;
}

/* A workflow_run event does not give the number of a fork's pull request. */
static void find_pull_request(struct arena *arena, struct environment *environment)
{
    const struct provenance *run = &environment->run;
    struct error err = { 0 };

    if (!environment->head_repo || run->pr || !run->sha || !run->branch ||
        !text_starts_with(run->event, "pull_request") || !forge_is_available(environment))
        return;
    if (!forge_find_pull_request(arena, environment, &err))
        strings_note(arena, &environment->notes, "%s", err.message);
    else if (!run->pr)
        strings_note(arena, &environment->notes, "no open pull request has %.7s as its head",
                     run->sha);
    error_clear(&err);
}

void environment_settle_branch_build(struct environment *environment, const char *configured)
{
    struct provenance *run = &environment->run;
    const char *usual = environment->base_branch;

    if (environment->overrides.pr || !run->branch ||
        !(text_equal(run->branch, configured) || text_equal(run->branch, usual) ||
          (!usual && words_contain("main|master|trunk", run->branch))))
        return;
    run->pr = 0;
    run->event = "push";
    run->head_sha = NULL;
}

bool environment_detect(struct arena *arena, const struct overrides *overrides,
                        struct environment *out, struct error *err)
{
    struct reading reading = { .arena = arena, .environment = out };

    *out = (struct environment){ .overrides = without_blanks(*overrides) };
    if (text_starts_with(out->overrides.sha, "-"))
        return error_set(err, ERROR_USAGE, "\"%s\" is not a commit", out->overrides.sha);

    struct checkout checkout = git_checkout(arena);

    read_service(&reading);
    out->lookup_retry = api_open(arena, out).retry;
    settle_commits(&reading, &checkout);
    read_working_tree(arena, out, &checkout);
    apply_flags(arena, out);
    find_pull_request(arena, out);
    if (!out->base_branch && checkout.sha)
        out->base_branch = git_default_branch(arena);
    return true;
}
