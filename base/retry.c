#include "base/retry.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "base/timestamp.h"

enum { DEFAULT_SECONDS = 30, TRIES = 5 };

struct retry retry_start(void)
{
    double seconds;

    if (!number_parse(text_or(env_text("BENCHGATE_RETRY_SECONDS"), ""), &seconds) || seconds < 0)
        seconds = DEFAULT_SECONDS;
    /* Doubling waits from here take half of the time, leaving the rest for what a server asks. */
    return (struct retry){ seconds > 0 ? TRIES : 0, seconds / (2 << TRIES), seconds };
}

bool retry_wait(struct retry *retry, double asked)
{
    /* The clock's last digits are random enough to keep matrix jobs from retrying in step. */
    double jitter = (double)(timestamp_now() % 1000) / 2000;
    double wait = fmax(asked, retry->next_wait * (0.5 + jitter));

    if (retry->tries_left <= 0 || wait > retry->seconds_left)
        return false;
    sleep_seconds(wait);
    retry->tries_left--;
    retry->seconds_left -= wait;
    retry->next_wait *= 2;
    return true;
}
