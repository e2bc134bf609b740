#include "measure/fetch.h"

#include <string.h>

#include "measure/repository.h"

enum { FIRST_DEPTH = 16, DEPTH_FACTOR = 16 };

/* `refspec` may be NULL for those that the clone follows. */
static bool fetch(struct arena *arena, const char *folder, const char *depth, const char *refspec,
                  struct error *err)
{
    return repository_run(arena, folder, NULL,
                          ARGUMENTS("-c", "gc.auto=0", "-c", "maintenance.auto=false", "fetch",
                                    depth, "--no-tags", "--no-write-fetch-head", "--no-prune",
                                    "--no-recurse-submodules", "--", "origin", refspec),
                          NULL, err);
}

/* A whole clone must not become a shallow one. */
static bool fetch_tip(struct arena *arena, const char *folder, const char *refspec,
                      struct error *err)
{
    const char *is_shallow =
        repository_answer(arena, folder, ARGUMENTS("rev-parse", "--is-shallow-repository"));

    return fetch(arena, folder, text_equal(is_shallow, "true") ? "--depth=1" : "--quiet", refspec,
                 err);
}

static const char *branch_refspec(struct arena *arena, const char *branch)
{
    return arena_printf(arena, "+refs/heads/%s:refs/remotes/origin/%s", branch, branch);
}

bool fetch_commit(struct arena *arena, const char *folder, const char *sha, struct error *err)
{
    return repository_has(arena, folder, sha) || fetch_tip(arena, folder, sha, err) ||
           error_wrap(err, "could not fetch commit %.10s", sha);
}

bool fetch_name(struct arena *arena, const char *folder, const char *name, struct error *err)
{
    const char *const refspecs[] = {
        branch_refspec(arena, name),
        arena_printf(arena, "refs/tags/%s:refs/tags/%s", name, name),
        name[strspn(name, "0123456789abcdef")] ? NULL : name,
    };

    for (size_t i = 0; i < COUNT_OF(refspecs) && refspecs[i]; i++) {
        error_clear(err);
        if (fetch_tip(arena, folder, refspecs[i], err))
            return true;
    }
    return error_wrap(err, "could not fetch \"%s\"", name);
}

bool fetch_deeper(struct arena *arena, const char *folder, const char *branch, int step,
                  struct error *err)
{
    int depth = FIRST_DEPTH;

    for (int i = 0; i < step; i++)
        depth *= DEPTH_FACTOR;
    return fetch(arena, folder,
                 step < FETCH_LAST_STEP ? arena_printf(arena, "--deepen=%d", depth) : "--unshallow",
                 branch ? branch_refspec(arena, branch) : "HEAD", err) ||
           error_wrap(err, "could not deepen this shallow clone");
}

const char *fetch_default_branch(struct arena *arena, const char *folder)
{
    const char *branch = text_after(
        repository_answer(arena, folder, ARGUMENTS("ls-remote", "--symref", "origin", "HEAD")),
        "ref: refs/heads/");

    return branch ? arena_strndup(arena, branch, strcspn(branch, "\t")) : NULL;
}
