#include "ingester/spelling.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/buf.h"
#include "base/decimal.h"
#include "base/number.h"
#include "base/text.h"
#include "base/timestamp.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* The length of a separator of thousands that three digits follow, or 0. */
static size_t group_mark_length(const char *at, char decimal_mark)
{
    static const char *const marks[] = { ",", ".", " ", "'", "_", "\u00A0", "\u202F", "\u2019" };

    for (size_t i = 0; i < COUNT_OF(marks) && *at != decimal_mark; i++)
        if (text_starts_with(at, marks[i]) && strspn(at + strlen(marks[i]), DIGITS) == 3)
            return strlen(marks[i]);
    return 0;
}

static bool read_with_mark(const char *text, char decimal_mark, double *out)
{
    const char *after_minus = text_after(text, "\u2212");
    const char *at = after_minus ? after_minus : text + (*text == '-' || *text == '+');
    size_t digits = strspn(at, DIGITS);
    bool may_be_grouped = digits >= 1 && digits <= 3 && *at != '0';
    struct buf plain = { 0 };

    buf_add(&plain, after_minus || *text == '-' ? "-" : "");
    buf_add_bytes(&plain, at, digits);
    at += digits;
    for (size_t mark; may_be_grouped && (mark = group_mark_length(at, decimal_mark));) {
        buf_add_bytes(&plain, at + mark, 3);
        at += mark + 3;
    }

    bool has_fraction = *at == decimal_mark;

    buf_add(&plain, has_fraction ? "." : "");
    buf_add(&plain, at + has_fraction);

    bool ok = !strchr(at + has_fraction, '.') && number_parse(plain.data, out);

    buf_release(&plain);
    return ok;
}

enum spelling spelling_read_number(const char *text, unsigned habits, double *out)
{
    const char *end = text + strlen(text);
    unsigned habit = habits & (DECIMAL_POINT | DECIMAL_COMMA);
    double with_comma;

    if (habit == DECIMAL_POINT && decimal_read(text, end, out) == end && isfinite(*out))
        return SPELLING_VALID;

    bool fits_point = read_with_mark(text, '.', out);

    if (!read_with_mark(text, ',', &with_comma))
        return fits_point ? SPELLING_VALID : SPELLING_INVALID;
    if (!fits_point || habit == DECIMAL_COMMA)
        *out = with_comma;
    return *out == with_comma || habit == DECIMAL_POINT ? SPELLING_VALID : SPELLING_AMBIGUOUS;
}

unsigned spelling_habit_of_number(const char *text)
{
    double value;
    bool fits_point = read_with_mark(text, '.', &value);

    if (fits_point == read_with_mark(text, ',', &value))
        return 0;
    return fits_point ? DECIMAL_POINT : DECIMAL_COMMA;
}

/* The three parts of a date as written, and what follows them. */
struct written_date {
    int parts[3];
    size_t digits[3]; /* 0 for a month's name */
    bool is_dotted;
    const char *rest;
};

static int place_among(const char *word, size_t length, const char *const *names)
{
    for (int i = 0; length >= 3 && names[i]; i++)
        if (strncasecmp(word, names[i], length) == 0)
            return i + 1;
    return 0;
}

static int take_number(const char **at, size_t *digits)
{
    int number = 0;

    for (*digits = 0; **at >= '0' && **at <= '9' && *digits < 4; ++*digits)
        number = number * 10 + *(*at)++ - '0';
    return number;
}

static bool split_date(const char *at, struct written_date *date)
{
    static const char *const months[] = { "january",  "february", "march",  "april",     "may",
                                          "june",     "july",     "august", "september", "october",
                                          "november", "december", NULL };
    static const char *const days[] = { "monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday",    NULL };
    static const char *const ordinals[] = { "st", "nd", "rd", "th" };

    if (place_among(at, strspn(at, LETTERS), days))
        at += strspn(at, LETTERS);
    date->is_dotted = at[strspn(at, DIGITS)] == '.';
    for (int i = 0; i < 3; i++) {
        at += strspn(at, " ,./-");

        size_t letters = strspn(at, LETTERS);

        date->digits[i] = 0;
        date->parts[i] =
            letters ? place_among(at, letters, months) : take_number(&at, &date->digits[i]);
        at += letters;
        for (size_t k = 0; k < COUNT_OF(ordinals); k++)
            at += text_starts_with(at, ordinals[k]) ? 2 : 0;
        if (date->parts[i] == 0 || *at == ':' || (*at >= '0' && *at <= '9'))
            return false;
    }
    date->rest = at + strspn(at, " ,T");
    return true;
}

/* Rewrites "3:04:05 PM +02:00" and its like in the ISO form. */
static bool add_time_of_day(struct buf *iso, const char *at)
{
    size_t digits;
    int hour = take_number(&at, &digits);
    size_t clock_length = strspn(at, DIGITS ":.");
    const char *zone = at + clock_length + strspn(at + clock_length, " ");

    if (strncasecmp(zone, "am", 2) == 0 || strncasecmp(zone, "pm", 2) == 0) {
        if (hour < 1 || hour > 12)
            return false;
        hour = hour % 12 + (*zone == 'p' || *zone == 'P' ? 12 : 0);
        zone += 2;
    }
    buf_printf(iso, "T%02d%.*s%s", hour, (int)clock_length, at, zone);
    return digits > 0;
}

