#include "stats/sequential.h"

#include <math.h>

enum { BISECTIONS = 24 };

/* A share of the stake, all of which rides on a difference that is `reach` or more away. */
struct bet {
    double share;
    double reach;
};

/*
 * The stake is split evenly over these, so that one of them suits whatever the noise turns out to
 * be: bold bets decide a clear case in few rounds, and cautious ones a close case in many.
 */
static const struct bet bets[] = {
    { 0.98, 0.002 }, { 0.9, 0.02 }, { 0.7, 0.01 }, { 0.7, 0.08 }, { 0.45, 0.005 },
    { 0.45, 0.04 },  { 0.45, 0.3 }, { 0.2, 0.02 }, { 0.2, 0.15 }, { 0.07, 0.06 },
};

static double widest_reach(void)
{
    double widest = 0;

    for (size_t k = 0; k < COUNT_OF(bets); k++)
        widest = fmax(widest, bets[k].reach);
    return widest;
}

/*
 * What a stake of 1 has become by betting that differences lie on one side (1 or -1) of a centre.
 */
static double winnings(struct differences differences, double centre, double side)
{
    const size_t bet_count = COUNT_OF(bets);
    double total = 0;

    for (size_t k = 0; k < COUNT_OF(bets); k++) {
        double stake = 1;
        int exponent = 0;

        for (size_t i = 0; i < differences.count; i++) {
            double outcome = side * (differences.values[i] - centre) / bets[k].reach;

            stake *= 1 + bets[k].share * (outcome > 1 ? 1 : outcome < -1 ? -1 : outcome);
            /* The exponent is kept apart, or a long streak would leave the range of a double. */
            if (stake > 0x1p100 || stake < 0x1p-100) {
                int more = 0;

                stake = frexp(stake, &more);
                exponent += more;
            }
        }
        total += ldexp(stake, exponent);
    }
    return total / (double)bet_count;
}

static bool is_shown(struct differences differences, double bound, double side, double level)
{
    return winnings(differences, bound, side) >= 1 / level;
}

bool stats_shown_above(struct differences differences, double bound, double level)
{
    return is_shown(differences, bound, 1, level);
}

bool stats_shown_below(struct differences differences, double bound, double level)
{
    return is_shown(differences, bound, -1, level);
}

/*
 * The nearest bound that the centre is shown to lie on one side of. Winnings are monotonic in it.
 */
static double nearest_bound(struct differences differences, double side, double level)
{
    double extent = 0;

    for (size_t i = 0; i < differences.count; i++)
        extent = fmax(extent, fabs(differences.values[i]));

    double shown = -side * (extent + widest_reach());
    double not_shown = side * extent;

    if (!is_shown(differences, shown, side, level))
        return -side * INFINITY;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (shown + not_shown) / 2;

        *(is_shown(differences, middle, side, level) ? &shown : &not_shown) = middle;
    }
    return shown;
}

struct interval stats_anytime_interval(struct differences differences, double level)
{
    return (struct interval){ nearest_bound(differences, 1, level),
                              nearest_bound(differences, -1, level) };
}

double stats_anytime_p(struct differences differences)
{
    return fmin(1, 2 / fmax(winnings(differences, 0, 1), winnings(differences, 0, -1)));
}
