/* Asking git about a repository in any folder: the user's, a submodule, or a scratch checkout. */
#ifndef MEASURE_REPOSITORY_H
#define MEASURE_REPOSITORY_H

#include "ci/git_command.h"

/* A commit, perhaps with what the working tree has on top of it. */
struct revision {
    const char *sha;
    bool with_edits;
};

/*
 * Runs git there with no time limit, no prompt and no hook; it ends when this process does. `index`
 * may name another index file, and `out` may be NULL. A failure is an ERROR_SERVICE in git's words.
 */
bool repository_run(struct arena *arena, const char *folder, const char *index,
                    const char *const *arguments, struct bytes *out, struct error *err);

/* Its trimmed output; NULL when it fails or prints nothing. */
const char *repository_answer(struct arena *arena, const char *folder,
                              const char *const *arguments);

/* The entries that a command with -z prints. */
bool repository_list(struct arena *arena, const char *folder, const char *const *arguments,
                     struct strings *out, struct error *err);

bool repository_has(struct arena *arena, const char *folder, const char *sha);

/* How the working tree differs from HEAD. A submodule that differs in any way is one entry. */
struct edits {
    struct strings removed;
    struct strings changed;
    struct strings untracked; /* but neither ignored nor in a folder that a build tool made */
};

bool repository_edits(struct arena *arena, const char *folder, struct edits *out,
                      struct error *err);

/* The paths that differ between two revisions. Only the second may have edits. */
bool repository_changes(struct arena *arena, const char *folder, const char *base,
                        struct revision head, struct strings *out, struct error *err);

#endif
