/* Running two commands in turns, round after round, until a judge has seen enough. */
#ifndef MEASURE_TURNS_H
#define MEASURE_TURNS_H

#include "measure/command.h"
#include "measure/progress.h"

enum { SIDE_BASE, SIDE_HEAD, SIDE_COUNT };

struct round_judge {
    void *data;
    /*
     * `asked` has a row for each benchmark that the round was narrowed to, and is NULL for a whole
     * round. True if the judge keeps pointers into the rows.
     */
    bool (*add)(void *data, const struct rows *base, const struct rows *head,
                const struct rows *asked);
    /* Whether to stop. If not, `undecided` gets a row for each series that needs more rounds. */
    bool (*is_settled)(void *data, struct arena *arena, struct rows *undecided);
};

struct turns {
    struct measured_command commands[SIDE_COUNT];
    size_t warmup_rounds;
    size_t round_limit;
    bool seeks_results; /* the user did not ask for the commands to be timed */
    double time_limit;  /* seconds, warm-up included */
    int seed;
};

enum turns_end { TURNS_SETTLED, TURNS_OUT_OF_TIME, TURNS_OUT_OF_ROUNDS };

struct turns_result {
    size_t rounds; /* that counted */
    enum turns_end end;
    struct strings notes; /* what was measured and how long it took, for the report */
};

/* Reaching a limit is no error. */
bool turns_run(struct arena *arena, struct turns *turns, const struct round_judge *judge,
               const struct progress *progress, struct turns_result *out, struct error *err);

#endif
