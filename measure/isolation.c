#include "measure/isolation.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/words.h"
#include "measure/repository.h"

#define SEARCH_PATHS "PATH|PYTHONPATH|NODE_PATH|LD_LIBRARY_PATH|CLASSPATH|RUBYLIB|PERL5LIB"
#define WORD_ENDS " \t\n;&|()<>='\"`"
#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

/* What follows the folder in a path that is in it, or is it; else NULL. */
static const char *below(const char *path, const char *folder)
{
    const char *rest = text_after(path, folder);

    return rest && (!*rest || *rest == '/') ? rest : NULL;
}

/* Tools that were installed into the user's tree, such as a virtual environment's, stay on PATH. */
static const char *moved_search_path(struct arena *arena, const char *name, const char *value,
                                     const char *top, const char *checkout)
{
    struct strings folders = text_split(arena, value, ':');

    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = folders.items[i];
        const char *rest = below(folder, top);

        if (rest && text_equal(name, "PATH"))
            folders.items[i] = arena_printf(arena, "%s%s:%s", checkout, rest, folder);
        else if (rest)
            folders.items[i] = arena_printf(arena, "%s%s", checkout, rest);
    }
    return strings_join(arena, &folders, ":");
}

static void move_variables(struct arena *arena, const char *top, const char *checkout,
                           struct shell *shell)
{
    struct strings all = shell->variables;

    for (size_t i = 0; i < all.count; i++) {
        const char *name = arena_strndup(arena, all.items[i], strcspn(all.items[i], "="));
        const char *value = text_or(shell_get(shell, name), "");

        if (words_contain(SEARCH_PATHS, name))
            shell_set(arena, shell, name, moved_search_path(arena, name, value, top, checkout));
        else if (text_equal(value, top) && !words_contain("HOME|TMPDIR", name))
            shell_set(arena, shell, name, checkout);
    }
}

static bool file_mentions(struct arena *arena, const char *path, const char *word)
{
    struct bytes text;
    struct error ignored = { 0 };
    bool mentions = file_read(arena, path, &text, &ignored) && strstr(text.data, word);

    error_clear(&ignored);
    return mentions;
}

/* Cargo goes by the files' times, so in a shared folder it takes the other side's work for its own.
 */
static void part_cargo_folders(struct arena *arena, struct shell *shell)
{
    static const char *const shared[] = { "CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR",
                                          "CARGO_BUILD_BUILD_DIR", "CRITERION_HOME" };
    static const char *const settings[][2] = { { "target-dir", "CARGO_TARGET_DIR" },
                                               { "build-dir", "CARGO_BUILD_BUILD_DIR" } };
    const char *home = text_or(shell_get(shell, "CARGO_HOME"),
                               path_join(arena, text_or(shell_get(shell, "HOME"), "/"), ".cargo"));

    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (text_starts_with(text_or(shell_get(shell, shared[i]), ""), "/"))
            shell_set(arena, shell, shared[i], NULL);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (file_mentions(arena, path_join(arena, home, "config.toml"), settings[i][0]) ||
            file_mentions(arena, path_join(arena, home, "config"), settings[i][0]))
            shell_set(arena, shell, settings[i][1], path_join(arena, shell->folder, "target"));
}

static bool has_virtual_environment(struct arena *arena, const char *folder)
{
    struct strings names = { 0 };
    struct error ignored = { 0 };
    bool has = false;

    if (!folder_list(arena, folder, &names, &ignored))
        error_clear(&ignored);
    for (size_t i = 0; i < names.count && !has; i++)
        has = path_exists(arena_printf(arena, "%s/%s/pyvenv.cfg", folder, names.items[i]));
    return has;
}

/* A package that pip installed for the whole job is one side's, so the checkout's comes first. */
static void prefer_own_python_package(struct arena *arena, const char *project, struct shell *shell)
{
    const char *sources = path_join(arena, project, "src");
    const char *before = shell_get(shell, "PYTHONPATH");

    if (!(path_exists(path_join(arena, project, "pyproject.toml")) ||
          path_exists(path_join(arena, project, "setup.py"))) ||
        has_virtual_environment(arena, project))
        return;
    shell_set(arena, shell, "PYTHONPATH",
              arena_printf(arena, "%s%s%s", path_is_folder(sources) ? sources : project,
                           text_is_empty(before) ? "" : ":", text_or(before, "")));
}

void isolation_apply(struct arena *arena, const char *top, const char *checkout,
                     struct shell *shell)
{
    move_variables(arena, top, checkout, shell);
    shell_set(arena, shell, "PWD", shell->folder);
    shell_set(arena, shell, "OLDPWD", NULL);
    part_cargo_folders(arena, shell);
    prefer_own_python_package(arena, checkout, shell);
    if (!text_equal(shell->folder, checkout))
        prefer_own_python_package(arena, shell->folder, shell);
}

