#include "gate/judge/ruling.h"

#include <math.h>
#include <stdlib.h>

/* Nobody re-runs a job to confirm a gain, so one run shows it at twice the suspect's margin. */
static const double gain_at_once = 2;

enum { RUNS_TO_CLEAR = 2 };

struct tally {
    size_t agreeing;
    size_t suspicious;
    size_t conclusive;
    size_t doubled;
    size_t near_doubled;
    size_t like_parent;
    size_t undoing;
};

static struct tally count_votes(const struct evidence *runs, size_t count)
{
    struct tally tally = { 0 };

    for (size_t i = 0; i < count; i++) {
        tally.agreeing += runs[i].strength >= CONFIRMING;
        tally.suspicious += runs[i].strength >= SUSPICIOUS || runs[i].doubled;
        tally.conclusive += runs[i].strength == CONCLUSIVE;
        tally.doubled += runs[i].doubled;
        tally.near_doubled += runs[i].near_doubled;
        tally.like_parent += runs[i].like_parent;
        tally.undoing += runs[i].undoes_gain;
    }
    return tally;
}

static int strongest_first(const void *left, const void *right)
{
    const struct evidence *a = left;
    const struct evidence *b = right;

    if (a->strength != b->strength)
        return a->strength > b->strength ? -1 : 1;
    return (a->charged < b->charged) - (a->charged > b->charged);
}

static enum ground ground_of_one(const struct evidence *run, enum direction direction)
{
    if (run->strength == CONCLUSIVE)
        return GROUND_AT_ONCE;
    if (run->strength < SUSPICIOUS)
        return run->doubled ? GROUND_DOUBLED : GROUND_NOISE;
    if (direction == FASTER && run->charged > gain_at_once * run->margins.suspect)
        return GROUND_AT_ONCE;
    return GROUND_UNCONFIRMED;
}

static enum ground ground_of_several(struct tally tally, size_t count, bool failed_at_once)
{
    bool cleared = count - tally.agreeing >= RUNS_TO_CLEAR;

    if (tally.suspicious == 0)
        return GROUND_NOISE;
    if (2 * tally.agreeing > count)
        return GROUND_CONFIRMED;
    if (failed_at_once && !cleared)
        return GROUND_NOT_CLEARED;
    if (tally.doubled > 0 && 2 * tally.near_doubled > count)
        return GROUND_DOUBLED;
    if ((tally.conclusive > 0 && !cleared) || (2 * tally.agreeing == count && cleared))
        return GROUND_SPLIT;
    return GROUND_CLEARED;
}

/* Runs of the commit, however many, cannot show whether the parent's one run was a fluke. */
static enum ground minding_parent(enum ground ground, struct tally tally, size_t count)
{
    if (ground == GROUND_DOUBLED && 2 * tally.like_parent > count)
        return GROUND_SLOW_PARENT;
    if ((ground == GROUND_NOISE || ground == GROUND_CLEARED) && 2 * tally.undoing > count)
        return GROUND_FAST_PARENT;
    return ground;
}

struct ruling rule_on(struct evidence *runs, size_t count, const struct prior *prior,
                      enum direction direction)
{
    struct tally tally = count_votes(runs, count);
    struct ruling ruling = { .direction = direction, .runs = count, .agreeing = tally.agreeing };
    bool failed_at_once = direction == SLOWER && runs[0].strength == CONCLUSIVE;

    if (count == 1) {
        ruling.ground = minding_parent(ground_of_one(runs, direction), tally, count);
        ruling.evidence = runs[0];
        ruling.margin = runs[0].margins.suspect;
        return ruling;
    }
    ruling.ground = minding_parent(ground_of_several(tally, count, failed_at_once), tally, count);
    qsort(runs, count, sizeof(*runs), strongest_first);
    /* The last run that a majority needs, or else the one that is still to be cleared. */
    ruling.evidence = runs[ruling.ground == GROUND_NOT_CLEARED ? 0 : count / 2];
    ruling.margin = ruling.ground == GROUND_NOISE ? ruling.evidence.margins.suspect
                                                  : ruling.evidence.margins.confirm;

    /* Enough runs settle what a short history cannot, and a doubling that noise might explain. */
    const struct evidence *middle = &runs[count / 2];
    bool is_unsettled =
        prior->is_short ? !ruling_is_shown(&ruling) : ruling.ground == GROUND_DOUBLED;

    if (is_unsettled && !middle->too_small && middle->charged > prior->welch_margin) {
        ruling.evidence = *middle;
        ruling.ground = GROUND_WELCH;
        ruling.margin = prior->welch_margin;
    }
    return ruling;
}
