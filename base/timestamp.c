#define _DEFAULT_SOURCE /* for timegm and tm_gmtoff */

#include "base/timestamp.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/text.h"

#define DIGITS "0123456789"

enum { SECONDS_PER_DAY = 86400 };

int64_t timestamp_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * MICROSECONDS_PER_SECOND + now.tv_nsec / 1000;
}

/* Moves past the format if it fits. strptime may write to some fields before it fails. */
static bool take(const char **at, const char *format, struct tm *parts)
{
    struct tm read = *parts;
    const char *end = strptime(*at, format, &read);

    if (end) {
        *at = end;
        *parts = read;
    }
    return end != NULL;
}

/* strptime knows no fraction of a second, so none of its formats can hold a whole time of day. */
static bool take_time_of_day(const char **at, struct tm *parts, int64_t *microseconds)
{
    bool is_compact = strspn(*at, DIGITS) == strlen("HHMMSS");

    if (!(is_compact ? take(at, "%H%M%S", parts)
                     : take(at, "%T", parts) || take(at, "%R", parts)) ||
        !isdigit((unsigned char)(*at)[-2]))
        return false;
    if (**at == '.' || **at == ',')
        for (int64_t place = MICROSECONDS_PER_SECOND / 10; isdigit((unsigned char)*++*at);
             place /= 10)
            *microseconds += (**at - '0') * place;
    *at += strspn(*at, " ");

    bool is_pm = strncasecmp(*at, "PM", 2) == 0;

    if (!is_pm && strncasecmp(*at, "AM", 2) != 0)
        return true;
    if (parts->tm_hour < 1 || parts->tm_hour > 12)
        return false;
    parts->tm_hour = parts->tm_hour % 12 + (is_pm ? 12 : 0);
    *at += 2;
    return true;
}

/* %Z would pass over any zone's name and ignore what it means. */
static void take_zone(const char **at, struct tm *parts)
{
    if (!take(at, " UTC", parts) && !take(at, " GMT", parts))
        take(at, " z", parts);
    take(at, " %z", parts);
}

bool timestamp_parse_as(const char *text, const char *date_format, int64_t *out)
{
    struct tm parts = { 0 };
    int64_t microseconds = 0;

    if (!take(&text, date_format, &parts))
        return false;

    size_t gap = strspn(text, "Tt ,");

    if (gap && !strstr(date_format, "%T")) {
        text += gap;
        if (!take_time_of_day(&text, &parts, &microseconds))
            return false;
    }
    if (gap)
        take_zone(&text, &parts);

    /* timegm makes 1 March of 30 February, and so changes the day. */
    struct tm date = { .tm_year = parts.tm_year, .tm_mon = parts.tm_mon, .tm_mday = parts.tm_mday };
    long zone = parts.tm_gmtoff;

    timegm(&date);
    if (*text || date.tm_mday != parts.tm_mday || labs(zone) >= SECONDS_PER_DAY)
        return false;
    *out = (timegm(&parts) - zone) * MICROSECONDS_PER_SECOND + microseconds;
    return true;
}

bool timestamp_parse(const char *text, int64_t *out)
{
    /* %Y also takes "24", as the year 24. */
    return text && strspn(text, DIGITS) == strlen("YYYY") && !text_starts_with(text, "0000") &&
           timestamp_parse_as(text, "%Y-%m-%d", out);
}

bool timestamp_parse_age(const char *text, int64_t *out)
{
    static const char units[] = "hdwy";
    static const int64_t hours[] = { 1, 24, 168, 8760 };
    const int64_t most_years = 100;
    size_t digits = strspn(text, DIGITS);
    const char *unit = digits && strlen(text) == digits + 1 ? strchr(units, text[digits]) : NULL;
    int64_t count = strtoll(text, NULL, 10);

    if (!unit || count > most_years * hours[COUNT_OF(hours) - 1] / hours[unit - units])
        return false;
    *out = timestamp_now() - count * hours[unit - units] * (MICROSECONDS_PER_DAY / 24);
    return true;
}

const char *timestamp_text(struct arena *arena, int64_t instant)
{
    int64_t fraction = instant % MICROSECONDS_PER_SECOND;
    struct tm parts;

    fraction += fraction < 0 ? MICROSECONDS_PER_SECOND : 0;
    time_t seconds = (time_t)((instant - fraction) / MICROSECONDS_PER_SECOND);

    if (instant == 0 || !gmtime_r(&seconds, &parts))
        return NULL;

    bool is_whole_ms = fraction % 1000 == 0;
    const char *decimals = fraction == 0 ? ""
                           : is_whole_ms ? arena_printf(arena, ".%03d", (int)(fraction / 1000))
                                         : arena_printf(arena, ".%06d", (int)fraction);

    return arena_printf(arena, "%04d-%02d-%02dT%02d:%02d:%02d%sZ", parts.tm_year + 1900,
                        parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec,
                        decimals);
}

double monotonic_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void sleep_seconds(double seconds)
{
    struct timespec left = { (time_t)seconds, (long)((seconds - floor(seconds)) * 1e9) };

    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}
