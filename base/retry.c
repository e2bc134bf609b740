#include "base/retry.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "base/timestamp.h"

enum { DEFAULT_SECONDS = 30 };

/* The first wait and the longest, as parts of the whole time. */
static const double first_share = 1.0 / 64;
static const double longest_share = 1.0 / 4;

struct retry retry_start(void)
{
    double seconds;

    if (!number_parse(text_or(env_text("BENCHGATE_RETRY_SECONDS"), ""), &seconds) || seconds < 0)
        seconds = DEFAULT_SECONDS;
    return (struct retry){ seconds * first_share, seconds * longest_share, seconds };
}

bool retry_wait(struct retry *retry, double asked)
{
    /* The clock's last digits are random enough to keep matrix jobs from retrying in step. */
    double jitter = (double)(timestamp_now() % 1000) / 2000;
    /* The last wait is cut short, so that the last try comes when the time is up. */
    double wait = fmax(asked, fmin(retry->next_wait * (0.5 + jitter), retry->seconds_left));

    if (retry->seconds_left <= 0 || wait > retry->seconds_left)
        return false;
    sleep_seconds(wait);
    retry->seconds_left -= wait;
    retry->next_wait = fmin(2 * retry->next_wait, retry->longest_wait);
    return true;
}
