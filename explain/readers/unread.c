/* Profiles in formats that are known and not read, and what to record instead of each. */
#include <string.h>

#include "explain/readers/reader.h"

/* How far into a file its mark is looked for. */
enum { HEAD_SIZE = 4096 };

#define PY_SPY "record with: py-spy record -f raw -o FILE -- python SCRIPT"
#define PERF "record with perf record --call-graph dwarf, then: perf script -F +srcline > FILE"
#define HEAPTRACK "heaptrack_print -f RECORDING -F FILE.folded"
#define JFR_PRINT                                                                                  \
    "convert it with: jfr print --events jdk.ExecutionSample --stack-depth 64 RECORDING > FILE"
#define NODE "record with: node --cpu-prof SCRIPT"

/* A file has the format if it starts with `start` and has `mark` near it, or with no mark a NUL
 * next. */
static const struct unread_format {
    const char *start;
    const char *mark;
    const char *name;
    const char *instead;
} formats[] = {
    { "PERFILE2", "", "perf's binary recording, not its text",
      "convert it with: perf script -F +srcline > FILE" },
    { "#", "\n# Overhead ", "the text of perf report, which has no whole stacks",
      "convert the recording with: perf script -F +srcline > FILE" },
    { "#", "\n# Children ", "the text of perf report, which has no whole stacks",
      "convert the recording with: perf script -F +srcline > FILE" },
    { "", "ncalls  tottime  percall",
      "the table of Python's cProfile, which has no stacks or lines", PY_SPY },
    { "{", "\"frame_records\"", "a pyinstrument session",
      "record with: pyinstrument -r speedscope -o FILE SCRIPT" },
    { "memray", NULL, "a Memray capture", PY_SPY },
    { "gmon\1", "", "gprof's gmon.out, which has no stacks", PERF },
    { "Flat profile:", "", "the text of gprof, which has no stacks", PERF },
    { "{", "\"recording\": {", "the JSON of jfr print", JFR_PRINT },
    { "<?xml", "<recording", "the XML of jfr print", JFR_PRINT },
    { "JAVA PROFILE ", "", "a Java heap dump",
      "record with: asprof -e alloc -o collapsed -f FILE PID" },
    { "go 1.", " trace", "a Go execution trace", "record with: go test -cpuprofile FILE" },
    { "heap profile: ", "", "a heap profile in pprof's old text format",
      "convert it with: pprof -proto PROGRAM RECORDING > FILE" },
    { "heap_v2/", "", "a jemalloc heap profile",
      "convert it with: jeprof --collapsed PROGRAM RECORDING > FILE" },
    { "v8-version,", "", "V8's tick log from node --prof", NODE },
    { "Statistical profiling result", "", "the text of node --prof-process", NODE },
    { "{\"snapshot\":", "\"node_fields\"", "a V8 heap snapshot", NODE },
    { "{\"head\":", "\"selfSize\"", "a V8 heap profile", NODE },
    { "{", "\"traceEvents\"", "a Chrome trace",
      "open it in speedscope and export it, or record with: node --cpu-prof SCRIPT" },
    { "{\"meta\":", "\"preprocessedProfileVersion\"", "a Firefox Profiler or samply profile",
      PERF },
    { "FLR", NULL, "a binary Java Flight Recorder file, not its text", JFR_PRINT },
    { "Nettrace", "", "a .NET trace",
      "convert it with: dotnet-trace convert --format speedscope RECORDING" },
    { "desc: ", "\ntime_unit: ", "Massif's output", "record with heaptrack, then: " HEAPTRACK },
    { "{", "\"dhatFileVersion\"", "DHAT's output", "record with heaptrack, then: " HEAPTRACK },
    { "v ", "\nX ", "heaptrack's recording", "convert it with: " HEAPTRACK },
    { "\x28\xB5\x2F\xFD", "", "compressed with Zstandard, as heaptrack's recordings are",
      "decompress it with unzstd, or for heaptrack convert it with: " HEAPTRACK },
    { "<?xml", "Flame graph stack visualization", "the picture of a flame graph",
      "give the folded stacks that it was drawn from" },
};

static const struct unread_format cprofile = {
    .name = "the output of Python's cProfile, which has no stacks or lines", .instead = PY_SPY
};

/* A marshalled dictionary whose first key is a tuple of three. The top bit marks a reference. */
static bool is_cprofile(const struct bytes *input)
{
    return input->size > 3 && (input->data[0] & 0x7F) == '{' && (input->data[1] & 0x7F) == ')' &&
           input->data[2] == 3;
}

static const struct unread_format *find_format(const struct bytes *input)
{
    char head[HEAD_SIZE] = { 0 };

    if (is_cprofile(input))
        return &cprofile;
    memcpy(head, input->data, input->size < sizeof head ? input->size : sizeof head - 1);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].mark
                ? text_starts_with(head, formats[i].start) && strstr(head, formats[i].mark)
                : text_equal(head, formats[i].start))
            return &formats[i];
    return NULL;
}

bool unread_recognises(const struct bytes *input)
{
    return find_format(input) != NULL;
}

bool unread_refuse(struct builder *builder, const struct bytes *input, struct error *err)
{
    const struct unread_format *format = find_format(input);

    (void)builder;
    error_record(err, ERROR_INPUT, "it is %s", format->name);
    return error_hint(err, "%s", format->instead);
}
