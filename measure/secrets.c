#include "measure/secrets.h"

#include <string.h>

#include "base/escape.h"
#include "base/words.h"

/* A shorter value, such as "local", may be another variable's by chance. */
enum { SHORTEST_SECRET = 8 };

/* What benchgate itself reads. A job that has one of these holds secrets. */
static const char *const own_secrets[] = {
    "BENCHGATE_DB", "BENCHGATE_DB_TOKEN", "SUPABASE_URL", "SUPABASE_SERVICE_ROLE_KEY",
    "GITHUB_TOKEN", "GH_TOKEN",           "GITLAB_TOKEN", "BENCHGATE_WEBHOOK_URL",
};

/* Through these files a command would write the step's outputs, and later steps' environment. */
#define RUNNER_CHANNELS "GITHUB_OUTPUT|GITHUB_ENV|GITHUB_PATH|GITHUB_STATE|GITHUB_STEP_SUMMARY"

#define SECRET_WORDS                                                                               \
    "SECRETS|PASS|PASSWD|PASSPHRASE|CREDENTIALS|JWT|PAT|APIKEY|AUTH|WEBHOOK|SUPABASE|"             \
    "PGPASSFILE|PGSERVICE|PGSERVICEFILE|PGSSLKEY"

static bool holds_own_secret(const char *name, const char *value)
{
    for (size_t i = 0; i < COUNT_OF(own_secrets); i++) {
        const char *secret = env_text(own_secrets[i]);

        if (text_equal(name, own_secrets[i]) ||
            (secret && strlen(secret) >= SHORTEST_SECRET && strstr(value, secret)))
            return true;
    }
    return false;
}

/* Some names run their words together, as SYSTEM_ACCESSTOKEN and PGPASSWORD do. */
static bool is_secret_word(const char *word)
{
    static const char *const endings[] = { "TOKEN", "SECRET", "PASSWORD" };
    size_t length = strlen(word);

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (length >= strlen(endings[i]) &&
            words_contain(endings[i], word + length - strlen(endings[i])))
            return true;
    return words_contain(SECRET_WORDS, word);
}

/* Forges take a token in the place of a web address's user, and git takes one as a header. */
static bool holds_token(struct arena *arena, const char *value)
{
    const char *address = strstr(value, "https://");

    if (address)
        address += strlen("https://");
    return (address && address[strcspn(address, "@/ ")] == '@') ||
           words_contain("Authorization", arena_strndup(arena, value, strcspn(value, ":")));
}

static bool looks_secret(struct arena *arena, const char *name, const char *value)
{
    struct strings words = text_split(arena, name, '_');

    for (size_t i = 0; i < words.count; i++)
        if (is_secret_word(words.items[i]))
            return true;
    /* Without its proxy a build could not download anything. */
    if (words_contain("PROXY", words.items[words.count - 1]))
        return false;
    return text_ends_with(name, "_KEY") || text_ends_with(name, "_PWD") ||
           holds_token(arena, value) || text_ends_with(name, "DATABASE_URL") ||
           text_starts_with(value, "postgres://") || text_starts_with(value, "postgresql://") ||
           !text_equal(text_without_passwords(arena, value), value);
}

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
    if (db && !text_equal(db, "local"))
        return "a database's address";
    for (size_t i = 0; i < COUNT_OF(own_secrets); i++)
        if (env_text(own_secrets[i]) && !text_equal(env_text(own_secrets[i]), "local"))
            return own_secrets[i];
    return NULL;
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
