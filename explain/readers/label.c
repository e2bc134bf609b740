/* Profilers that have only a name for each frame pack its place into it, each in its own way. */
#include <string.h>

#include "explain/readers/reader.h"

static const char *find_last(struct span span, char c)
{
    for (const char *at = span.end; at > span.start; at--)
        if (at[-1] == c)
            return at - 1;
    return NULL;
}

static bool names_source_file(struct span span)
{
    static const char *const endings[] = {
        ".c",  ".cc",  ".cpp", ".cxx", ".h",  ".hh",  ".hpp",  ".S",  ".s",     ".go", ".rs",
        ".py", ".pyx", ".rb",  ".js",  ".ts", ".mjs", ".java", ".kt", ".scala", ".cs", ".cjs",
    };

    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct span rest = span;

        if (span_drop_suffix(&rest, endings[i]))
            return true;
    }
    return false;
}

/* Takes off ":line" or ":line:column" and gives the line, or -1. */
static int drop_position(struct span *span)
{
    int last = span_drop_line_number(span);
    int before = last < 0 ? -1 : span_drop_line_number(span);

    return before < 0 ? last : before;
}

static struct frame placed(struct arena *arena, struct span function, struct span file, int line)
{
    function = span_trim(function);
    span_drop_suffix(&function, " -");
    return (struct frame){
        .function = span_is_empty(function) ? "(anonymous)" : span_text(arena, function),
        .file = span_text(arena, file),
        .line = line < 0 ? 0 : line,
    };
}

/* The colon between a function and its file, which is not half of a "::". */
static const char *find_lone_colon(struct span span)
{
    const char *colon = find_last(span, ':');

    return colon && colon > span.start && colon[-1] != ':' ? colon : NULL;
}

/* "f (file:1)", "f file:1:2", "f - file:1", "f:file:1", "file:f:1", "f:1", or a bare name. */
static struct frame split_place(struct arena *arena, struct span label)
{
    struct span rest = label;
    bool is_bracketed = span_drop_suffix(&rest, ")");
    int line = drop_position(&rest);
    bool has_file = names_source_file(rest);
    const char *cut = find_last(rest, is_bracketed ? '(' : ' ');

    if (cut &&
        (has_file || (line >= 0 && (is_bracketed || memchr(cut, '/', (size_t)(rest.end - cut))))))
        return placed(arena, (struct span){ label.start, cut }, (struct span){ cut + 1, rest.end },
                      line);
    if (is_bracketed)
        return (struct frame){ .function = span_text(arena, label) };
    cut = find_lone_colon(rest);
    if (cut) {
        struct span before = { rest.start, cut };
        struct span after = { cut + 1, rest.end };

        if (has_file)
            return placed(arena, before, after, line);
        if (names_source_file(before))
            return placed(arena, after, before, line);
    }
    return (struct frame){ .function = span_text(arena, rest), .line = line < 0 ? 0 : line };
}

/* V8 names compiled code after its tier, which changes as a function warms up. */
static struct span drop_tier(struct span label)
{
    static const char *const tiers[] = {
        "LazyCompile:", "Function:", "InterpretedFunction:", "JS:", "Script:", "Eval:",
    };

    for (size_t i = 0; i < COUNT_OF(tiers); i++) {
        size_t length = strlen(tiers[i]);

        if ((size_t)(label.end - label.start) <= length ||
            memcmp(label.start, tiers[i], length) != 0 || label.start[length] == ':')
            continue;
        label.start += length;
        label.start += strchr("*~^+", *label.start) != NULL;
        break;
    }
    return label;
}

/* "libc.so.6`strlen" from DTrace and "App!App.Main()" from Windows and .NET. */
static const char *find_module_end(struct span label)
{
    for (const char *at = label.start + 1; at + 1 < label.end && !strchr(" (<:", *at); at++)
        if ((*at == '`' && (at[1] < '0' || at[1] > '9')) || (*at == '!' && !strchr("=( ", at[1])))
            return at;
    return NULL;
}

struct frame frame_from_label(struct arena *arena, struct span label)
{
    static const char *const marks[] = { "_[j]", "_[i]", "_[w]", "_[0]", "_[1]" };
    const char *module = span_drop_suffix(&label, "_[k]") ? "[kernel]" : NULL;

    for (size_t i = 0; i < COUNT_OF(marks); i++)
        span_drop_suffix(&label, marks[i]);

    const char *module_end = span_is_empty(label) ? NULL : find_module_end(label);

    if (module_end) {
        module = span_text(arena, (struct span){ label.start, module_end });
        label.start = module_end + 1;
    }

    struct frame frame = split_place(arena, drop_tier(label));

    frame.module = module;
    return frame;
}
