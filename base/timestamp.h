/* Instants, as microseconds since the epoch. Nothing here depends on the local time zone. */
#ifndef BASE_TIMESTAMP_H
#define BASE_TIMESTAMP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

#define MICROSECONDS_PER_SECOND INT64_C(1000000)
#define MICROSECONDS_PER_DAY (MICROSECONDS_PER_SECOND * 24 * 60 * 60)

int64_t timestamp_now(void);

/* ISO 8601 and Postgres forms: a date, then optionally a time and a zone. No zone means UTC. */
bool timestamp_parse(const char *text, int64_t *out);

/* The same with the date in a format of strptime. One that holds %T is followed by a zone at most.
 */
bool timestamp_parse_as(const char *text, const char *date_format, int64_t *out);

/* "36h", "7d", "2w" or "1y", as the instant that long ago. "m" could be minutes or months. */
bool timestamp_parse_age(const char *text, int64_t *out);

/* "2024-05-01T12:00:00Z", with a fraction only where there is one; NULL for 0, the unknown time. */
const char *timestamp_text(struct arena *arena, int64_t instant);

/* For measuring and waiting: seconds from an arbitrary start, never going back. */
double monotonic_seconds(void);
void sleep_seconds(double seconds);

#endif
