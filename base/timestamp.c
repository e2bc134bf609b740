#include "base/timestamp.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "base/text.h"

enum { SECONDS_PER_DAY = 86400, DAYS_BEFORE_1970 = 719162 };

int64_t timestamp_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * MICROSECONDS_PER_SECOND + now.tv_nsec / 1000;
}

/* timegm is not POSIX, and mktime goes by the local zone. */
bool timestamp_of_date(int year, int month, int day, int64_t *out)
{
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    const int lengths[] = { 31, is_leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };

    if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > lengths[month - 1])
        return false;

    int64_t years = year - 1;
    int64_t days = years * 365 + years / 4 - years / 100 + years / 400 + day - 1;

    for (int i = 0; i < month - 1; i++)
        days += lengths[i];
    *out = (days - DAYS_BEFORE_1970) * SECONDS_PER_DAY * MICROSECONDS_PER_SECOND;
    return true;
}

static bool take(const char **at, const char *one_of)
{
    bool found = **at && strchr(one_of, **at);

    *at += found;
    return found;
}

static bool take_digits(const char **at, int count, int largest, int *out)
{
    for (*out = 0; count--;) {
        if (!take(at, "0123456789"))
            return false;
        *out = *out * 10 + (*at)[-1] - '0';
    }
    return *out <= largest;
}

static bool take_time(const char **at, int64_t *instant)
{
    int hour;
    int minute;
    int second = 0;

    if (!take_digits(at, 2, 23, &hour) || !take(at, ":") || !take_digits(at, 2, 59, &minute) ||
        (take(at, ":") && !take_digits(at, 2, 60, &second)))
        return false;
    *instant += (hour * 3600 + minute * 60 + second) * MICROSECONDS_PER_SECOND;
    if (take(at, ".,"))
        for (int64_t place = 100000; take(at, "0123456789"); place /= 10)
            *instant += ((*at)[-1] - '0') * place;
    return true;
}

static bool take_zone(const char **at, int64_t *instant)
{
    int hours;
    int minutes = 0;

    take(at, " ");
    if (text_starts_with(*at, "UTC") || text_starts_with(*at, "GMT"))
        *at += 3;
    if (take(at, "Zz") || !take(at, "+-"))
        return true;

    int64_t sign = (*at)[-1] == '-' ? -1 : 1;

    if (!take_digits(at, 2, 23, &hours) ||
        ((take(at, ":") || **at) && !take_digits(at, 2, 59, &minutes)))
        return false;
    *instant -= sign * (hours * 3600 + minutes * 60) * MICROSECONDS_PER_SECOND;
    return true;
}

bool timestamp_parse(const char *text, int64_t *out)
{
    int year;
    int month;
    int day;

    if (!text || !take_digits(&text, 4, 9999, &year) || !take(&text, "-") ||
        !take_digits(&text, 2, 12, &month) || !take(&text, "-") ||
        !take_digits(&text, 2, 31, &day) || !timestamp_of_date(year, month, day, out))
        return false;
    if (take(&text, "Tt ") && !(take_time(&text, out) && take_zone(&text, out)))
        return false;
    return *text == '\0';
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
