#include "measure/checkout.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/scratch.h"
#include "measure/fetch.h"
#include "measure/patterns.h"

#define SUBMODULE_ENTRY "160000 commit "

/* An untracked file may be a stale product. Older than every source, it is made again. */
enum { UNTRACKED_AGE = 24 * 60 * 60, FOLDER_MODE = 0777, PERMISSIONS = 0777 };

struct job {
    struct arena *arena;
    const char *source;
    const char *path;
    const struct progress *progress;
};

static bool copy_contents(const char *from, const char *to, mode_t mode)
{
    int in = open(from, O_RDONLY | O_CLOEXEC);
    int out = in < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & PERMISSIONS);
    ssize_t sent = out < 0 ? -1 : 1;

    while (sent > 0)
        sent = sendfile(out, in, NULL, FILE_SIZE_LIMIT);
    if (in >= 0)
        close(in);
    return out >= 0 && close(out) == 0 && sent == 0;
}

static bool copy_link(const char *from, const char *to)
{
    char target[PATH_MAX + 1] = "";

    return readlink(from, target, PATH_MAX) > 0 && symlink(target, to) == 0;
}

/* Copies a file or a link, and no other kind. With an `age`, its time is the original's less that.
 */
static bool copy_file(struct arena *arena, const char *from, const char *to, const time_t *age,
                      struct error *err)
{
    struct stat status;

    if (lstat(from, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)))
        return true;
    if (!path_remove_all(to, err) || !folder_create(path_folder(arena, to), FOLDER_MODE, err))
        return false;

    struct timespec when = { status.st_mtim.tv_sec - (age ? *age : 0), status.st_mtim.tv_nsec };

    if ((S_ISLNK(status.st_mode) ? copy_link(from, to) : copy_contents(from, to, status.st_mode)) &&
        (!age ||
         utimensat(AT_FDCWD, to, (struct timespec[]){ when, when }, AT_SYMLINK_NOFOLLOW) == 0))
        return true;
    return error_set(err, ERROR_SERVICE, "could not copy \"%s\": %s", from, strerror(errno));
}

