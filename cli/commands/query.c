#include "cli/command.h"
#include "cli/console.h"
#include "cli/print.h"
#include "cli/query_binding.h"
#include "cli/result_output.h"
#include "store/ready_query.h"

struct query_options {
    const char *format;
    bool sql;
};

static const char *synopsis(struct arena *arena, const struct ready_query *query)
{
    struct strings words = { 0 };

    for (size_t i = 0; i < query->parameter_count; i++) {
        const struct query_parameter *parameter = &query->parameters[i];

        if (text_equal(parameter->name, "branch") && query_follows_base_branch(query))
            strings_add(arena, &words, "[branch=BASE]");
        else if (parameter->value)
            strings_note(arena, &words, "[%s=%s]", parameter->name, parameter->value);
        else if (!text_equal(parameter->name, "repo"))
            strings_note(arena, &words, "%s=...", parameter->name);
    }
    return strings_join(arena, &words, " ");
}

/* The list is a result like any other, so that it comes in every format. */
static struct selection list_of_queries(struct arena *arena)
{
    static const struct column columns[] = {
        { "name", COLUMN_TEXT },
        { "purpose", COLUMN_TEXT },
        { "parameters", COLUMN_TEXT },
    };
    struct selection list = { .column_count = COUNT_OF(columns) };
    const struct ready_query *queries = ready_queries(arena, &list.row_count);
    struct strings cells = { 0 };

    for (size_t i = 0; i < list.row_count; i++) {
        strings_add(arena, &cells, queries[i].name);
        strings_add(arena, &cells, queries[i].purpose);
        strings_add(arena, &cells, synopsis(arena, &queries[i]));
    }
    list.columns = arena_copy(arena, columns, COUNT_OF(columns), sizeof(*columns));
    list.cells = cells.items;
    return list;
}

static void describe_queries(struct context *context)
{
    struct node *root = document_new(context->arena, NULL);
    struct node *table = add_plain_table(root, 2);
    size_t count;
    const struct ready_query *queries = ready_queries(context->arena, &count);

    for (size_t i = 0; i < count; i++) {
        struct node *row = add_pair(table, queries[i].name, queries[i].purpose);

        row->first->tone = TONE_STRONG;
        add_fact(row, NULL, synopsis(context->arena, &queries[i]));
    }
    print_document(root, "text", &context->out);
}

static void write_result(struct context *context, const char *format,
                         const struct selection *result)
{
    if (text_equal(format, "csv"))
        result_write_csv(result, &context->out);
    else if (text_equal(format, "json"))
        result_write_json(result, &context->out);
    else
        result_write_text(context->arena, result, &context->out);
}

static bool run_named(struct context *context, const struct query_options *options,
                      struct error *err)
{
    struct ready_query *query;
    struct strings values;
    struct store *store;
    struct selection result;

    if (!ready_query_find(context->arena, context->operands.items[0], &query, err))
        return false;
    if (options->sql) {
        buf_add(&context->out, query->script);
        return true;
    }
    if (!query_bind(context, query, err) || !context_store(context, &store, err))
        return false;

    const struct query_parameter *repo = ready_query_parameter(query, "repo");

    if (!query_choose_repo(context, query, err) || !query_choose_branch(context, query, err) ||
        !ready_query_values(context->arena, query, &values, err) ||
        !store_select(store, context->arena, repo->value, query->statement, &values, &result,
                      err)) {
        if (err->kind == ERROR_USAGE)
            error_advise(err, "give --db the Postgres connection string (on Supabase, the "
                              "pooler's), or see the query with --sql");
        return error_wrap(err, "could not run query \"%s\"", query->name);
    }
    if (!result.row_count)
        console_note("no rows match in repository \"%s\"", repo->value);
    write_result(context, options->format, &result);
    return true;
}

static bool run(struct context *context, const void *given, struct error *err)
{
    const struct query_options *options = given;

    if (context->operands.count)
        return run_named(context, options, err);
    if (options->sql)
        return error_set(err, ERROR_USAGE, "option \"--sql\" needs the name of a query");
    if (text_equal(options->format, "text") || text_equal(options->format, "table")) {
        describe_queries(context);
    } else {
        struct selection list = list_of_queries(context->arena);

        write_result(context, options->format, &list);
    }
    return true;
}

static const struct option options[] = {
    CHOICE_OPTION("format", struct query_options, format, "text|table|csv|json",
                  "text and table are the same (default: text)"),
    FLAG_OPTION("sql", struct query_options, sql, "print the query's psql script instead"),
    END_OF_OPTIONS,
};

static const struct query_options defaults = { .format = "text" };

const struct command query_command = {
    .name = "query",
    .summary = "run a ready SQL query, or list them",
    .usage = "[NAME [KEY=VALUE...]] [OPTION...]",
    .description = "Runs one of the analysts' queries; with no name, lists them and their\n"
                   "parameters. The parameter \"repo\" defaults to the current repository,\n"
                   "and \"branch\" to the base branch with its releases; branch='*' is all.\n"
                   "It needs a Postgres connection: a REST address cannot run SQL.",
    .examples = "benchgate query\n"
                "benchgate query history scenario=parse limit=10\n"
                "benchgate query compare base=main head=HEAD\n"
                "benchgate query movers --format csv",
    .takes = TAKES_DB | TAKES_CONFIG,
    .max_operands = ANY_NUMBER,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
