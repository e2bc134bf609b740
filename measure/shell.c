#include "measure/shell.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>

#include "base/buf.h"
#include "base/utf8.h"
#include "measure/secret_variables.h"

extern char **environ;

enum { LINES_PER_STREAM = 30, LINE_COLUMNS = 300, TAIL_BYTES = 1 << 16, SIGNAL_STATUS = 128 };

static const char *value_of(const char *variable, const char *name)
{
    return text_after(text_after(variable, name), "=");
}

struct shell shell_inherit(struct arena *arena)
{
    /* git sets these for its hooks. */
    static const char *const of_repository[] = { "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                                 "GIT_COMMON_DIR", "GIT_PREFIX" };
    struct shell shell = { .is_contained = true };

    for (char **variable = environ; *variable; variable++)
        strings_add(arena, &shell.variables, *variable);
    for (size_t i = 0; i < COUNT_OF(of_repository); i++)
        shell_set(arena, &shell, of_repository[i], NULL);
    return shell;
}

void shell_set(struct arena *arena, struct shell *shell, const char *name, const char *value)
{
    struct strings variables = { 0 };

    for (size_t i = 0; i < shell->variables.count; i++)
        if (!value_of(shell->variables.items[i], name))
            strings_add(arena, &variables, shell->variables.items[i]);
    if (value)
        strings_add(arena, &variables, arena_printf(arena, "%s=%s", name, value));
    shell->variables = variables;
}

const char *shell_get(const struct shell *shell, const char *name)
{
    for (size_t i = 0; i < shell->variables.count; i++)
        if (value_of(shell->variables.items[i], name))
            return value_of(shell->variables.items[i], name);
    return NULL;
}

static struct strings copy_of(struct arena *arena, const struct strings *list)
{
    struct strings copy = { 0 };

    for (size_t i = 0; list && i < list->count; i++)
        strings_add(arena, &copy, list->items[i]);
    return copy;
}

struct process shell_process(struct arena *arena, const struct shell *shell,
                             const struct strings *wrapper, const char *command)
{
    const char *const words[] = { "/bin/sh", "-c", command, NULL };
    struct strings argv = copy_of(arena, wrapper);
    struct strings variables = copy_of(arena, &shell->variables);

    for (size_t i = 0; i < COUNT_OF(words); i++)
        strings_add(arena, &argv, words[i]);
    strings_add(arena, &variables, NULL);
    return (struct process){ .argv = argv.items,
                             .folder = shell->folder,
                             .environment = shell->variables.count ? variables.items : NULL,
                             .is_contained = shell->is_contained };
}

static const char *without_colours(struct arena *arena, const char *line)
{
    struct buf plain = { 0 };

    for (; *line; line++) {
        size_t length = text_starts_with(line, "\033[") ? 2 + strspn(line + 2, "0123456789;") : 0;

        if (length && line[length])
            line += length;
        else if (*line != '\r')
            buf_add_char(&plain, (char)(*line == '\t' ? ' ' : *line));
    }
    return buf_finish(&plain, arena);
}

static void add_last_lines(struct arena *arena, const struct bytes *printed, struct strings *out)
{
    size_t skipped = printed->size > TAIL_BYTES ? printed->size - TAIL_BYTES : 0;
    struct strings lines =
        text_split(arena, text_without_secrets(arena, printed->data + skipped), '\n');
    struct strings kept = { 0 };

    for (size_t i = lines.count; i-- > 0 && kept.count < LINES_PER_STREAM;) {
        const char *line = without_colours(arena, lines.items[i]);

        if (line[strspn(line, " ")])
            strings_add(arena, &kept, utf8_shorten(arena, line, LINE_COLUMNS));
    }
    while (kept.count)
        strings_add(arena, out, kept.items[--kept.count]);
}

struct strings shell_last_lines(struct arena *arena, const struct process_result *result)
{
    struct strings lines = { 0 };

    add_last_lines(arena, &result->out, &lines);
    add_last_lines(arena, &result->errors, &lines);
    return lines;
}

double children_cpu_seconds(void)
{
    struct rusage usage = { 0 };

    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

const char *shell_ending(struct arena *arena, const struct process_result *result)
{
    int number = result->status - SIGNAL_STATUS;

    if (number > 0 && number < SIGSYS)
        return arena_printf(arena, "was ended by signal %d (%s)", number, strsignal(number));
    return arena_printf(arena, "exited with status %d", result->status);
}
