/*
 * Which slowdowns of one series, or of one suite, still stand. Each rise of its level is a debt,
 * and each later gain pays: the debt of its own size if there is one, and else the newest.
 */
#ifndef TRENDS_REGRESSIONS_LEDGER_H
#define TRENDS_REGRESSIONS_LEDGER_H

#include "trends/changes.h"

/* Sizes are logarithms, and places are numbers of measured commits. */
struct debt {
    const struct move *move; /* NULL for one that is on record and that no move shows */
    size_t first;
    size_t last;
    double size;
    double margin;
    double left;
    bool is_regression;           /* it is large enough, and has lasted */
    const struct change *paid_by; /* NULL while it stands */
};

struct ledger {
    const struct trend *trend;
    double least;  /* the smallest size that counts */
    double *sizes; /* of the trend's moves, less the dips that did not last */
    struct debt *debts;
    size_t count;
};

/* With a debt for each rise of the trend, oldest first. More may be pushed before it is settled. */
struct ledger ledger_open(struct arena *arena, const struct trend *trend, double least);

/* Lets the gains pay, which sets each debt's `left` and `paid_by`. */
void ledger_settle(struct ledger *ledger);

/*
 * How much worse the values just after the commits `first` to `last` are than those just before.
 * NaN while they are too few to tell.
 */
double ledger_rise_at(const struct ledger *ledger, size_t first, size_t last);
/* The same of the newest values, against those just before a commit. */
double ledger_rise_since(const struct ledger *ledger, size_t commit);

#endif
