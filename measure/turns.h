/* Running two commands in turns, round after round, until a judge has seen enough. */
#ifndef MEASURE_TURNS_H
#define MEASURE_TURNS_H

#include "measure/command.h"
#include "measure/progress.h"

enum { SIDE_BASE, SIDE_HEAD, SIDE_COUNT };
enum { WARMUP_IF_NEEDED = -1, SEED_FROM_CLOCK = -1 };

const char *side_name(size_t side);

struct round_judge {
    void *data;
    /*
     * `asked` has a row for each benchmark that the round was narrowed to, and is NULL for a whole
     * round. True if the judge keeps pointers into the rows.
     */
    bool (*add)(void *data, const struct rows *base, const struct rows *head,
                const struct rows *asked);
    /* Whether to stop. If not, `undecided` gets a row for each series to run; none means all. */
    bool (*is_settled)(void *data, struct arena *arena, struct rows *undecided);
};

struct turns {
    struct measured_command commands[SIDE_COUNT];
    const char *title;        /* what the progress calls them, in a log too; may be NULL */
    const struct rows *asked; /* the only benchmarks that matter from the start; NULL for all */
    int warmup_rounds;        /* or WARMUP_IF_NEEDED */
    size_t round_limit;
    double time_limit; /* seconds, warm-up included */
    int seed;          /* SEED_FROM_CLOCK is replaced by the one drawn */
    bool keeps_rounds;
};

struct round {
    struct rows rows[SIDE_COUNT];
    int64_t started_at[SIDE_COUNT];
    size_t first; /* the side that ran first */
    size_t padding;
    bool is_narrowed;
};

enum turns_end { TURNS_SETTLED, TURNS_OUT_OF_TIME, TURNS_OUT_OF_ROUNDS };

struct turns_result {
    size_t rounds;      /* that counted */
    struct round *kept; /* all of them, if that was asked for */
    enum turns_end end;
    bool has_hung;      /* the time limit ended a command that had run far longer than any round */
    size_t failed_side; /* after that, or an ERROR_INPUT */
    struct strings notes; /* what was measured and how long it took, for the report */
};

/*
 * Reaching a limit is no error. Where `only` fails or misses a benchmark, that round is run again
 * whole, and so are the later ones.
 */
bool turns_run(struct arena *arena, struct turns *turns, const struct round_judge *judge,
               const struct progress *progress, struct turns_result *out, struct error *err);

/* "45 s", "12 min" or "2.5 h". */
const char *duration_text(struct arena *arena, double seconds);

#endif
