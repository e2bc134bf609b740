/* For setgroups, which POSIX lacks. */
#define _DEFAULT_SOURCE

#include "store/local_programs.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/process.h"

enum { OLDEST_VERSION = 14, TIMEOUT_SECONDS = 180, DESCRIPTORS_TO_CLOSE = 1024 };
/* Shells take the lower ones for their own redirections. */
enum { FIRST_SAFE_DESCRIPTOR = 20 };

static void close_runner(void *handle)
{
    close(((struct runner *)handle)->descriptor);
}

/* An account that already has the folder keeps it, whichever accounts have been added since. */
static bool stand_in_for_root(struct runner *runner, struct error *err)
{
    struct stat folder;

    if (fstat(runner->descriptor, &folder) == 0 && folder.st_uid != 0) {
        runner->user = folder.st_uid;
        runner->group = folder.st_gid;
        return true;
    }

    const struct passwd *account = getpwnam("postgres");

    account = account ? account : getpwnam("nobody");
    if (!account)
        return error_set(err, ERROR_SERVICE,
                         "Postgres cannot run as root, and there is no user postgres or nobody");
    runner->user = account->pw_uid;
    runner->group = account->pw_gid;
    return fchown(runner->descriptor, runner->user, runner->group) == 0 ||
           error_set(err, ERROR_SERVICE, "could not hand its folder to user \"%s\": %s",
                     account->pw_name, strerror(errno));
}

bool runner_open(struct arena *arena, const char *folder, struct runner *runner, struct error *err)
{
    int opened = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int descriptor = opened < 0 ? -1 : fcntl(opened, F_DUPFD_CLOEXEC, FIRST_SAFE_DESCRIPTOR);

    if (descriptor < 0)
        error_record(err, ERROR_SERVICE, "could not open \"%s\": %s", folder, strerror(errno));
    if (opened >= 0)
        close(opened);
    if (descriptor < 0)
        return false;

    const char *through_proc = arena_printf(arena, "/proc/self/fd/%d", descriptor);

    *runner = (struct runner){ .descriptor = descriptor,
                               .path = path_is_folder(through_proc) ? through_proc : folder,
                               .changes_user = geteuid() == 0 };
    arena_defer(arena, close_runner, arena_copy(arena, runner, 1, sizeof *runner));
    return !runner->changes_user || stand_in_for_root(runner, err);
}

/* The server outlives the command, and must not hold open a pipe that its caller waits on. */
static bool prepare_child(void *data)
{
    const struct runner *runner = data;

    for (int descriptor = STDERR_FILENO + 1; descriptor < DESCRIPTORS_TO_CLOSE; descriptor++)
        fcntl(descriptor, F_SETFD, descriptor == runner->descriptor ? 0 : FD_CLOEXEC);
    return !runner->changes_user || (setgroups(1, &runner->group) == 0 &&
                                     setgid(runner->group) == 0 && setuid(runner->user) == 0);
}

bool runner_run(struct arena *arena, const struct runner *runner, const char *const *argv,
                struct error *err)
{
    struct process process = { .argv = argv,
                               .folder = "/",
                               .timeout_seconds = TIMEOUT_SECONDS,
                               .prepare = prepare_child,
                               .prepare_data = (void *)runner };
    struct process_result result;

    if (!process_run(arena, &process, &result, err))
        return false;
    if (result.status == 0)
        return true;

    struct strings lines = text_split(arena, text_trim(arena, result.errors.data), '\n');

    return error_set(err, ERROR_SERVICE, "%s ended with status %d: %s", path_base_name(argv[0]),
                     result.status, strings_join(arena, &lines, "; "));
}

/* From "initdb (PostgreSQL) 15.4"; 0 where there is no initdb. Debian's client has none. */
static long version_in(struct arena *arena, const char *folder)
{
    const char *argv[] = { path_join(arena, folder, "initdb"), "--version", NULL };
    struct process_result result;
    struct error ignored = { 0 };
    bool ran = folder[0] == '/' && access(argv[0], X_OK) == 0 &&
               process_run(arena, &(struct process){ .argv = argv }, &result, &ignored);
    const char *number = ran ? strpbrk(result.out.data, "0123456789") : NULL;

    error_clear(&ignored);
    return number ? strtol(number, NULL, 10) : 0;
}

static const char *best_of(struct arena *arena, const struct strings *folders, long version)
{
    const char *best = NULL;
    long best_version = OLDEST_VERSION - 1;

    for (size_t i = 0; i < folders->count; i++) {
        long found = version_in(arena, folders->items[i]);

        if (found > best_version && (version == 0 || found == version)) {
            best = folders->items[i];
            best_version = found;
        }
    }
    return best;
}

/* The system's comes first: PATH may lead into a home that root's stand-in cannot enter. */
const char *postgres_program_folder(struct arena *arena, long version)
{
    static const char *const usual[] = { "/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin",
                                         "/usr/libexec/postgresql*", "/usr/local/pgsql/bin" };
    struct strings on_path = text_split(arena, text_or(env_text("PATH"), ""), ':');
    struct strings installed = { 0 };

    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        glob_t found;

        if (glob(usual[i], 0, NULL, &found) != 0)
            continue;
        for (size_t f = 0; f < found.gl_pathc; f++)
            strings_add(arena, &installed, arena_strdup(arena, found.gl_pathv[f]));
        globfree(&found);
    }

    const char *best = best_of(arena, &installed, version);

    return best ? best : best_of(arena, &on_path, version);
}