static bool is_real_folder(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_repository(struct arena *arena, const char *folder)
{
    return is_real_folder(folder) && path_exists(path_join(arena, folder, ".git"));
}

static bool write_git_file(const struct job *job, const char *name, const char *text,
                           struct error *err)
{
    const char *line = arena_printf(job->arena, "%s\n", text_or(text, ""));

    return !text || file_write(arena_printf(job->arena, "%s/.git/%s", job->path, name), line,
                               strlen(line), err);
}

static const char *git_path(const struct job *job, const char *name)
{
    const char *path =
        repository_answer(job->arena, job->source, ARGUMENTS("rev-parse", "--git-path", name));

    return !path || *path == '/' ? path : path_join(job->arena, job->source, path);
}

/*
 * The source's git writes the files, so that its filters and its partial clone's remote apply. The
 * new repository is there for builds that ask git for their version.
 */
static bool write_commit(const struct job *job, const char *sha, struct error *err)
{
    struct arena *arena = job->arena;
    const char *format =
        repository_answer(arena, job->source, ARGUMENTS("rev-parse", "--show-object-format"));
    const char *tags = repository_answer(
        arena, job->source,
        ARGUMENTS("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"));

    return path_remove_all(job->path, err) && folder_create(job->path, FOLDER_MODE, err) &&
           repository_run(
               arena, job->path, NULL,
               ARGUMENTS("init", "--quiet", "--template=",
                         arena_printf(arena, "--object-format=%s", text_or(format, "sha1"))),
               NULL, err) &&
           write_git_file(job, "objects/info/alternates", git_path(job, "objects"), err) &&
           write_git_file(job, "packed-refs", tags, err) && write_git_file(job, "HEAD", sha, err) &&
           copy_file(arena, text_or(git_path(job, "shallow"), ""),
                     path_join(arena, job->path, ".git/shallow"), NULL, err) &&
           repository_run(arena, job->source, path_join(arena, job->path, ".git/index"),
                          ARGUMENTS("-c", "core.sparseCheckout=false", "-c",
                                    "core.splitIndex=false", "--work-tree", job->path, "read-tree",
                                    "-u", "--reset", "--no-recurse-submodules", sha),
                          NULL, err);
}

/* One that the user has not set up may be out of reach, and the build may well not need it. */
static void clone_submodule(const struct job *job, const char *name)
{
    struct arena *arena = job->arena;
    const char *origin =
        repository_answer(arena, job->source, ARGUMENTS("config", "remote.origin.url"));
    struct error err = { 0 };

    if (!repository_run(
            arena, job->path, NULL,
            ARGUMENTS(
                "-c", arena_printf(arena, "remote.origin.url=%s", text_or(origin, job->source)),
                "--literal-pathspecs", "submodule", "update", "--init", "--recursive", "--", name),
            NULL, &err))
        job->progress->warn("going on without the submodule \"%s\": %s", name, err.message);
    error_clear(&err);
}

static bool add_submodule(const struct job *job, const char *name, const char *sha,
                          struct error *err)
{
    struct arena *arena = job->arena;
    const char *own = path_join(arena, job->source, name);

    /* git keeps the repository of a submodule that was removed. */
    if (!is_repository(arena, own))
        own = git_path(job, path_join(arena, "modules", name));
    if (!own || (!is_repository(arena, own) && !repository_has(arena, own, sha))) {
        clone_submodule(job, name);
        return true;
    }
    return (fetch_commit(arena, own, sha, err) &&
            checkout_create(arena, own, (struct revision){ .sha = sha },
                            path_join(arena, job->path, name), job->progress, err)) ||
           error_wrap(err, "submodule \"%s\"", name);
}

static bool add_submodules(const struct job *job, const char *sha, const struct edits *edits,
                           struct error *err)
{
    struct strings entries = { 0 };

    if (path_exists(path_join(job->arena, job->path, ".gitmodules")) &&
        !repository_list(job->arena, job->path, ARGUMENTS("ls-tree", "-r", "-z", sha), &entries,
                         err))
        return false;
    for (size_t i = 0; i < entries.count; i++) {
        const char *commit = text_after(entries.items[i], SUBMODULE_ENTRY);
        const char *tab = commit ? strchr(commit, '\t') : NULL;

        if (tab && !strings_contain(&edits->changed, tab + 1) &&
            !strings_contain(&edits->removed, tab + 1) &&
            !add_submodule(job, tab + 1, arena_strndup(job->arena, commit, (size_t)(tab - commit)),
                           err))
            return false;
    }
    return true;
}

static bool copy_edits(const struct job *job, const struct strings *names, const time_t *age,
                       struct error *err)
{
    struct arena *arena = job->arena;

    for (size_t i = 0; i < names->count; i++) {
        const char *from = path_join(arena, job->source, names->items[i]);
        const char *to = path_join(arena, job->path, names->items[i]);
        struct revision nested = { .with_edits = true };

        if (is_repository(arena, from))
            nested.sha = repository_answer(arena, from, ARGUMENTS("rev-parse", "--verify", "HEAD"));
        if (nested.sha ? !checkout_create(arena, from, nested, to, job->progress, err)
                       : !copy_file(arena, from, to, age, err))
            return false;
    }
    return true;
}

static bool apply_edits(const struct job *job, const struct edits *edits, struct error *err)
{
    for (size_t i = 0; i < edits->removed.count; i++)
        if (!path_remove_all(path_join(job->arena, job->path, edits->removed.items[i]), err))
            return false;
    return copy_edits(job, &edits->changed, NULL, err) &&
           copy_edits(job, &edits->untracked, &(time_t){ UNTRACKED_AGE }, err);
}

bool checkout_create(struct arena *arena, const char *source, struct revision revision,
                     const char *path, const struct progress *progress, struct error *err)
{
    const struct job job = { arena, source, path, progress };
    struct edits edits = { 0 };

    return ((!revision.with_edits || repository_edits(arena, source, &edits, err)) &&
            write_commit(&job, revision.sha, err) &&
            add_submodules(&job, revision.sha, &edits, err) && apply_edits(&job, &edits, err)) ||
           error_wrap(err, "could not check out %.10s", revision.sha);
}

static bool list_files(struct arena *arena, const char *top, const char *folder,
                       const struct strings *patterns, struct strings *out, struct error *err)
{
    struct strings names = { 0 };

    if (!folder_list(arena, path_join(arena, top, folder), &names, err))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = path_within(arena, folder, names.items[i]);

        if (text_equal(names.items[i], ".git"))
            continue;
        if (is_real_folder(path_join(arena, top, name))) {
            if (!list_files(arena, top, name, patterns, out, err))
                return false;
        } else if (patterns_select(patterns, name)) {
            strings_add(arena, out, name);
        }
    }
    return true;
}

bool checkout_overlay(struct arena *arena, const char *from, const char *to,
                      const struct strings *patterns, struct strings *removed, struct error *err)
{
    struct strings before = { 0 };
    struct strings after = { 0 };

    if (!list_files(arena, to, "", patterns, &before, err) ||
        !list_files(arena, from, "", patterns, &after, err))
        return false;
    for (size_t i = 0; i < before.count; i++) {
        if (!path_remove_all(path_join(arena, to, before.items[i]), err))
            return false;
        if (!strings_contain(&after, before.items[i]))
            strings_add(arena, removed, before.items[i]);
    }
    for (size_t i = 0; i < after.count; i++)
        if (!copy_file(arena, path_join(arena, from, after.items[i]),
                       path_join(arena, to, after.items[i]), &(time_t){ 0 }, err))
            return false;
    return true;
}
