/* Running two commands in turns until it is clear whether the second is slower. */
#ifndef CLI_AB_DUEL_H
#define CLI_AB_DUEL_H

#include "cli/ab/contender.h"
#include "gate/policy.h"
#include "gate/verdict.h"

enum { DUEL_BASE, DUEL_HEAD, DUEL_SIDES };

struct duel {
    struct contender contenders[DUEL_SIDES];
    const struct policy *policy;
    const struct host *host;
    size_t warmup_rounds;
    size_t round_limit;
    bool seeks_results; /* the user did not ask for the commands to be timed */
    double time_limit;  /* seconds, warm-up included */
    int seed;
};

/* Shows its progress. Reaching a limit is no error: what is undecided then is suspect. */
bool duel_fight(struct arena *arena, struct duel *duel, struct verdict *out, struct error *err);

#endif
