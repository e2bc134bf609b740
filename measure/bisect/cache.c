#include "measure/bisect/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/scratch.h"
#include "base/sha256.h"

/* A build from before a compiler's upgrade would be blamed for it, so few outlive their search. */
enum { BUILD_SECONDS = 24 * 3600, JOURNAL_SECONDS = 7 * 24 * 3600 };

static const char *short_hash(struct arena *arena, const char *text)
{
    return arena_printf(arena, "%.16s", sha256_text(arena, text, strlen(text)));
}

static const char *user_cache(struct arena *arena)
{
    const char *named = env_text("XDG_CACHE_HOME");
    const char *home = env_text("HOME");

    if (named && *named == '/')
        return named;
    return home && *home == '/' ? path_join(arena, home, ".cache") : NULL;
}

static void unlock(void *descriptor)
{
    close(*(int *)descriptor);
}

/* Unlike flock's, this lock does not live on in the children of a process that was killed. */
static bool lock(struct arena *arena, const char *folder, struct error *err)
{
    int descriptor = open(path_join(arena, folder, "lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    struct flock whole = { .l_type = F_WRLCK };

    if (descriptor >= 0)
        arena_defer(arena, unlock, arena_copy(arena, &descriptor, 1, sizeof descriptor));
    if (descriptor >= 0 && fcntl(descriptor, F_SETLK, &whole) == 0)
        return true;
    if (descriptor < 0 || (errno != EAGAIN && errno != EACCES))
        return error_set(err, ERROR_SERVICE, "could not lock \"%s\": %s", folder, strerror(errno));
    error_record(err, ERROR_OUTAGE, "another search is running in this repository");
    return error_hint(err, "wait for it: each would disturb the other's timings");
}

static bool remove_older(struct arena *arena, const char *folder, double seconds, struct error *err)
{
    struct strings names;
    bool ok = folder_create(folder, 0700, err) && folder_list(arena, folder, &names, err);

    for (size_t i = 0; ok && i < names.count; i++) {
        const char *path = path_join(arena, folder, names.items[i]);
        struct stat status;

        if (stat(path, &status) != 0 || difftime(time(NULL), status.st_mtime) >= seconds)
            ok = path_remove_all(path, err);
    }
    return ok;
}

/* Any variable may shape a build, apart from those that a shell changes as it goes. */
static const char *variables_hash(struct arena *arena)
{
    static const char *const passing[] = { "_", "PWD", "OLDPWD", "SHLVL" };
    struct shell shell = shell_inherit(arena);

    for (size_t i = 0; i < COUNT_OF(passing); i++)
        shell_set(arena, &shell, passing[i], NULL);
    strings_sort(&shell.variables);
    return short_hash(arena, strings_join(arena, &shell.variables, "\n"));
}

static bool clear_for_new_search(struct arena *arena, const char *builds, struct error *err)
{
    const char *mark = arena_printf(arena, "%s/variables-%s", builds, variables_hash(arena));
    bool are_alike = path_exists(mark);

    return remove_older(arena, builds, are_alike ? BUILD_SECONDS : -INFINITY, err) &&
           file_write(mark, "", 0, err);
}

bool search_cache_open(struct arena *arena, const char *top, const char *search, bool is_fresh,
                       struct search_cache *out, struct error *err)
{
    const char *cache = user_cache(arena);

    if (!cache && !scratch_create(arena, &cache, err))
        return false;

    const char *folder = arena_printf(arena, "%s/benchgate/%s", cache, short_hash(arena, top));
    const char *journals = path_join(arena, folder, "searches");

    out->builds = path_join(arena, folder, "builds");
    out->journal = path_join(arena, journals, short_hash(arena, search));
    if (!folder_create(folder, 0700, err))
        return error_hint(err, "set XDG_CACHE_HOME to a folder with room for the builds");
    return lock(arena, folder, err) &&
           (!is_fresh ||
            (path_remove_all(out->journal, err) && path_remove_all(out->builds, err))) &&
           remove_older(arena, journals, JOURNAL_SECONDS, err) &&
           (path_exists(out->journal) || clear_for_new_search(arena, out->builds, err));
}
