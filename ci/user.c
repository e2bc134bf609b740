#include "ci/user.h"

#include "ci/git.h"

const char *current_user(struct arena *arena)
{
    const char *actor = text_or(env_text("GITHUB_ACTOR"), env_text("GITLAB_USER_LOGIN"));

    return actor ? actor : text_or(git_user(arena), text_or(env_text("USER"), "unknown"));
}
