#include "ingester/spelling.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "base/buf.h"
#include "base/number.h"
#include "base/text.h"
#include "base/timestamp.h"
#include "base/words.h"

#define DIGITS "0123456789"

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

enum spelling spelling_read_number(const char *text, unsigned conventions, double *out)
{
    unsigned convention = conventions & (DECIMAL_POINT | DECIMAL_COMMA);
    double with_comma;

    if (convention == DECIMAL_POINT && number_parse(text, out))
        return SPELLING_VALID;

    bool fits_point = read_with_mark(text, '.', out);

    if (!read_with_mark(text, ',', &with_comma))
        return fits_point ? SPELLING_VALID : SPELLING_INVALID;
    if (!fits_point || convention == DECIMAL_COMMA)
        *out = with_comma;
    return *out == with_comma || convention == DECIMAL_POINT ? SPELLING_VALID : SPELLING_AMBIGUOUS;
}

unsigned spelling_convention_of_number(const char *text)
{
    double value;
    bool fits_point = read_with_mark(text, '.', &value);

    if (fits_point == read_with_mark(text, ',', &value))
        return 0;
    return fits_point ? DECIMAL_POINT : DECIMAL_COMMA;
}

/* A time of day and a zone may follow each. `order` is 0 where it is not in doubt. */
static const struct {
    const char *format;
    unsigned order;
} date_spellings[] = {
    { "%Y-%m-%d", 0 },
    { "%Y/%m/%d", 0 },
    { "%Y.%m.%d", 0 },
    { "%Y-%b-%d", 0 },
    { "%d.%m.%Y", 0 },
    { "%d. %m. %Y", 0 },
    { "%d.%m.%y", 0 },
    { "%d/%m/%Y", DAY_FIRST },
    { "%d/%m/%y", DAY_FIRST },
    { "%d-%m-%Y", DAY_FIRST },
    { "%m/%d/%Y", MONTH_FIRST },
    { "%m/%d/%y", MONTH_FIRST },
    { "%m-%d-%Y", MONTH_FIRST },
    { "%d-%b-%Y", 0 },
    { "%d-%b-%y", 0 },
    { "%d/%b/%Y", 0 },
    { "%d %b %Y", 0 },
    { "%d %b, %Y", 0 },
    { "%d. %b %Y", 0 },
    { "%d %b %y", 0 },
    { "%b %d %Y", 0 },
    { "%b %d, %Y", 0 },
    { "%b. %d, %Y", 0 },
    { "%b %d, %y", 0 },
    /* The output of git log, and of date. */
    { "%b %d %T %Y", 0 },
    { "%b %d %T UTC %Y", 0 },
    { "%b %d %T GMT %Y", 0 },
    { "%b %d %T %z %Y", 0 },
};

/* The text without a weekday in front, or the "st" of "1st". */
static char *plain_date(struct arena *arena, const char *text)
{
    const char *after_weekday = strptime(text, "%a", &(struct tm){ 0 });
    char *date =
        arena_strdup(arena, after_weekday ? after_weekday + strspn(after_weekday, ", ") : text);
    char *ending = date + strcspn(date, DIGITS);

    ending += strspn(ending, DIGITS);
    if (words_contain("st|nd|rd|th", arena_strndup(arena, ending, strnlen(ending, 2))))
        memmove(ending, ending + 2, strlen(ending + 2) + 1);
    return date;
}

static bool read_date(const char *text, unsigned order, int64_t *out)
{
    /* %Y takes "24" for the year 24. */
    const int64_t year_1000 = INT64_C(-30610224000) * MICROSECONDS_PER_SECOND;
    struct arena scratch = { 0 };
    const char *date = plain_date(&scratch, text);
    bool ok = false;

    for (size_t i = 0; !ok && i < COUNT_OF(date_spellings); i++)
        ok = !(date_spellings[i].order & ~order) &&
             timestamp_parse_as(date, date_spellings[i].format, out) && *out >= year_1000;
    arena_release(&scratch);
    return ok;
}

/* A spreadsheet's days, or seconds or finer since 1970, told apart by their size. */
static double seconds_of_count(double count)
{
    enum { SPREADSHEET_DAY_OF_1970 = 25569 };

    if (count < 1e5)
        return round((count - SPREADSHEET_DAY_OF_1970) * 86400);
    return count / (count < 1e11 ? 1 : count < 1e14 ? 1e3 : count < 1e17 ? 1e6 : 1e9);
}

/* Any id or count is some date too, so only one from 2000 to a year from now is believed. */
static bool read_digits(const char *text, int64_t *out)
{
    const double year_2000 = 946684800;
    const double next_year = (double)timestamp_now() / 1e6 + 366 * 86400.0;
    double count;

    if (strspn(text, DIGITS) == strlen("YYYYMMDD")) {
        if (!timestamp_parse_as(text, "%Y%m%d", out))
            return false;
    } else if (number_parse(text, &count) && count > 0 && seconds_of_count(count) < next_year) {
        *out = llround(seconds_of_count(count) * 1e6);
    } else {
        return false;
    }
    return (double)*out / 1e6 >= year_2000 && (double)*out / 1e6 < next_year;
}

enum spelling spelling_read_time(const char *text, unsigned conventions, int64_t *out)
{
    unsigned convention = conventions & (DAY_FIRST | MONTH_FIRST);
    int64_t day_first;

    if (timestamp_parse(text, out) || read_digits(text, out))
        return SPELLING_VALID;

    bool fits_month_first = read_date(text, MONTH_FIRST, out);

    if (!read_date(text, DAY_FIRST, &day_first))
        return fits_month_first ? SPELLING_VALID : SPELLING_INVALID;
    if (!fits_month_first || convention == DAY_FIRST)
        *out = day_first;
    return *out == day_first || convention == MONTH_FIRST ? SPELLING_VALID : SPELLING_AMBIGUOUS;
}

unsigned spelling_convention_of_time(const char *text)
{
    int64_t instant;
    bool fits_day_first = read_date(text, DAY_FIRST, &instant);

    if (fits_day_first == read_date(text, MONTH_FIRST, &instant))
        return 0;
    return fits_day_first ? DAY_FIRST : MONTH_FIRST;
}

/* The value settles which mark is the decimal one, except in a zero, where nothing is grouped. */
double spelling_last_digit(const char *text, double value)
{
    const char *mark = strpbrk(text, ".,");
    double digits = 0;

    for (; *text && *text != 'e' && *text != 'E'; text++)
        if (*text >= '0' && *text <= '9')
            digits = digits * 10 + (*text - '0');
    if (value == 0)
        return mark ? pow(10, -(double)strspn(mark + 1, "0")) : 1;
    return pow(10, round(log10(fabs(value) / digits)));
}
