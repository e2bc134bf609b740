#include "ci/starter.h"

#include <string.h>

#include "base/buf.h"
#include "base/embedded.h"
#include "base/file.h"
#include "ci/git_command.h"

#define GITLAB_PIPELINE ".gitlab-ci.yml"
#define ACTION_STEP "      - uses: " STARTER_REPOSITORY "/ci/action@" STARTER_REF

enum forge_kind starter_guess_forge(struct arena *arena, const char *top)
{
    const char *url = text_or(git_answer(arena, ARGUMENTS("remote", "get-url", "origin")), "");
    const char *host = strstr(url, "://") ? strstr(url, "://") + strlen("://") : url;

    host = text_lower(arena, arena_strndup(arena, host, strcspn(host, "/")));
    if (strstr(host, "github"))
        return FORGE_GITHUB;
    return strstr(host, "gitlab") || path_exists(path_join(arena, top, GITLAB_PIPELINE))
               ? FORGE_GITLAB
               : FORGE_GITHUB;
}

/* Replaces the first `old`, which the example has, by what the format gives. */
static void PRINTF_LIKE(4, 5)
    fill(struct arena *arena, const char **text, const char *old, const char *format, ...)
{
    const char *at = strstr(*text, old);
    struct buf filled = { 0 };
    va_list args;

    buf_add_bytes(&filled, *text, (size_t)(at - *text));
    va_start(args, format);
    buf_vprintf(&filled, format, args);
    va_end(args);
    buf_add(&filled, at + strlen(old));
    *text = buf_finish(&filled, arena);
}

static const char *yaml_string(struct arena *arena, const char *text)
{
    struct strings parts = text_split(arena, text, '\'');

    return arena_printf(arena, "'%s'", strings_join(arena, &parts, "''"));
}

static const char *github_text(struct arena *arena, const struct starter *starter)
{
    const char *text = embedded_text("ci/examples/check.yml");

    if (*starter->folder)
        fill(arena, &text, "mode: check", "mode: check\n          working-directory: %s",
             yaml_string(arena, starter->folder));
    if (*starter->packages)
        fill(arena, &text, ACTION_STEP,
             "      - run: sudo apt-get update -qq && sudo apt-get install -y -qq %s\n" ACTION_STEP,
             starter->packages);
    fill(arena, &text, ACTION_STEP, "      - uses: %s/ci/action@%s", starter->repository,
         starter->ref);
    if (!text_equal(starter->branch, "main"))
        fill(arena, &text, "[main]", "[%s]", yaml_string(arena, starter->branch));
    return text;
}

static const char *gitlab_text(struct arena *arena, const struct starter *starter)
{
    const char *text = embedded_text("ci/examples/gitlab-check.yml");

    if (*starter->folder)
        fill(arena, &text, "  script:\n", "  script:\n    - %s\n",
             yaml_string(arena, arena_printf(arena, "cd \"%s\"", starter->folder)));
    if (*starter->packages)
        fill(arena, &text, "-qq git", "-qq git %s", starter->packages);
    fill(arena, &text, "debian:12", "%s", starter->image);
    fill(arena, &text, STARTER_REPOSITORY " " STARTER_REF, "%s %s", starter->repository,
         starter->ref);
    return text;
}

const char *starter_text(struct arena *arena, const struct starter *starter)
{
    return (starter->forge == FORGE_GITLAB ? gitlab_text : github_text)(arena, starter);
}

const char *starter_path(struct arena *arena, const char *top, const struct starter *starter,
                         bool *must_include)
{
    struct error unread = { 0 };
    struct bytes pipeline;

    *must_include = false;
    if (starter->forge != FORGE_GITLAB)
        return ".github/workflows/benchgate.yml";
    if (!file_read(arena, path_join(arena, top, GITLAB_PIPELINE), &pipeline, &unread) ||
        strstr(pipeline.data, "benchgate check")) {
        error_clear(&unread);
        return GITLAB_PIPELINE;
    }
    *must_include = !strstr(pipeline.data, ".gitlab/benchgate.yml");
    return ".gitlab/benchgate.yml";
}