/* Spreadsheets shorten a year that comes last. "24-02-01" may as well start with one. */
static bool has_short_year(const struct written_date *date, const char *text)
{
    return date->digits[0] < 4 && date->digits[2] == 2 &&
           !(date->digits[0] && date->digits[1] && text[date->digits[0]] == '-');
}

static bool read_date(const char *text, bool is_day_first, int64_t *out)
{
    struct written_date date;

    if (!split_date(text, &date))
        return false;

    if (has_short_year(&date, text)) {
        date.parts[2] += date.parts[2] < 70 ? 2000 : 1900;
        date.digits[2] = 4;
    }

    bool is_year_first = date.digits[0] == 4;
    bool is_month_second =
        is_year_first || !date.digits[1] || (date.digits[0] && (is_day_first || date.is_dotted));
    int year = date.parts[is_year_first ? 0 : 2];
    int day = date.parts[is_year_first ? 2 : is_month_second ? 0 : 1];
    struct buf iso = { 0 };

    buf_printf(&iso, "%04d-%02d-%02d", year, date.parts[is_month_second], day);

    bool ok = (is_year_first || date.digits[2] == 4) &&
              (!*date.rest || add_time_of_day(&iso, date.rest)) && timestamp_parse(iso.data, out);

    buf_release(&iso);
    return ok;
}

/* As date and git print it: "Thu Feb 1 10:00:00 UTC 2024", "Thu Feb 1 10:00:00 2024 +0100". */
static bool read_year_after_clock(const char *text, int64_t *out)
{
    enum { WEEKDAY, MONTH, DAY, CLOCK, YEAR_AND_ZONE };
    struct arena scratch = { 0 };
    struct strings pieces = text_split(&scratch, text, ' ');
    struct strings words = { 0 };
    const char *year = "";
    const char *zone = "";

    for (size_t i = 0; i < pieces.count; i++)
        if (*pieces.items[i])
            strings_add(&scratch, &words, pieces.items[i]);
    for (size_t i = YEAR_AND_ZONE; i < words.count; i++)
        *(strspn(words.items[i], DIGITS) == 4 ? &year : &zone) = words.items[i];

    bool ok = *year && words.count <= YEAR_AND_ZONE + 2 &&
              read_date(arena_printf(&scratch, "%s %s %s %s %s%s", words.items[WEEKDAY],
                                     words.items[MONTH], words.items[DAY], year, words.items[CLOCK],
                                     zone),
                        false, out);

    arena_release(&scratch);
    return ok;
}

/* "20240501", "20240501T120000Z", a spreadsheet's days, and seconds or finer since 1970. */
static bool read_digits(const char *text, int64_t *out)
{
    enum { SPREADSHEET_DAY_OF_1970 = 25569 };
    size_t digits = strspn(text, DIGITS);
    double count;

    if (digits == 8) {
        struct buf iso = { 0 };

        buf_printf(&iso, "%.4s-%.2s-%.2s", text, text + 4, text + 6);
        text += digits;
        if (*text == 'T' && strspn(text + 1, DIGITS) == 6) {
            buf_printf(&iso, "%.3s:%.2s:", text, text + 3);
            text += 5;
        }
        buf_add(&iso, text);

        bool ok = timestamp_parse(iso.data, out);

        buf_release(&iso);
        return ok;
    }
    if (digits == 5 && number_parse(text, &count) && count < 1e5) {
        *out = llround((count - SPREADSHEET_DAY_OF_1970) * 86400) * 1000000;
        return true;
    }
    if (digits < 9 || digits > 19 || !number_parse(text, &count) || count >= 1e19)
        return false;
    *out = llround(count * (count < 1e11 ? 1e6 : count < 1e14 ? 1e3 : count < 1e17 ? 1 : 1e-3));
    return true;
}

enum spelling spelling_read_time(const char *text, unsigned habits, int64_t *out)
{
    unsigned habit = habits & (DAY_FIRST | MONTH_FIRST);
    int64_t day_first;

    if (timestamp_parse(text, out) || read_digits(text, out) || read_year_after_clock(text, out))
        return SPELLING_VALID;

    bool fits_month_first = read_date(text, false, out);

    if (!read_date(text, true, &day_first))
        return fits_month_first ? SPELLING_VALID : SPELLING_INVALID;
    if (!fits_month_first || habit == DAY_FIRST)
        *out = day_first;
    return *out == day_first || habit == MONTH_FIRST ? SPELLING_VALID : SPELLING_AMBIGUOUS;
}

unsigned spelling_habit_of_time(const char *text)
{
    int64_t instant;
    bool fits_day_first = read_date(text, true, &instant);

    if (fits_day_first == read_date(text, false, &instant))
        return 0;
    return fits_day_first ? DAY_FIRST : MONTH_FIRST;
}
