#include "ci/git_tags.h"

#include "ci/git.h"
#include "ci/git_command.h"

void git_tags(struct arena *arena, struct strings *names, struct strings *shas)
{
    const char *listing = git_answer(
        arena, ARGUMENTS("for-each-ref", "--sort=version:refname",
                         "--format=%(refname:strip=2) %(objectname) %(*objectname)", "refs/tags"));
    struct strings lines = text_words(arena, text_or(listing, ""), "\n");

    for (size_t i = 0; i < lines.count; i++) {
        struct strings words = text_words(arena, lines.items[i], " ");

        strings_add(arena, names, words.items[0]);
        strings_add(arena, shas, words.items[words.count - 1]);
    }
}

const char *git_commit_url(struct arena *arena)
{
    static const char *const forges[][2] = { { "github.com", "commit" },
                                             { "gitlab.com", "-/commit" } };
    const char *url = git_answer(arena, ARGUMENTS("config", "remote.origin.url"));
    struct strings parts = text_words(arena, text_or(url, ""), "@:/");

    for (size_t i = 0; i < COUNT_OF(forges); i++)
        if (strings_contain(&parts, forges[i][0]))
            return arena_printf(arena, "https://%s/%s/%s/", forges[i][0],
                                git_repo_name_of_url(arena, url), forges[i][1]);
    return NULL;
}
