#include "base/json_writer.h"
#include "base/table.h"
#include "cli/command.h"
#include "cli/console.h"
#include "ingester/format.h"

struct formats_options {
    const char *format;
};

static void write_text(struct context *context)
{
    static const char *const headings[] = { "format", "source",
                                            "what it is, and what produces it" };
    struct table table = { .arena = context->arena,
                           .columns = COUNT_OF(headings),
                           .coloured = console_has_colour() };

    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_add_coloured(&table, headings[i], COLOUR_BOLD);
    for (const struct format *const *each = formats; *each; each++) {
        table_add(&table, (*each)->name);
        table_add(&table, text_or((*each)->source, "as the file says"));
        table_add(&table, (*each)->title);
        table_add_remark(&table, (*each)->command);
    }
    table_render(&table, &context->out);
}

static void write_json(struct context *context)
{
    struct json_writer json = { .out = &context->out, .indented = true };

    json_open_array(&json, NULL);
    for (const struct format *const *each = formats; *each; each++) {
        json_open_object(&json, NULL);
        json_put_string(&json, "name", (*each)->name);
        json_put_string(&json, "source", (*each)->source);
        json_put_string(&json, "title", (*each)->title);
        json_put_string(&json, "command", (*each)->command);
        json_close_object(&json);
    }
    json_close_array(&json);
    buf_add_char(&context->out, '\n');
}

static bool run(struct context *context, const void *given, struct error *err)
{
    const struct formats_options *options = given;

    (void)err;
    if (text_equal(options->format, "json"))
        write_json(context);
    else
        write_text(context);
    return true;
}

static const struct option options[] = {
    CHOICE_OPTION("format", struct formats_options, format, "text|json", "how to print the list"),
    END_OF_OPTIONS,
};

static const struct formats_options defaults = { .format = "text" };

const struct command formats_command = {
    .name = "formats",
    .summary = "list the formats that can be read, and how to produce each",
    .usage = "[--format text|json]",
    .description = "Formats are recognised by their content, so none needs naming. The source is\n"
                   "what its rows are stored under, and what --source accepts.",
    .examples = "benchgate formats\n"
                "benchgate formats --format json",
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof(defaults),
    .run = run,
};
