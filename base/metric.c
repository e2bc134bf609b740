#include "base/metric.h"

#include <string.h>
#include <strings.h>

const char *metric_central_at(size_t rank)
{
    static const char *const ranked[] = {
        "measured_elapsed_ns", METRIC_MEDIAN_NS, METRIC_MEAN_NS,      "avg_ns",
        METRIC_MEDIAN_RATE,    METRIC_RATE,      "passes_per_second",
    };

    return rank < COUNT_OF(ranked) ? ranked[rank] : NULL;
}

int metric_central_rank(const char *metric)
{
    for (size_t i = 0; metric_central_at(i); i++)
        if (strcmp(metric, metric_central_at(i)) == 0)
            return (int)i;
    return -1;
}

bool row_is_instruction_count(const struct row *row)
{
    return (text_equal(row->source, COMMAND_SOURCE) || text_equal(row->source, GUNGRAUN_SOURCE)) &&
           text_equal(row->metric, METRIC_INSTRUCTIONS);
}

bool row_stands_for_time(const struct row *row)
{
    return (text_equal(row->source, "asv") || text_equal(row->source, "pyperf")) &&
           (text_equal(row->metric, "value") || text_ends_with(row->metric, "memory_bytes"));
}

bool source_is_free_form(const char *source)
{
    return text_equal(source, "custom") || text_equal(source, "bmf") ||
           text_equal(source, ACTION_SOURCE);
}

/* Spellings are separated by "|" and matched in any case. */
struct spelling {
    const char *words;
    double scale;
};

static const struct spelling times[] = {
    { "ns|nsec|nanos|nanosecond|nanoseconds", 1 },
    { "us|µs|μs|usec|micros|microsecond|microseconds", 1e3 },
    { "ms|msec|millis|millisecond|milliseconds", 1e6 },
    { "s|sec|secs|second|seconds", 1e9 },
    { "min|mins|minute|minutes", 60e9 },
    { "h|hr|hour|hours", 3600e9 },
    { "day|days", 86400e9 },
    { "ps|picoseconds", 1e-3 },
    { NULL, 0 },
};

static const struct spelling sizes[] = {
    { "bytes|byte|B", 1 },   { "kB|kilobytes", 1e3 },
    { "MB|megabytes", 1e6 }, { "GB|gigabytes", 1e9 },
    { "KiB", 0x1p10 },       { "MiB", 0x1p20 },
    { "GiB", 0x1p30 },       { NULL, 0 },
};

static const struct spelling operations[] = {
    { "op|ops|operation|operations|iter|iters|iteration|iterations|it|call|calls|run|runs", 1 },
    { NULL, 0 },
};

static const struct spelling costs[] = {
    { "allocs|allocations|instructions|cycles|collections_per_1000_ops", 1 },
    { NULL, 0 },
};

static const struct spelling rates[] = {
    { "hz|rps|qps|tps|fps|iops|count_per_sec|ops_per_sec|ops_per_second", 1 },
    { NULL, 0 },
};

/* The scale of the word in the table, or 0 when the table lacks it. */
static double scale_in(const struct spelling *table, const char *word, size_t length)
{
    for (; length && word[0] == ' '; length--)
        word++;
    while (length && word[length - 1] == ' ')
        length--;
    for (; table->words; table++) {
        for (const char *at = table->words; *at; at += *at == '|') {
            size_t known = strcspn(at, "|");

            if (known == length && strncasecmp(at, word, length) == 0)
                return table->scale;
            at += known;
        }
    }
    return 0;
}

/* `text` is the whole spelling, of which the first `length` bytes say what is counted. */
static struct unit rate_unit(const char *text, size_t length, double period_ns)
{
    double per_second = 1e9 / period_ns;
    double size = scale_in(sizes, text, length);
    /* "Mb/s" is bits, which a match in any case would take for bytes. */
    bool is_bits = length && length <= 3 && text[length - 1] == 'b';

    if (size != 0 && !is_bits)
        return (struct unit){ UNIT_RATE, "bytes/s", size * per_second, BETTER_HIGHER };
    if (scale_in(operations, text, length) != 0)
        return (struct unit){ UNIT_RATE, "ops/s", per_second, BETTER_HIGHER };
    if (scale_in(times, text, length) != 0)
        return (struct unit){ UNIT_OTHER, text, 1, BETTER_NONE };
    return (struct unit){ UNIT_RATE, text, 1, BETTER_HIGHER };
}

struct unit unit_lookup(const char *text)
{
    struct unit unknown = { UNIT_OTHER, text, 1, BETTER_NONE };

    if (text_is_empty(text))
        return unknown;

    size_t length = strcspn(text, "/");
    const char *per = text + length + (text[length] == '/');
    double scale = scale_in(times, per, strlen(per));

    if (scale != 0)
        return rate_unit(text, length, scale);
    if (*per && scale_in(operations, per, strlen(per)) == 0)
        return unknown;
    scale = scale_in(times, text, length);
    if (scale != 0)
        return (struct unit){ UNIT_TIME, "ns", scale, BETTER_LOWER };
    scale = scale_in(sizes, text, length);
    if (scale != 0)
        return (struct unit){ UNIT_SIZE, "bytes", scale, BETTER_LOWER };
    if (scale_in(rates, text, length) != 0)
        return (struct unit){ UNIT_RATE, text, 1, BETTER_HIGHER };
    if (scale_in(costs, text, length) != 0)
        return (struct unit){ UNIT_OTHER, text, 1, BETTER_LOWER };
    return unknown;
}

bool metric_is_rate(const char *metric, const char *unit)
{
    const char *spelling = text_or(unit, metric);
    struct arena scratch = { 0 };
    const char *slug = text_slug(&scratch, text_or(spelling, ""));
    bool is_rate = unit_lookup(spelling).kind == UNIT_RATE || text_ends_with(slug, "-per-second") ||
                   text_ends_with(slug, "-per-sec");

    arena_release(&scratch);
    return is_rate;
}
