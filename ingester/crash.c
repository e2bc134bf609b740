#include "ingester/crash.h"

#include <string.h>

#define CARGO_FAILURE "error: bench failed"

bool is_crash_message(const char *line)
{
    static const char *const patterns[] = {
        /* Shells and make */
        "Segmentation fault*",
        "Aborted",
        "Aborted *(core dumped)*",
        "Killed",
        "Terminated",
        "Bus error*",
        "Illegal instruction*",
        "*: line *: * Segmentation fault *",
        "*: line *: * Aborted *",
        "*: line *: * Killed *",
        "*: line *: * Bus error *",
        "*: line *: * Illegal instruction *",
        /* Rust */
        "*thread '*'* panicked at *",
        "*thread '*'* has overflowed its stack",
        "*memory allocation of * bytes failed",
        "error: bench failed*",
        "error: process didn't exit successfully: *",
        /* Go, Node, .NET and C++ */
        "fatal error: *",
        "signal: killed",
        "signal: terminated",
        "signal: interrupt",
        "signal: abort*",
        "signal: segmentation fault*",
        "signal: bus error*",
        "signal: illegal instruction*",
        "signal: * (core dumped)",
        "FATAL ERROR: *",
        "Unhandled exception. *",
        "Unhandled Exception: *",
        "Stack overflow.",
        "terminate called *",
    };

    struct arena scratch = { 0 };
    const char *message = text_ends_with(line, " ") ? text_trim(&scratch, line) : line;
    bool is_found = false;

    for (size_t i = 0; !is_found && i < COUNT_OF(patterns); i++)
        is_found = text_matches(patterns[i], message);
    arena_release(&scratch);
    return is_found;
}

void crash_add(struct reader *reader, const char *name, const char *message)
{
    reader_begin(reader, name);
    reader_failure(reader, text_trim(reader->scratch, message));
}

/* The executable in "Running benches/all.rs (target/release/deps/all-0123456789abcdef)". */
static const char *target_started_by(struct arena *arena, const char *line)
{
    const char *rest = *line == ' ' ? text_after(line + strspn(line, " "), "Running ") : NULL;
    const char *folder = rest ? strstr(rest, "deps") : NULL;

    if (!folder || !folder[4] || !strchr("/\\", folder[4]))
        return NULL;
    return arena_strndup(arena, folder + 5, strcspn(folder + 5, ")"));
}

bool cargo_end_target(struct reader *reader, struct cargo_run *run, const char **running)
{
    bool has_crashed = run->crash;

    if (has_crashed && (*running || !run->is_explained)) {
        crash_add(reader, text_or(*running, text_or(run->command, "cargo bench")), run->crash);
        run->is_explained = true;
        *running = NULL;
    }
    run->crash = run->command = NULL;
    return has_crashed;
}

bool cargo_watch(struct reader *reader, struct cargo_run *run, const char *line,
                 const char **running)
{
    const char *target = target_started_by(reader->scratch, line);

    if (target) {
        bool has_crashed = cargo_end_target(reader, run, running);

        *run = (struct cargo_run){ .target = target };
        reader_report(reader, target);
        return has_crashed;
    }
    if (!run->crash && is_crash_message(line))
        run->crash = line;
    if (!text_starts_with(line, CARGO_FAILURE))
        return false;

    const char *flags = strchr(line, '`');

    if (flags)
        run->command = arena_printf(reader->scratch, "cargo bench %.*s",
                                    (int)strcspn(flags + 1, "`"), flags + 1);
    return cargo_end_target(reader, run, running);
}
