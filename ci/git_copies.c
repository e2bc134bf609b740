/* Finding the commit that a squash or a rebase made of another. */
#include "ci/git_copies.h"

#include <string.h>

#include "base/buf.h"
#include "ci/git.h"
#include "ci/git_command.h"

/* The added and removed lines of a patch, and its files' names, without their places. */
static const char *changed_lines(struct arena *arena, const char *patch)
{
    struct buf lines = { 0 };

    for (size_t length; *patch; patch += length) {
        length = strcspn(patch, "\n");
        length += patch[length] != '\0';
        if (*patch == '+' || *patch == '-')
            buf_add_bytes(&lines, patch, length);
    }
    return text_trim(arena, buf_finish(&lines, arena));
}

static const char *commit_with_changes(struct arena *arena, const char *fork, const char *sha,
                                       const char *range)
{
    const char *patch = git_answer(arena, ARGUMENTS("diff-tree", "-p", "-U0", fork, sha, "--"));
    const char *paths =
        git_answer(arena, ARGUMENTS("diff-tree", "-r", "-z", "--name-only", fork, sha, "--"));

    if (!patch || !paths)
        return NULL;

    const char *wanted = changed_lines(arena, patch);
    /* The list of paths ends, as text, after its first. */
    const char *candidates =
        git_answer(arena, ARGUMENTS("rev-list", "--first-parent", "--max-count=10", range, "--",
                                    arena_printf(arena, ":(top,literal)%s", paths)));
    struct strings shas = text_split(arena, text_or(candidates, ""), '\n');

    for (size_t i = 0; candidates && *wanted && i < shas.count; i++) {
        patch = git_answer(arena, ARGUMENTS("diff-tree", "-p", "-U0", shas.items[i], "--"));
        if (patch && text_equal(changed_lines(arena, patch), wanted))
            return shas.items[i];
    }
    return NULL;
}

const char *git_copy_of(struct arena *arena, const char *sha, const char *tip)
{
    const char *fork = git_merge_base(arena, sha, tip);

    if (!fork)
        return NULL;

    const char *range = arena_printf(arena, "%s..%s", fork, tip);
    const char *naming = git_answer(
        arena,
        ARGUMENTS("rev-list", "--first-parent", "--max-count=1", "--extended-regexp",
                  arena_printf(arena, "--grep=^(commit|\\(cherry picked from commit) %s", sha),
                  range, "--"));

    return naming ? naming : commit_with_changes(arena, fork, sha, range);
}

static const char *changed_files(struct arena *arena, const char *from, const char *to)
{
    return git_answer(arena, ARGUMENTS("diff-tree", "-r", "--name-only", from, to, "--"));
}

bool git_may_have_merged(struct arena *arena, const char *sha, const struct strings *tips)
{
    const char *parent = git_resolve(arena, arena_printf(arena, "%s^", sha));
    struct strings touched =
        text_split(arena, parent ? text_or(changed_files(arena, parent, sha), "") : "", '\n');
    bool is_known = false;

    for (size_t i = 0; parent && i < tips->count; i++) {
        const char *fork = git_merge_base(arena, tips->items[i], parent);
        const char *changed = fork ? changed_files(arena, fork, tips->items[i]) : NULL;
        struct strings files = text_split(arena, text_or(changed, ""), '\n');

        is_known |= changed != NULL;
        for (size_t j = 0; changed && j < files.count; j++)
            if (strings_contain(&touched, files.items[j]))
                return true;
    }
    return !is_known;
}