bool isolation_move_links(struct arena *arena, const char *top, const char *checkout,
                          struct error *err)
{
    struct strings files;

    if (!repository_list(arena, checkout, ARGUMENTS("ls-files", "-z", "--cached", "--others"),
                         &files, err))
        return false;
    for (size_t i = 0; i < files.count; i++) {
        const char *link = path_join(arena, checkout, files.items[i]);
        char target[PATH_MAX];
        ssize_t length = readlink(link, target, sizeof target);
        const char *rest =
            length > 0 ? below(arena_strndup(arena, target, (size_t)length), top) : NULL;
        const char *own = rest ? arena_printf(arena, "%s%s", checkout, rest) : NULL;

        if (own && path_exists(own) && (unlink(link) != 0 || symlink(own, link) != 0))
            return error_set(err, ERROR_SERVICE, "could not replace link \"%s\": %s", link,
                             strerror(errno));
    }
    return true;
}

/* The word with a leading "~", "$NAME" or "${NAME}" filled in. */
static const char *expanded(struct arena *arena, const struct shell *shell, const char *word)
{
    if (text_starts_with(word, "~/"))
        word = arena_printf(arena, "$HOME%s", word + 1);
    if (*word != '$')
        return word;

    bool has_braces = word[1] == '{';
    const char *name = word + 1 + has_braces;
    size_t length = strspn(name, NAME_CHARACTERS);

    return arena_printf(arena, "%s%s",
                        text_or(shell_get(shell, arena_strndup(arena, name, length)), ""),
                        name + length + (has_braces && name[length] == '}'));
}

/* The real path of the file that a word stands for, here or on PATH; else NULL. */
static const char *file_named(struct arena *arena, const struct shell *shell, const char *word)
{
    struct strings folders = { 0 };

    if (!strchr(word, '/'))
        folders = text_split(arena, text_or(shell_get(shell, "PATH"), ""), ':');
    strings_add(arena, &folders, *word == '/' ? "/" : shell->folder);
    for (size_t i = 0; i < folders.count; i++) {
        char *real = realpath(path_join(arena, folders.items[i], word), NULL);

        arena_defer(arena, free, real);
        if (real && path_is_file(real))
            return real;
    }
    return NULL;
}

static bool was_written_since(const char *path, struct timespec since)
{
    struct stat status;

    return stat(path, &status) == 0 &&
           (status.st_ctim.tv_sec != since.tv_sec ? status.st_ctim.tv_sec > since.tv_sec
                                                  : status.st_ctim.tv_nsec >= since.tv_nsec);
}

/* A log that both the build and the run write to does no harm. */
static bool is_program(const char *file, const char *word_before)
{
    return access(file, X_OK) == 0 ||
           words_contain(".jar|.dll|.so|.js|.mjs|.py|.rb|.sh|.wasm",
                         text_or(strrchr(file, '.'), "-")) ||
           words_contain("sh|bash|python|python3|node|ruby|perl|cat|.", word_before);
}

bool isolation_check_shared(struct arena *arena, const struct shell *shell, const char *checkout,
                            const char *command, struct timespec build_start, struct error *err)
{
    struct strings words = text_words(arena, command, WORD_ENDS);

    for (size_t i = 0; i < words.count; i++) {
        const char *file = file_named(arena, shell, expanded(arena, shell, words.items[i]));

        if (file && !below(file, checkout) && is_program(file, i ? words.items[i - 1] : "-") &&
            was_written_since(file, build_start)) {
            error_record(err, ERROR_CONFIG,
                         "cannot compare: both sides would run \"%s\", which each build writes",
                         file);
            return error_hint(err,
                              "build into the checkout, and run the program by a relative path");
        }
    }
    return true;
}

bool isolation_check_tree(struct arena *arena, const char *top, const char *checkout,
                          const char *command, struct error *err)
{
    struct strings words = text_words(arena, text_or(command, ""), WORD_ENDS);

    for (size_t i = 0; i < words.count; i++) {
        const char *rest = below(words.items[i], top);
        const char *own = rest && checkout ? arena_printf(arena, "%s%s", checkout, rest) : NULL;

        if (text_equal(rest, "") || text_equal(rest, "/") ||
            (own && path_exists(own) && is_program(own, i ? words.items[i - 1] : "-"))) {
            error_record(err, ERROR_CONFIG,
                         "cannot compare: both sides would use \"%s\" from your working tree",
                         words.items[i]);
            return error_hint(err,
                              "the commands run in each side's checkout, so use a relative path");
        }
    }
    return true;
}
