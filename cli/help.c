#include "cli/help.h"

#include "cli/shared_options.h"

void help_overview(struct buf *out)
{
    buf_add(out, "benchgate keeps benchmark results in Postgres and fails real regressions.\n\n"
                 "Usage:\n  benchgate COMMAND [OPTION...]\n  benchgate --version\n\nCommands:\n");
    for (const struct command *const *command = commands; *command; command++)
        buf_printf(out, "  %-10s %s\n", (*command)->name, (*command)->summary);
    buf_add(out, "\nExamples:\n"
                 "  benchgate ingest results.json && benchgate gate\n"
                 "  benchgate compare before.json after.json\n"
                 "  benchgate gate --help\n");
}

static void add_lines(struct arena *arena, const char *heading, const char *prefix,
                      const char *text, struct buf *out)
{
    struct strings lines = text_split(arena, text_trim(arena, text), '\n');

    buf_printf(out, "\n%s:\n", heading);
    for (size_t i = 0; i < lines.count; i++)
        buf_printf(out, "  %s%s\n", prefix, lines.items[i]);
}

void help_command(const struct command *command, struct buf *out)
{
    struct arena scratch = { 0 };
    struct shared_options shared = { 0 };
    void *own = arena_alloc(&scratch, command->defaults_size, 1);
    struct option_sets sets = option_sets_of(&scratch, command, own, &shared);

    buf_printf(out, "benchgate %s: %s\n", command->name, command->summary);
    add_lines(&scratch, "Usage", arena_printf(&scratch, "benchgate %s ", command->name),
              command->usage, out);
    buf_printf(out, "\n%s\n", text_trim(&scratch, command->description));
    if (command->options || command->takes) {
        buf_add(out, "\nOptions:\n");
        options_describe(sets.items, sets.count, out);
    }
    add_lines(&scratch, "Examples", "", command->examples, out);
    arena_release(&scratch);
}

bool command_find(const char *name, const struct command **out, struct error *err)
{
    struct arena scratch = { 0 };
    struct strings names = { 0 };

    for (const struct command *const *command = commands; *command; command++) {
        *out = *command;
        if (text_equal((*command)->name, name))
            return true;
    }
    for (const struct command *const *command = commands; *command; command++)
        strings_add(&scratch, &names, (*command)->name);

    const char *closest = text_closest(name, &names);

    arena_release(&scratch);
    error_record(err, ERROR_USAGE, "unknown command \"%s\"", name);
    if (closest)
        return error_hint(err, "did you mean \"%s\"?", closest);
    return error_hint(err, "\"benchgate --help\" lists the commands");
}
