#include "measure/profiling/hooks.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "measure/selection.h"

#define GO_LAUNCHER "benchgate-go-test"

/* Later flags override earlier ones. Go takes 100 samples a second. */
#define GO_TEST_FLAGS                                                                              \
    "\"-test.${BENCHGATE_GO_KIND}profile=$BENCHGATE_PROFILES/" GO_PROFILE_PREFIX "$$\" "           \
    "${BENCHGATE_GO_ALONE:+\"-test.bench=$BENCHGATE_REGEX\" -test.run=^$ -test.count=1 "           \
    "-test.benchtime=3s}"

/* `go run` uses the launcher too. */
static const char go_script[] =
    "case $1 in *.test) exec \"$@\" " GO_TEST_FLAGS ";; esac\nexec \"$@\"";

/* NODE_OPTIONS may not hold these. The hook stays on the PATH, for what npm starts. */
static const char node_script[] =
    "exec \"$(PATH=$BENCHGATE_PATH command -v node)\" --cpu-prof --cpu-prof-interval=500 "
    "\"--cpu-prof-dir=$BENCHGATE_PROFILES\" \"$@\"";

/* Cargo passes an option of its own, which rustc may refuse beside -g. */
static const char compiler_script[] = "PATH=$BENCHGATE_COMPILER_PATH\n"
                                      "[ -z \"$CARGO\" ] || exec \"${0##*/}\" \"$@\"\n"
                                      "exec \"${0##*/}\" \"$@\" -g";

/* Gives the folder for scripts, which is now first on the PATH. */
static const char *lead_path(struct arena *arena, struct shell *shell, const char *folder,
                             const char *original)
{
    const char *hooks = path_join(arena, folder, "hooks");
    const char *path = text_or(shell_get(shell, "PATH"), "/usr/bin:/bin");

    shell_set(arena, shell, original, path);
    shell_set(arena, shell, "PATH", arena_printf(arena, "%s:%s", hooks, path));
    return hooks;
}

static bool write_script(struct arena *arena, const char *hooks, const char *name,
                         const char *script, struct error *err)
{
    const char *path = path_join(arena, hooks, name);
    const char *text = arena_printf(arena, "#!/bin/sh\n%s\n", script);

    return folder_create(hooks, 0700, err) && file_write(path, text, strlen(text), err) &&
           (chmod(path, 0700) == 0 ||
            error_set(err, ERROR_SERVICE, "could not make \"%s\" executable: %s", path,
                      strerror(errno)));
}

/* A build that looks for a program must not find one that is not there. */
static bool intercept(struct arena *arena, const char *path, const char *hooks, const char *name,
                      const char *script, struct error *err)
{
    struct strings folders = text_split(arena, path, ':');

    for (size_t i = 0; i < folders.count; i++)
        if (path_is_file(path_join(arena, folders.items[i], name)))
            return write_script(arena, hooks, name, script, err);
    return true;
}

/* As `go test -c` builds it, and with nothing after it that would get the flags instead. */
static bool runs_go_test_binary(const char *command)
{
    const char *flags = strstr(command, " -test.");

    return flags && !strpbrk(flags, "|&;)#");
}

bool hook_runtimes(struct arena *arena, struct shell *shell, const char *folder,
                   const struct row *benchmark, bool is_of_memory, const char **command,
                   struct error *err)
{
    const char *hooks = lead_path(arena, shell, folder, "BENCHGATE_PATH");
    struct row alone = benchmark ? *benchmark : (struct row){ 0 };

    shell_set(arena, shell, "BENCHGATE_PROFILES", folder);
    shell_set(arena, shell, "BENCHGATE_GO_KIND", is_of_memory ? "mem" : "cpu");
    if (text_equal(alone.source, "go") &&
        selection_apply(arena, "{regex}", &(struct rows){ &alone, 1 }, shell))
        shell_set(arena, shell, "BENCHGATE_GO_ALONE", "yes");
    /* With a count, no result comes from Go's cache. */
    shell_set(arena, shell, "GOFLAGS",
              arena_printf(arena, "%s -count=1 -exec=" GO_LAUNCHER,
                           text_or(shell_get(shell, "GOFLAGS"), "")));
    if (runs_go_test_binary(*command))
        *command = arena_printf(arena, "%s %s", *command, GO_TEST_FLAGS);
    return write_script(arena, hooks, GO_LAUNCHER, go_script, err) &&
           intercept(arena, shell_get(shell, "BENCHGATE_PATH"), hooks, "node", node_script, err);
}

bool hook_compilers(struct arena *arena, struct shell *shell, const char *folder, struct error *err)
{
    static const char *const names[] = { "cc", "c++", "gcc", "g++", "clang", "clang++", "rustc" };
    const char *hooks = lead_path(arena, shell, folder, "BENCHGATE_COMPILER_PATH");
    bool ok = true;

    shell_set(arena, shell, "CARGO_PROFILE_BENCH_DEBUG", "true");
    shell_set(arena, shell, "CARGO_PROFILE_RELEASE_DEBUG", "true");
    for (size_t i = 0; ok && i < COUNT_OF(names); i++)
        ok = intercept(arena, shell_get(shell, "BENCHGATE_COMPILER_PATH"), hooks, names[i],
                       compiler_script, err);
    return ok;
}
