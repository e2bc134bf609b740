/* How a BenchmarkDotNet job becomes a runtime and a part of the benchmark's name. */
#include <string.h>

#include "base/words.h"
#include "ingester/dotnet.h"

#define DIGITS "0123456789"

struct runtime {
    const char *name;
    const char *version;
};

/* ".NET 8.0.13 (8.0.1325.6609), X64" is net8.0, as a project file would target it. */
static struct runtime runtime_of(struct arena *arena, const char *text)
{
    size_t words = strcspn(text, DIGITS "(,");
    const char *family = text_slug(arena, arena_strndup(arena, text, words));
    const char *number = text + words;
    size_t length = strspn(number, DIGITS) ? strcspn(number, " ,(") : 0;
    const char *version = length ? arena_strndup(arena, number, length) : NULL;
    struct strings parts = text_split(arena, text_or(version, ""), '.');
    const char *major = parts.items[0];
    const char *minor = parts.count > 1 ? parts.items[1] : "0";
    bool is_modern = strlen(major) > 1 || major[0] >= '5';

    if (words_contain("clr|ms-net", family))
        return (struct runtime){ "clr", version };
    if (!version || words_contain("mono", family))
        return (struct runtime){ family, version };
    if (words_contain("net|net-core|netcoreapp", family) && is_modern && strchr(version, '.'))
        return (struct runtime){ arena_printf(arena, "net%s.%s", major, minor), version };
    if (words_contain("net|net-framework", family)) {
        const char *patch = parts.count > 2 && strlen(parts.items[2]) == 1 ? parts.items[2] : "0";

        return (struct runtime){ arena_printf(arena, "net%s%s%s", major,
                                              parts.count > 1 ? minor : "",
                                              text_equal(patch, "0") ? "" : patch),
                                 version };
    }
    if (text_equal(family, "net-core"))
        family = "netcoreapp";
    return (struct runtime){ arena_printf(arena, "%s%s.%s", family, major, minor), version };
}

/* The command line's "net90" and "netcoreapp31" lack their dot, which "net48" never had. */
static const char *with_dot(struct arena *arena, const char *moniker)
{
    size_t words = strcspn(moniker, DIGITS);
    const char *number = moniker + words;
    size_t length = strlen(number);
    const char *family = text_lower(arena, arena_strndup(arena, moniker, words));
    const char *underscore = strchr(number, '_');

    if (!words_contain("net|netcoreapp|nativeaot", family) || length < 2 ||
        number[strspn(number, DIGITS "_")])
        return moniker;
    if (underscore)
        return arena_printf(arena, "%s%.*s.%s", family, (int)(underscore - number), number,
                            underscore + 1);
    if (text_equal(family, "net") && (length == 2 ? *number < '5' : *number != '1'))
        return moniker;
    return arena_printf(arena, "%s%.*s.%s", family, (int)length - 1, number, number + length - 1);
}

static bool names_framework(const char *toolchain)
{
    const char *number = toolchain + strcspn(toolchain, DIGITS);

    return *number && !number[strspn(number, DIGITS ".")] &&
           (text_starts_with(toolchain, "net") || text_starts_with(toolchain, ".NET "));
}

/* The setting that names the job's runtime, or NULL. */
static const struct dotnet_pair *runtime_setting(const struct dotnet_pairs *settings)
{
    const struct dotnet_pair *found = NULL;

    for (size_t i = 0; i < settings->count; i++) {
        const struct dotnet_pair *setting = &settings->items[i];

        if (text_equal(setting->key, "Runtime"))
            return setting;
        if (text_equal(setting->key, "Toolchain") && names_framework(setting->value))
            found = setting;
    }
    return found;
}

/* What is left of a job's id without the runtime's name. A generated id changes from run to run. */
static const char *lasting_id(struct arena *arena, const char *id, const char *runtime)
{
    const char *generated = text_after(id, "Job-");

    if (generated && strspn(generated, CAPITALS) == 6 && (!generated[6] || generated[6] == '-'))
        return NULL;
    if (!id || !*id || words_contain("DefaultJob|Default", id) || text_equal(id, runtime))
        return NULL;
    if (runtime && text_ends_with(id, arena_printf(arena, "-%s", runtime)))
        return arena_strndup(arena, id, strlen(id) - strlen(runtime) - 1);
    return id;
}

static bool goes_without_saying(const char *id, const char *setting)
{
    static const char *const presets[][2] = {
        { "Dry", "IterationCount=1|TargetCount=1|LaunchCount=1|RunStrategy=ColdStart|"
                 "UnrollFactor=1|WarmupCount=1" },
        { "ShortRun", "IterationCount=3|TargetCount=3|LaunchCount=1|WarmupCount=3" },
        { "MediumRun", "IterationCount=15|TargetCount=15|LaunchCount=2|WarmupCount=10" },
        { "LongRun", "IterationCount=100|TargetCount=100|LaunchCount=3|WarmupCount=15" },
        { "VeryLongRun", "IterationCount=500|TargetCount=500|LaunchCount=4|WarmupCount=30" },
        { "InProcess", "Toolchain=InProcessEmitToolchain|Toolchain=InProcessToolchain" },
    };

    for (size_t i = 0; i < COUNT_OF(presets); i++)
        if (text_equal(id, presets[i][0]))
            return words_contain(presets[i][1], setting);
    return false;
}

