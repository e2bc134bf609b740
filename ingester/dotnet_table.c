#include "ingester/dotnet_table.h"

#include "base/words.h"
#include "ingester/dotnet_figures.h"

#define JOB_SETTINGS                                                                               \
    "Runtime|Toolchain|Platform|Jit|Affinity|EnvironmentVariables|PowerPlanMode|Arguments|"        \
    "BuildConfiguration|NuGetReferences|Server|Concurrent|CpuGroups|Force|RetainVm|HeapCount|"     \
    "AllowVeryLargeObjects|NoAffinitize|HeapAffinitizeMask|LargeAddressAware|LaunchCount|"         \
    "WarmupCount|IterationCount|TargetCount|IterationTime|InvocationCount|UnrollFactor|"           \
    "RunStrategy|MinIterationCount|MaxIterationCount|MinWarmupIterationCount|MinIterationTime|"    \
    "MaxWarmupIterationCount|MinInvokeCount|MaxRelativeError|MaxAbsoluteError|OutlierMode|"        \
    "EvaluateOverhead|AnalyzeLaunchVariance|MemoryRandomization|Clock|EngineFactory|IsMutator|"    \
    "RemoveOutliers|IsBaseline|ConsumeTasksSynchronously|JitTieringMode"

bool dotnet_is_job_setting(const char *heading)
{
    return words_contain(JOB_SETTINGS, heading) && heading[0] < 'a';
}

/* Tells whether the column is one that identifies a benchmark without being a parameter. */
static bool take_known_column(struct arena *arena, struct dotnet_case *benchmark,
                              const char **space, const char *heading, const char *cell)
{
    if (text_equal(heading, "Method") && !benchmark->title)
        benchmark->title = cell;
    else if (text_equal(heading, "Type") && !benchmark->title)
        benchmark->type = cell;
    else if (text_equal(heading, "Namespace"))
        *space = cell;
    else if (text_equal(heading, "Job"))
        benchmark->job_id = cell;
    else if (text_equal(heading, "Categories"))
        benchmark->categories = cell;
    else if (!dotnet_is_job_setting(heading))
        return false;
    else if (!words_contain("Default|Empty|Host", cell))
        dotnet_pairs_add(arena, &benchmark->settings, heading, cell);
    return true;
}

static struct dotnet_case identify(struct reader *reader, const struct dotnet_table *table,
                                   const struct strings *headings, const struct strings *cells,
                                   size_t first)
{
    struct arena *arena = reader->scratch;
    struct dotnet_case benchmark = { 0 };
    const char *space = NULL;

    for (size_t i = 0; i < table->common_columns.count; i++)
        take_known_column(arena, &benchmark, &space, table->common_columns.items[i].key,
                          table->common_columns.items[i].value);
    for (size_t i = 0; i < first; i++)
        if (!take_known_column(arena, &benchmark, &space, headings->items[i], cells->items[i]) &&
            !text_equal(cells->items[i], "?"))
            dotnet_pairs_add(arena, &benchmark.parameters, headings->items[i], cells->items[i]);
    for (size_t i = 0; i < table->job_runtimes.count; i++)
        if (text_equal(table->job_runtimes.items[i].key, benchmark.job_id))
            benchmark.job_runtime = table->job_runtimes.items[i].value;

    const char *class = text_or(table->class, benchmark.type);

    if (space && benchmark.type)
        class = arena_printf(arena, "%s.%s", space, benchmark.type);
    if (!text_is_empty(benchmark.title))
        benchmark.name = dotnet_name(arena, class, benchmark.title, &benchmark.parameters);
    return benchmark;
}

bool dotnet_table_add_row(struct reader *reader, const struct dotnet_table *table,
                          const struct strings *headings, const struct strings *cells,
                          unsigned convention, struct error *err)
{
    size_t first = dotnet_figures_start(reader->scratch, headings);
    struct dotnet_case benchmark = identify(reader, table, headings, cells, first);

    if (!benchmark.name)
        return error_set(err, ERROR_INPUT, "column 1: the row names no method");
    dotnet_begin(reader, &table->report, &benchmark);
    json_put_string(reader->meta, "source_format", table->format);
    return dotnet_figures_add(reader, headings, cells, convention, &table->common_columns, err);
}
