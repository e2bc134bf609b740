#include "trends/regressions/ledger.h"

#include <math.h>
#include <string.h>

#include "stats/descriptive.h"

/* Counts of a series' own measured commits. */
enum {
    HOLD_IN_NOISE = 10, /* for a level that is not far outside the noise */
    HOLD_OF_FIX = 15,
    LONGEST_SWING = 40, /* a level that held longer was no passing mood of the machine */
    SWING_MEMORY = 300,
    FEWEST_SWINGS = 2,
    FEWEST_TO_COMPARE = 6,
    MOST_TO_COMPARE = 30
};

/* A move of this many times the noise's reach needs no more than the shortest segment. */
#define PLAIN_REACHES 3.0
/* A gain undoes a debt whose size it has within this share. */
#define LIKE_SIZE 0.25

/* How many of the trend's values come before a commit. */
static size_t values_before(const struct trend *trend, size_t commit)
{
    size_t low = 0;
    size_t high = trend->course.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (trend->course.times[middle] < commit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The later move with which half of this one is undone, or the number of moves. */
static size_t undoing_of(const struct trend *trend, size_t index)
{
    double size = trend->moves[index].size;
    double since = 0;

    while (++index < trend->move_count) {
        since += trend->moves[index].size;
        if (since / size <= -0.5)
            break;
    }
    return index;
}

static size_t held_for(const struct trend *trend, size_t index)
{
    size_t undoing = undoing_of(trend, index);
    size_t end = undoing < trend->move_count ? trend->moves[undoing].change.commit : SIZE_MAX;

    return values_before(trend, end) - values_before(trend, trend->moves[index].change.commit);
}

/*
 * How long a move must hold to count. A series that has swung this far and back before must hold
 * for longer than it did then.
 */
static size_t hold_needed(const struct trend *trend, size_t index)
{
    const struct move *move = &trend->moves[index];
    size_t needed =
        fabs(move->size) > PLAIN_REACHES * trend->reach ? SHORTEST_SEGMENT : HOLD_IN_NOISE;
    size_t start = values_before(trend, move->change.commit);
    size_t swings = 0;
    size_t longest = 0;

    for (size_t i = index; i-- > 0;) {
        if (start - values_before(trend, trend->moves[i].change.commit) > SWING_MEMORY)
            break;
        if (fabs(trend->moves[i].size) < fabs(move->size) / 2 || undoing_of(trend, i) >= index)
            continue;

        size_t held = held_for(trend, i);

        swings += held < LONGEST_SWING;
        if (held < LONGEST_SWING && held > longest)
            longest = held;
    }
    return swings >= FEWEST_SWINGS && longest >= needed ? longest + 1 : needed;
}

static bool has_lasted(const struct trend *trend, size_t index)
{
    size_t held = held_for(trend, index);

    /* A fix is believed sooner than a slowdown, since one that does not last is taken back. */
    return held >= hold_needed(trend, index) ||
           (trend->moves[index].size < 0 && held >= HOLD_OF_FIX &&
            undoing_of(trend, index) == trend->move_count);
}

/* A gain that did not last fixes nothing, and the way back from it is no regression. */
static void cancel_dip(struct ledger *ledger, size_t index)
{
    const struct trend *trend = ledger->trend;
    double *sizes = ledger->sizes;
    size_t undoing = undoing_of(trend, index);

    if (undoing == trend->move_count)
        sizes[index] = 0;
    for (size_t i = index + 1; i <= undoing && i < trend->move_count; i++) {
        double cancelled = fmin(-sizes[index], fmax(sizes[i], 0));

        sizes[index] += cancelled;
        sizes[i] -= cancelled;
    }
}

struct ledger ledger_open(struct arena *arena, const struct trend *trend, double least)
{
    struct ledger ledger = { .trend = trend,
                             .least = least,
                             .sizes = ARENA_ARRAY(arena, double, trend->move_count) };

    for (size_t i = 0; i < trend->move_count; i++)
        ledger.sizes[i] = trend->moves[i].size;
    for (size_t i = 0; i < trend->move_count; i++) {
        const struct move *move = &trend->moves[i];
        double size = ledger.sizes[i];

        if (size < 0 && !has_lasted(trend, i))
            cancel_dip(&ledger, i);
        if (size > 0)
            *ARENA_PUSH(arena, ledger.debts, ledger.count) = (struct debt){
                .move = move,
                .first = move->change.first_commit,
                .last = move->change.last_commit,
                .size = size,
                .margin = move->change.margin,
                .is_regression = move->is_listed && size >= fmin(least, move->change.size) &&
                                 size - move->change.margin > least / 2 && has_lasted(trend, i),
            };
    }
    return ledger;
}

/* A faster machine does not mend the code, but it does make up for a slower one. */
static bool can_pay(const struct change *gain, const struct debt *debt)
{
    return debt->left > 0 && debt->first < gain->commit &&
           (!change_is_of_host(gain) || (debt->move && change_is_of_host(&debt->move->change)));
}

static struct debt *debt_to_pay(const struct ledger *ledger, const struct change *gain,
                                double amount)
{
    struct debt *newest = NULL;
    struct debt *alike = NULL;

    for (size_t i = 0; i < ledger->count; i++) {
        struct debt *debt = &ledger->debts[i];
        double gap = fabs(debt->left - amount);

        if (!can_pay(gain, debt))
            continue;
        if (!newest || debt->first >= newest->first)
            newest = debt;
        if (!debt->paid_by && gap <= LIKE_SIZE * amount &&
            (!alike || gap < fabs(alike->left - amount)))
            alike = debt;
    }
    /* Where the newest fits about as well, it is the likelier to have been undone. */
    if (newest && fabs(newest->left - amount) <= hypot(newest->margin, gain->margin))
        return newest;
    return alike ? alike : newest;
}

void ledger_settle(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++)
        ledger->debts[i].left = ledger->debts[i].size;
    for (size_t i = 0; i < ledger->trend->move_count; i++) {
        const struct change *gain = &ledger->trend->moves[i].change;
        double amount = -ledger->sizes[i];
        struct debt *debt;

        while (amount > 0 && (debt = debt_to_pay(ledger, gain, amount))) {
            double paid = fmin(amount, debt->left);

            amount -= paid;
            debt->left -= paid;
            if (!debt->paid_by && debt->left <= debt->size / 2 &&
                debt->left < fmax(ledger->least, hypot(debt->margin, gain->margin)))
                debt->paid_by = gain;
        }
    }
}

static double median_between(const struct trend *trend, size_t start, size_t end)
{
    double values[MOST_TO_COMPARE];

    if (end < start + FEWEST_TO_COMPARE)
        return NAN;
    memcpy(values, trend->course.values + start, (end - start) * sizeof *values);
    return stats_select_median(values, end - start);
}

double ledger_rise_at(const struct ledger *ledger, size_t first, size_t last)
{
    const struct trend *trend = ledger->trend;
    size_t before = values_before(trend, first);
    size_t after = values_before(trend, last);
    size_t start = before > MOST_TO_COMPARE ? before - MOST_TO_COMPARE : 0;
    size_t end = after + MOST_TO_COMPARE < trend->course.count ? after + MOST_TO_COMPARE
                                                               : trend->course.count;

    /* Each band is one level, so the values compared are those of the levels on either side. */
    for (size_t i = 0; i < trend->band_count; i++) {
        size_t cut = values_before(trend, trend->bands[i].commit);

        if (cut > start && cut + FEWEST_TO_COMPARE <= before)
            start = cut;
        if (cut < end && cut >= after + FEWEST_TO_COMPARE)
            end = cut;
    }
    return median_between(trend, after, end) - median_between(trend, start, before);
}

double ledger_rise_since(const struct ledger *ledger, size_t commit)
{
    const struct trend *trend = ledger->trend;
    size_t before = values_before(trend, commit);
    size_t count = trend->course.count;

    return median_between(trend, count > before + HOLD_IN_NOISE ? count - HOLD_IN_NOISE : before,
                          count) -
           median_between(trend, before > HOLD_IN_NOISE ? before - HOLD_IN_NOISE : 0, before);
}
