/* Which benchmark a row of BenchmarkDotNet's summary table is, in Markdown and in CSV alike. */
#ifndef INGESTER_DOTNET_TABLE_H
#define INGESTER_DOTNET_TABLE_H

#include "ingester/dotnet.h"

/* What is known of a table from outside its rows. Start with zeros. */
struct dotnet_table {
    const char *format; /* for meta.source_format */
    struct dotnet_report report;
    struct dotnet_pairs job_runtimes;
    struct dotnet_pairs common_columns; /* columns that had one value in every row */
    const char *class;                  /* with its namespace; may be NULL */
};

/* Nothing in a table marks which of the columns before the figures are not parameters. */
bool dotnet_is_job_setting(const char *heading);

/* Adds the row's benchmark. `convention` is as for dotnet_figures_add. */
bool dotnet_table_add_row(struct reader *reader, const struct dotnet_table *table,
                          const struct strings *headings, const struct strings *cells,
                          unsigned convention, struct error *err);

#endif
