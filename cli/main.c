#include <signal.h>
#include <stdio.h>
#include <string.h>

#include <gsl/gsl_errno.h>

#include "base/version.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/shared_options.h"

static bool is_help(const char *word)
{
    return text_equal(word, "--help") || text_equal(word, "-h");
}

static bool asks_for_help(const struct strings *words)
{
    for (size_t i = 0; i < words->count && !text_equal(words->items[i], "--"); i++)
        if (is_help(words->items[i]))
            return true;
    return false;
}

static bool check_operands(const struct command *command, size_t count, struct error *err)
{
    if (count >= command->min_operands && count <= command->max_operands)
        return true;
    error_record(err, ERROR_USAGE, "too %s arguments for \"%s\"",
                 count < command->min_operands ? "few" : "many", command->name);
    return error_hint(err, "usage: benchgate %s %.*s", command->name,
                      (int)strcspn(command->usage, "\n"), command->usage);
}

static bool run_command(struct context *context, const char *name, const struct strings *words,
                        struct error *err)
{
    const struct command *command;

    if (!command_find(name, &command, err))
        return false;
    if (asks_for_help(words)) {
        help_command(command, &context->out);
        return true;
    }

    void *options = arena_copy(context->arena, command->defaults, command->defaults_size, 1);
    struct option_sets sets = option_sets_of(context->arena, command, options, &context->shared);

    if (options_parse(context->arena, sets.items, sets.count, words, &context->operands, err) &&
        check_operands(command, context->operands.count, err) &&
        command->run(context, options, err))
        return true;
    if (err->kind == ERROR_USAGE && !err->hint)
        error_advise(err, "see \"benchgate %s --help\"", command->name);
    return false;
}

static bool dispatch(struct context *context, int argc, char **argv, struct error *err)
{
    struct strings words = { 0 };
    bool is_help_command = argc > 1 && (is_help(argv[1]) || text_equal(argv[1], "help"));

    if (argc < 2) {
        help_overview(&context->out);
        return error_set(err, ERROR_USAGE, "no command was given");
    }
    if (text_equal(argv[1], "--version")) {
        buf_add(&context->out, "benchgate " BENCHGATE_VERSION "\n");
        return true;
    }
    if (is_help_command && argc == 2) {
        help_overview(&context->out);
        return true;
    }
    if (is_help_command) {
        strings_add(context->arena, &words, "--help");
        return run_command(context, argv[2], &words, err);
    }
    if (argv[1][0] == '-') {
        error_record(err, ERROR_USAGE, "a command must come before \"%.*s\"",
                     (int)strcspn(argv[1], "="), argv[1]);
        return error_hint(err, "only \"--help\" and \"--version\" stand alone");
    }
    for (int i = 2; i < argc; i++)
        strings_add(context->arena, &words, argv[i]);
    return run_command(context, argv[1], &words, err);
}

static void report_error(struct context *context, struct error *err)
{
    bool is_service = err->kind == ERROR_SERVICE || err->kind == ERROR_OUTAGE;

    console_error(err);
    error_clear(err);
    if (context->status != EXIT_VERDICT_FAIL)
        context->status = is_service ? EXIT_SERVICE_FAILED : EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    struct arena arena = { 0 };
    struct context context = { .arena = &arena };
    struct error err = { 0 };
    struct error output_err = { 0 };

    /* GSL would abort on a domain error, and a closed socket or pipe would kill silently. */
    gsl_set_error_handler_off();
    signal(SIGPIPE, SIG_IGN);

    bool ok = dispatch(&context, argc, argv, &err);

    if (!context_flush(&context, &output_err))
        report_error(&context, &output_err);
    if (!ok)
        report_error(&context, &err);
    buf_release(&context.out);
    arena_release(&arena);
    return (int)context.status;
}
