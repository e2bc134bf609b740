#include "ci/git_command.h"

enum { TIMEOUT_SECONDS = 120 };

bool git_run(struct arena *arena, const char *const *arguments, struct process_result *result)
{
    struct strings argv = { 0 };
    struct error ignored = { 0 };

    strings_add(arena, &argv, "git");
    strings_add(arena, &argv, "--no-optional-locks");
    while (*arguments)
        strings_add(arena, &argv, *arguments++);
    strings_add(arena, &argv, NULL);

    struct process process = { .argv = argv.items, .timeout_seconds = TIMEOUT_SECONDS };
    bool started = process_run(arena, &process, result, &ignored);

    error_clear(&ignored);
    return started && result->status == 0;
}

const char *git_answer(struct arena *arena, const char *const *arguments)
{
    struct process_result result;

    return git_run(arena, arguments, &result) ? text_or(text_trim(arena, result.out.data), NULL)
                                              : NULL;
}
