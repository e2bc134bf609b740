/* Catch2's XML report, versions 2 and 3. Times are in nanoseconds. */
#include <expat.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "ingester/format.h"
#include "ingester/formats/catch2.h"

enum { NESTING_LIMIT = 200 };

struct walk {
    struct reader *reader;
    XML_Parser parser;
    struct strings sections; /* the test case first */
    bool in_benchmark;
    bool failed;
    bool has_crashed; /* so the root may never be closed */
    struct summary ns;
    const char *problem;
};

void catch2_begin(struct reader *reader, const struct strings *sections, const char *name)
{
    reader_begin(reader, arena_printf(reader->scratch, "%s%s%s",
                                      strings_join(reader->scratch, sections, "/"),
                                      sections->count ? "/" : "", name));
}

/* Reading starts at the root, which leaves out any log before it and any document type. */
static const char *find_root(const char *text)
{
    for (const char *at = text; (at = strchr(at, '<')); at++)
        if (text_starts_with(at, "<Catch2TestRun") || text_starts_with(at, "<Catch ") ||
            text_starts_with(at, "<Catch>"))
            return at;
    return NULL;
}

static bool recognises(const struct input *in)
{
    return find_root(in->text) != NULL;
}

static void refuse(struct walk *walk, const char *problem)
{
    if (walk->problem)
        return;
    walk->problem = problem;
    XML_StopParser(walk->parser, XML_FALSE);
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (text_equal(attributes[0], name))
            return attributes[1];
    return "";
}

static double number_attribute(const char **attributes, const char *name)
{
    double value = 0;

    return number_parse(attribute(attributes, name), &value) ? value : NAN;
}

static void start_benchmark(struct walk *walk, const char **attributes)
{
    if (text_is_empty(attribute(attributes, "name"))) {
        refuse(walk, "a benchmark has no name");
        return;
    }
    catch2_begin(walk->reader, &walk->sections, attribute(attributes, "name"));
    walk->in_benchmark = true;
    walk->failed = false;
    walk->ns = summary_scaled(NULL, 0, 1);
    if (!integer_parse(attribute(attributes, "samples"), &walk->ns.n) || walk->ns.n < 0)
        walk->ns.n = 0;
}

static bool is_section(const char *element)
{
    return text_equal(element, "TestCase") || text_equal(element, "Section");
}

static void start_element(void *data, const char *element, const char **attributes)
{
    struct walk *walk = data;
    struct arena *arena = walk->reader->scratch;

    if (is_section(element)) {
        strings_add(arena, &walk->sections, text_trim(arena, attribute(attributes, "name")));
        if (walk->sections.count > NESTING_LIMIT)
            refuse(walk, "sections are nested more than 200 deep");
    } else if (text_equal(element, "BenchmarkResults")) {
        start_benchmark(walk, attributes);
    } else if (walk->in_benchmark && text_equal(element, "mean")) {
        walk->ns.mean = number_attribute(attributes, "value");
    } else if (walk->in_benchmark && text_equal(element, "standardDeviation")) {
        /* Under --benchmark-no-analysis it is 0, with a confidence of 0. */
        if (number_attribute(attributes, "ci") != 0)
            walk->ns.stddev = number_attribute(attributes, "value");
    } else if (walk->in_benchmark && text_equal(element, "failed")) {
        reader_failure(walk->reader, attribute(attributes, "message"));
        walk->failed = true;
    } else if (text_equal(element, "FatalErrorCondition")) {
        if (!walk->in_benchmark)
            reader_begin(walk->reader,
                         text_or(strings_join(arena, &walk->sections, "/"), "Catch2 run"));
        reader_failure(walk->reader, "the process was ended by a signal");
        walk->failed = walk->has_crashed = true;
    }
}

static void end_element(void *data, const char *element)
{
    struct walk *walk = data;

    if (is_section(element))
        walk->sections.count--;
    if (!walk->in_benchmark || !text_equal(element, "BenchmarkResults"))
        return;
    walk->in_benchmark = false;
    if (!walk->failed && isnan(walk->ns.mean))
        refuse(walk, "a benchmark has neither a mean nor a failure");
    else if (!walk->failed)
        reader_timing(walk->reader, &walk->ns);
}

static bool blame(const struct walk *walk, const char *text, const char *root, struct error *err)
{
    unsigned long line = XML_GetCurrentLineNumber(walk->parser);
    enum XML_Error code = XML_GetErrorCode(walk->parser);
    bool is_cut = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;

    for (; text < root; text++)
        line += *text == '\n';
    return error_set(
        err, ERROR_INPUT, "line %lu, column %lu: %s", line,
        XML_GetCurrentColumnNumber(walk->parser) + 1,
        text_or(walk->problem, is_cut ? "the file is cut short" : XML_ErrorString(code)));
}

/* Just past the root's closing tag, or the end of the text. */
static const char *find_end(const char *root)
{
    const char *at = root;

    while (*at && !text_starts_with(at, "</Catch"))
        at++;
    at += strcspn(at, ">");
    return at + (*at == '>');
}

static bool parse(struct reader *reader, const struct input *in, struct error *err)
{
    bool ok = true;

    for (const char *root = find_root(in->text); ok && root;) {
        const char *end = find_end(root);
        struct walk walk = { .reader = reader, .parser = XML_ParserCreate("UTF-8") };

        if (!walk.parser)
            return error_set(err, ERROR_INPUT, "out of memory");
        reader_report(reader, NULL);
        XML_SetUserData(walk.parser, &walk);
        XML_SetElementHandler(walk.parser, start_element, end_element);
        ok = XML_Parse(walk.parser, root, (int)(end - root), XML_TRUE) == XML_STATUS_OK ||
             (walk.has_crashed && XML_GetErrorCode(walk.parser) == XML_ERROR_NO_ELEMENTS) ||
             blame(&walk, in->text, root, err);
        XML_ParserFree(walk.parser);
        root = find_root(end);
    }
    return ok;
}

const struct format catch2_xml_format = {
    .name = "catch2-xml",
    .source = "catch2",
    .title = "Catch2 XML",
    .command = "./tests --reporter xml --out results.xml",
    .recognises_text = recognises,
    .parse_text = parse,
};
