#include "ci/pending.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/file.h"
#include "base/key.h"
#include "ci/api.h"
#include "ci/git_command.h"

/* An empty file, named by all that the status is of. NULL outside git. */
static const char *record_path(struct arena *arena, const struct environment *environment,
                               const char *context)
{
    const char *folder = git_answer(arena, ARGUMENTS("rev-parse", "--absolute-git-dir"));
    const struct provenance *run = &environment->run;
    const char *key = ARENA_KEY(arena, api_open(arena, environment).root, environment->status_sha,
                                context, run->run_id, arena_printf(arena, "%d", run->run_attempt));

    if (!folder)
        return NULL;
    return arena_printf(arena, "%s/benchgate-pending-%016" PRIx64, folder, hash_text(key));
}

void pending_record(struct arena *arena, const struct environment *environment, const char *context,
                    bool is_pending)
{
    const char *path = record_path(arena, environment, context);
    FILE *file = path && is_pending ? fopen(path, "w") : NULL;

    if (file)
        (void)fclose(file);
    else if (path)
        (void)remove(path);
}

bool pending_is_recorded(struct arena *arena, const struct environment *environment,
                         const char *context)
{
    const char *path =
        environment->forge == FORGE_NONE ? NULL : record_path(arena, environment, context);

    return path && path_exists(path);
}