/* A job as it names a benchmark. */
struct job_names {
    const char *runtime; /* as the job spells it; may be NULL */
    const char *label;   /* may be NULL */
};

static bool repeats_runtime(struct arena *arena, const char *text, const char *runtime)
{
    return text && runtime && names_framework(text) &&
           text_equal(runtime_of(arena, text).name, runtime_of(arena, runtime).name);
}

/* It depends on this job alone, so that adding another job renames nothing. */
static struct job_names job_names_of(struct arena *arena, const char *job_id,
                                     const struct dotnet_pairs *all)
{
    const struct dotnet_pair *runtime = runtime_setting(all);
    struct job_names names = { runtime ? runtime->value : NULL, NULL };
    const char *id = lasting_id(arena, job_id, names.runtime);
    struct strings settings = { 0 };

    for (size_t i = 0; i < all->count; i++) {
        const struct dotnet_pair *pair = &all->items[i];
        const char *setting = arena_printf(arena, "%s=%s", pair->key, pair->value);
        bool is_runtime = pair == runtime || (text_equal(pair->key, "Toolchain") &&
                                              repeats_runtime(arena, pair->value, names.runtime));

        if (!is_runtime && !goes_without_saying(id, setting))
            strings_add(arena, &settings, setting);
    }
    strings_sort(&settings);
    names.label = settings.count ? arena_printf(arena, "%s%s%s", text_or(id, ""), id ? ", " : "",
                                                strings_join(arena, &settings, ", "))
                                 : id;
    return names;
}

/* A framework has one name, however the job's toolchain and id spell it. */
static struct job_names settled_job_names(struct arena *arena, const struct dotnet_case *benchmark)
{
    struct dotnet_pairs settings = { 0 };

    for (size_t i = 0; i < benchmark->settings.count; i++) {
        const struct dotnet_pair *pair = &benchmark->settings.items[i];

        dotnet_pairs_add(arena, &settings, pair->key,
                         words_contain("Toolchain|Runtime", pair->key)
                             ? with_dot(arena, pair->value)
                             : pair->value);
    }

    const struct dotnet_pair *runtime = runtime_setting(&settings);
    const char *id = benchmark->job_id;
    bool is_runtime = id && runtime && repeats_runtime(arena, with_dot(arena, id), runtime->value);

    return job_names_of(arena, is_runtime ? NULL : id, &settings);
}

static const char *with_label(struct arena *arena, const char *name, const char *label)
{
    return text_is_empty(label) ? name : arena_printf(arena, "%s [%s]", name, label);
}

static void choose_runtime(struct reader *reader, const char *named, const char *described)
{
    struct runtime known = { 0 };

    if (described)
        known = runtime_of(reader->scratch, described);
    reader->runtime = named ? runtime_of(reader->scratch, named).name : known.name;
    reader->runtime_version = text_equal(reader->runtime, known.name) ? known.version : NULL;
}

static void put_if_known(struct reader *reader, const char *key, const char *text)
{
    if (text)
        json_put_string(reader->meta, key, text);
}

void dotnet_begin(struct reader *reader, const struct dotnet_report *report,
                  const struct dotnet_case *benchmark)
{
    struct arena *arena = reader->scratch;
    struct job_names job = settled_job_names(arena, benchmark);
    struct job_names as_spelled = job_names_of(arena, benchmark->job_id, &benchmark->settings);
    const char *name = with_label(arena, benchmark->name, benchmark->categories);

    choose_runtime(reader, job.runtime, text_or(benchmark->job_runtime, report->host_runtime));
    reader_begin(reader, with_label(arena, name, job.label));
    reader_formerly(reader, with_label(arena, benchmark->name, as_spelled.label),
                    as_spelled.runtime ? runtime_of(arena, as_spelled.runtime).name : NULL, false);
    put_if_known(reader, "categories", benchmark->categories);
    put_if_known(reader, "benchmark_type", benchmark->type);
    put_if_known(reader, "benchmark_method", benchmark->method);
    put_if_known(reader, "benchmark_title", benchmark->title);
    put_if_known(reader, "job", job.label);
    put_if_known(reader, "harness_version", report->version);
    put_if_known(reader, "host_runtime", report->host_runtime);
    if (report->is_debug_build)
        json_put_bool(reader->meta, "debug_build", true);
    if (report->has_debugger)
        json_put_bool(reader->meta, "debugger_attached", true);
    for (size_t i = 0; i < benchmark->parameters.count; i++)
        reader_parameter(reader, benchmark->parameters.items[i].key,
                         benchmark->parameters.items[i].value);
}
