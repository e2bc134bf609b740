#include "measure/secret_variables.h"

#include <string.h>

#include "base/buf.h"
#include "base/escape.h"
#include "base/words.h"

extern char **environ;

/* A shorter value, such as "local", may be another variable's by chance. */
enum { SHORTEST_SECRET = 8 };

/* What benchgate itself reads. A job that has one of these holds secrets. */
static const char *const own_secrets[] = {
    "BENCHGATE_DB", "BENCHGATE_DB_TOKEN", "SUPABASE_URL", "SUPABASE_SERVICE_ROLE_KEY",
    "GITHUB_TOKEN", "GH_TOKEN",           "GITLAB_TOKEN", "BENCHGATE_WEBHOOK_URL",
};

#define SECRET_WORDS                                                                               \
    "SECRETS|PASS|PASSWD|PASSPHRASE|CREDENTIALS|JWT|PAT|APIKEY|AUTH|WEBHOOK|SUPABASE|"             \
    "PGPASSFILE|PGSERVICE|PGSERVICEFILE|PGSSLKEY"

const char *own_secret_name(void)
{
    for (size_t i = 0; i < COUNT_OF(own_secrets); i++)
        if (env_text(own_secrets[i]) && !text_equal(env_text(own_secrets[i]), "local"))
            return own_secrets[i];
    return NULL;
}

bool holds_own_secret(const char *name, const char *value)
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

bool looks_secret(struct arena *arena, const char *name, const char *value)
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

static const char *without(struct arena *arena, const char *text, const char *secret)
{
    struct buf masked = { 0 };

    for (const char *found; (found = strstr(text, secret)); text = found + strlen(secret))
        buf_printf(&masked, "%.*s***", (int)(found - text), text);
    buf_add(&masked, text);
    return buf_finish(&masked, arena);
}

const char *text_without_secrets(struct arena *arena, const char *text)
{
    for (char **variable = environ; *variable; variable++) {
        const char *name = arena_strndup(arena, *variable, strcspn(*variable, "="));
        const char *value = text_or(text_after(*variable + strlen(name), "="), "");

        if (strlen(value) >= SHORTEST_SECRET &&
            (holds_own_secret(name, value) || looks_secret(arena, name, value)))
            text = without(arena, text, value);
    }
    return text_without_passwords(arena, text);
}
