#include "measure/secrets.h"

#include <string.h>

#include "base/words.h"
#include "measure/secret_variables.h"

/* Through these files a command would write the step's outputs, and later steps' environment. */
#define RUNNER_CHANNELS "GITHUB_OUTPUT|GITHUB_ENV|GITHUB_PATH|GITHUB_STATE|GITHUB_STEP_SUMMARY"

struct shell secrets_withhold(struct arena *arena, const struct strings *passed,
                              struct strings *withheld)
{
    struct shell shell = shell_inherit(arena);
    struct strings all = shell.variables;

    for (size_t i = 0; i < all.count; i++) {
        const char *name = arena_strndup(arena, all.items[i], strcspn(all.items[i], "="));
        const char *value = text_or(text_after(all.items[i] + strlen(name), "="), "");

        if (holds_own_secret(name, value) || words_contain(RUNNER_CHANNELS, name)) {
            shell_set(arena, &shell, name, NULL);
        } else if (!strings_contain(passed, name) && looks_secret(arena, name, value)) {
            shell_set(arena, &shell, name, NULL);
            strings_add(arena, withheld, name);
        }
        /* git refuses to run with a gap in its numbered settings. */
        if (text_starts_with(name, "GIT_CONFIG_") && !shell_get(&shell, name))
            shell_set(arena, &shell, "GIT_CONFIG_COUNT", NULL);
    }
    return shell;
}

static const char *secret_in_job(const char *db)
{
    return db && !text_equal(db, "local") ? "a database's address" : own_secret_name();
}

/* GitHub gives a fork's pull_request events no secrets, and every other event all of them. */
static bool check_github_job(const struct environment *environment, struct error *err)
{
    const char *event = text_or(env_text("GITHUB_EVENT_NAME"), "");

    if (!(environment->from_fork || environment->may_be_fork) ||
        words_contain("pull_request|pull_request_review|pull_request_review_comment", event))
        return true;
    error_record(err, ERROR_CONFIG,
                 "cannot run %s in a job of the event \"%s\", which holds the "
                 "repository's secrets",
                 environment->from_fork ? "a fork's code" : "code that may be a fork's", event);
    return error_hint(err, "run the check on the event \"pull_request\", where it needs no secret");
}

bool secrets_check_job(const struct environment *environment, const char *db, struct error *err)
{
    if (text_equal(environment->service, SERVICE_GITHUB_ACTIONS))
        return check_github_job(environment, err);

    /* A pipeline that runs in the fork itself has only the fork's own variables. */
    bool is_in_fork = text_equal(text_or(env_text("CI_PROJECT_ID"), "none"),
                                 env_text("CI_MERGE_REQUEST_SOURCE_PROJECT_ID"));
    const char *secret = environment->from_fork && !is_in_fork ? secret_in_job(db) : NULL;

    if (!secret)
        return true;
    error_record(err, ERROR_CONFIG, "cannot run a fork's code in a job that holds %s", secret);
    return error_hint(err, "keep secrets out of the jobs for forks; the check needs none");
}
