/* The measurements in a row of BenchmarkDotNet's summary table. */
#ifndef INGESTER_DOTNET_FIGURES_H
#define INGESTER_DOTNET_FIGURES_H

#include "ingester/dotnet.h"

/* The column where the figures start, or the count of columns if there are none. */
size_t dotnet_figures_start(struct arena *arena, const struct strings *headings);

/* DECIMAL_POINT and DECIMAL_COMMA, as far as the row's times prove them. */
unsigned dotnet_figures_conventions(struct arena *arena, const struct strings *headings,
                                    const struct strings *cells);

/*
 * Adds the figures to the current benchmark, with those that the header states for all rows.
 * `convention` is the decimal mark of a cell that can be read with either.
 */
bool dotnet_figures_add(struct reader *reader, const struct strings *headings,
                        const struct strings *cells, unsigned convention,
                        const struct dotnet_pairs *common_columns, struct error *err);

#endif
