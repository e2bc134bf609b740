#include "base/json_writer.h"
#include "cli/command.h"
#include "cli/print.h"
#include "ingester/format.h"

struct formats_options {
    const char *format;
};

static void print_formats(struct context *context)
{
    static const struct table_column columns[] = {
        { .heading = "format" },
        { .heading = "source" },
        { .heading = "what it is, and what produces it" },
    };
    struct node *root = document_new(context->arena, NULL);
    struct node *table = add_table(root, columns, COUNT_OF(columns));

    for (const struct format *const *each = formats; *each; each++) {
        struct node *row = add_row(table);

        add_cell(row, (*each)->name);
        add_cell(row, text_or((*each)->source, "as the file says"));
        add_cell(row, (*each)->title);
        add_fact(row, NULL, (*each)->command);
    }
    print_document(root, "text", &context->out);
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
        print_formats(context);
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
