#include "ingester/dotnet.h"

#include <string.h>

#include "base/words.h"

void dotnet_pairs_add(struct arena *arena, struct dotnet_pairs *pairs, const char *key,
                      const char *value)
{
    *ARENA_PUSH(arena, pairs->items, pairs->count) = (struct dotnet_pair){ key, value };
}

const char *dotnet_name(struct arena *arena, const char *prefix, const char *method,
                        const struct dotnet_pairs *parameters)
{
    struct buf name = { 0 };

    buf_printf(&name, "%s%s%s", text_or(prefix, ""), text_is_empty(prefix) ? "" : ".", method);
    for (size_t i = 0; i < parameters->count; i++)
        buf_printf(&name, "%s%s: %s", i ? ", " : "(", parameters->items[i].key,
                   parameters->items[i].value);
    buf_add(&name, parameters->count ? ")" : "");
    return buf_finish(&name, arena);
}

/* Only an exporter's own ending will do: "perf-report-1.json" and its like are separate runs. */
static const char *stem_of_file(struct reader *reader, const char *path)
{
    const char *name = path_base_name(text_or(path, ""));

    for (const char *end = name; (end = strstr(end, "-report")); end++) {
        size_t length = strlen(end) - (text_ends_with(end, ".gz") ? strlen(".gz") : 0);
        const char *ending = arena_strndup(reader->scratch, end, length) + strlen("-report");

        if (words_contain(".json|-full.json|-full-compressed.json|-brief.json|"
                          "-brief-compressed.json|-compressed.json|-github.md|-default.md|"
                          "-console.md|-stackoverflow.md|.csv",
                          ending))
            return arena_strndup(reader->scratch, name, (size_t)(end - name));
    }
    return NULL;
}

const char *dotnet_class_of_file(struct reader *reader, const char *path)
{
    const char *stem = stem_of_file(reader, path);

    return stem && strpbrk(stem, CAPITALS) && !strpbrk(stem, "- ") ? stem : NULL;
}

void dotnet_claim_file(struct reader *reader, enum dotnet_export rank)
{
    const char *stem = stem_of_file(reader, reader->input->path);

    if (stem)
        reader_export(reader, reader_sibling(reader, stem), (int)rank);
}

bool dotnet_is_result(const cJSON *measurement)
{
    const char *mode = json_string(measurement, "IterationMode");

    return text_equal(mode, "Result") ||
           (text_equal(mode, "Workload") &&
            text_equal(json_string(measurement, "IterationStage"), "Result"));
}

void dotnet_warn_of_setup(struct reader *reader, const struct dotnet_report *report)
{
    if (report->is_debug_build)
        reader_warn(reader, "measured in a debug build; run with -c Release");
    if (report->has_debugger)
        reader_warn(reader, "measured with a debugger attached");
}

const struct dotnet_metric *dotnet_metric_known_as(const char *id_or_heading)
{
    static const struct dotnet_metric known[] = {
        { "Allocated Memory", "Allocated|Allocated Memory/Op|Bytes Allocated/Op",
          METRIC_ALLOCATED_BYTES, "bytes" },
        { "Gen0Collects", "Gen0|Gen 0|Gen 0/1k Op", "gen0_" DOTNET_GC_UNIT, DOTNET_GC_UNIT },
        { "Gen1Collects", "Gen1|Gen 1|Gen 1/1k Op", "gen1_" DOTNET_GC_UNIT, DOTNET_GC_UNIT },
        { "Gen2Collects", "Gen2|Gen 2|Gen 2/1k Op", "gen2_" DOTNET_GC_UNIT, DOTNET_GC_UNIT },
        { "CompletedWorkItemCount", "Completed Work Items", "completed_work_items", "count" },
        { "LockContentionCount", "Lock Contentions", "lock_contentions", "count" },
        { "ExceptionFrequency", "Exceptions", "exceptions", "count" },
        { "AllocatedNativeMemoryDescriptor", "Allocated native memory",
          "allocated_native_memory_bytes", "bytes" },
        { "NativeMemoryLeakDescriptor", "Native memory leak", "native_memory_leak_bytes", "bytes" },
        { "Native Code Size", "Code Size", "code_size_bytes", "bytes" },
    };

    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_equal(known[i].id, id_or_heading) ||
            words_contain(known[i].headings, id_or_heading))
            return &known[i];
    return NULL;
}

const char *dotnet_metric_name(struct arena *arena, const char *id_or_heading)
{
    size_t length = strlen(id_or_heading) - (text_ends_with(id_or_heading, "/Op") ? 3 : 0);
    struct buf spaced = { 0 };

    for (const char *at = id_or_heading; at < id_or_heading + length; at++) {
        if (at > id_or_heading && strchr(CAPITALS, *at) && at[-1] >= 'a' && at[-1] <= 'z')
            buf_add_char(&spaced, ' ');
        buf_add_char(&spaced, *at);
    }

    char *name = text_slug(arena, buf_finish(&spaced, arena));

    for (char *at = name; (at = strchr(at, '-'));)
        *at = '_';
    return name;
}
