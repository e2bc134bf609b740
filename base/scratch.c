#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/process.h"

/* Builds leave folders that may not be written to, such as Go's modules. */
#define REMOVE_SCRIPT                                                                              \
    "rm -rf -- \"$1\" || { find \"$1\" -type d ! -perm -700 -exec chmod u+rwx {} \\; ; "           \
    "rm -rf -- \"$1\"; }"

static _Noreturn void remove_when_told(int lifeline, const char *path)
{
    static char *const environment[] = { "PATH=/usr/bin:/bin:/run/current-system/sw/bin", NULL };
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);

    dup2(lifeline, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);
    execle("/bin/sh", "sh", "-c", "trap '' INT TERM HUP; read -r line; " REMOVE_SCRIPT, "sh", path,
           (char *)NULL, environment);
    _exit(EXIT_FAILURE);
}

static void finish(void *cleaner)
{
    cleaner_finish(cleaner);
}

bool scratch_create(struct arena *arena, const char **path, struct error *err)
{
    const char *temporary = text_or(env_text("TMPDIR"), "/tmp");
    char *parent = realpath(temporary, NULL);
    char *folder = parent ? path_join(arena, parent, "benchgate-XXXXXX") : NULL;
    struct cleaner *cleaner = ARENA_NEW(arena, struct cleaner);
    pid_t pid = folder && mkdtemp(folder) ? cleaner_fork(cleaner) : -1;
    int cause = errno;

    if (pid == 0)
        remove_when_told(cleaner->lifeline, folder);
    free(parent);
    if (pid < 0) {
        error_record(err, ERROR_SERVICE, "could not create a folder in \"%s\": %s", temporary,
                     strerror(cause));
        return error_hint(err, "set TMPDIR to a folder with room for the builds");
    }
    arena_defer(arena, finish, cleaner);
    *path = folder;
    return true;
}

bool path_remove_all(const char *path, struct error *err)
{
    if (unlink(path) == 0 || errno == ENOENT || errno == ENOTDIR)
        return true;

    struct arena scratch = { 0 };
    const char *script = REMOVE_SCRIPT;
    const char *const argv[] = { "/bin/sh", "-c", script, "sh", path, NULL };
    struct process_result result;
    bool ok = process_run(&scratch, &(struct process){ .argv = argv }, &result, err) &&
              (result.status == 0 || error_set(err, ERROR_SERVICE, "could not remove \"%s\": %s",
                                               path, text_trim(&scratch, result.errors.data)));

    arena_release(&scratch);
    return ok;
}
