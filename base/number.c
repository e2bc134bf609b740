#include "base/number.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/metric.h"

/* "-1.7976931348623157e+308" and its terminator. */
enum { NUMBER_ROOM = 25 };

/* The program never calls setlocale, so strtod and printf always use the decimal point. */
bool number_parse(const char *text, double *out)
{
    char *end;

    if (text[strspn(text, "0123456789+-.eE")] != '\0')
        return false;
    *out = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*out);
}

bool integer_parse(const char *text, int64_t *out)
{
    char *end;

    if (text[strspn(text, "0123456789+-")] != '\0')
        return false;
    errno = 0;
    *out = strtoll(text, &end, 10);
    return end != text && *end == '\0' && errno == 0;
}

/*
 * By hand for the target of ingest against psql's \copy, which has little to spare: with snprintf
 * here, printing a request's numbers takes a twentieth of the program's time.
 */
static void add_fixed_point(struct buf *out, bool negative, uint64_t digits, size_t decimals)
{
    char text[NUMBER_ROOM];
    char *at = text + sizeof text;

    for (size_t place = 0; digits || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place)
            *--at = '.';
        *--at = (char)('0' + digits % 10);
    }
    if (negative)
        *--at = '-';
    buf_add_bytes(out, at, (size_t)(text + sizeof text - at));
}

void integer_add(struct buf *out, int64_t value)
{
    add_fixed_point(out, value < 0, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, 0);
}

/*
 * Parameters become part of series' names, so 0.00001 must not turn into "1e-05" as with %g.
 * Dividing two exact doubles rounds as reading the decimal does, so the test proves the round trip.
 */
static bool add_short_decimal(struct buf *out, double value)
{
    double size = fabs(value);
    double power = 1;

    for (size_t decimals = 0; decimals <= 18 && size * power < 0x1p53; decimals++) {
        uint64_t digits = (uint64_t)(size * power + 0.5);

        if ((double)digits / power == size) {
            add_fixed_point(out, signbit(value), digits, decimals);
            return true;
        }
        power *= 10;
    }
    return false;
}

void number_add(struct buf *out, double value)
{
    if (add_short_decimal(out, value))
        return;

    char *text = buf_reserve(out, NUMBER_ROOM);
    /* In the usual range, a value that fifteen digits describe was caught above. */
    int digits = fabs(value) >= 1e-3 && fabs(value) < 1e15 ? 17 : 15;
    int length = snprintf(text, NUMBER_ROOM, "%.*g", digits, value);

    if (digits < 17 && strtod(text, NULL) != value)
        length = snprintf(text, NUMBER_ROOM, "%.17g", value);
    buf_set_length(out, out->length + (size_t)length);
}

struct step {
    double size;
    const char *name;
};

static const struct step *steps_of(const char *base_unit)
{
    static const struct {
        const char *base_unit;
        struct step steps[5];
    } ladders[] = {
        { "ns", { { 1, "ns" }, { 1e3, "µs" }, { 1e6, "ms" }, { 1e9, "s" } } },
        { "bytes", { { 1, "B" }, { 0x1p10, "KiB" }, { 0x1p20, "MiB" }, { 0x1p30, "GiB" } } },
        { "ops/s", { { 1, "ops/s" }, { 1e3, "k ops/s" }, { 1e6, "M ops/s" }, { 1e9, "G ops/s" } } },
        { "bytes/s", { { 1, "B/s" }, { 1e3, "kB/s" }, { 1e6, "MB/s" }, { 1e9, "GB/s" } } },
    };

    for (size_t i = 0; i < COUNT_OF(ladders); i++)
        if (text_equal(ladders[i].base_unit, base_unit))
            return ladders[i].steps;
    return NULL;
}

const char *number_with_unit(struct arena *arena, double value, const char *unit)
{
    struct unit known = unit_lookup(unit);
    const struct step *step = steps_of(known.base);
    bool is_scaled = false;

    if (step) {
        value *= known.scale;
        for (; step[1].name && fabs(value) >= 0.9995 * step[1].size; step++)
            is_scaled = true;
        value /= step->size;
        unit = step->name;
    }
    if (!isfinite(value))
        return "-";

    double size = fabs(value);
    const char *gap = text_is_empty(unit) ? "" : " ";
    int decimals = size >= 99.95 || (!is_scaled && size == floor(size)) ? 0 : size >= 9.995 ? 1 : 2;

    if (size >= 1e12 || (size < 0.9995 && size != 0))
        return arena_printf(arena, "%.3g%s%s", value, gap, text_or(unit, ""));
    return arena_printf(arena, "%.*f%s%s", decimals, value, gap, text_or(unit, ""));
}
