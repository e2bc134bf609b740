#include "measure/turns.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/timestamp.h"

/* A look reads every round, so looks thin out: one for each such share of the rounds so far. */
enum { LOOKS_PER_DOUBLING = 20 };

struct state {
    struct arena *arena;
    struct turns *turns;
    const struct round_judge *judge;
    const struct progress *progress;
    struct turns_result *result;
    unsigned short random[3];
    double started;
    size_t undecided;
    const char *cut_short; /* the side whose command the time limit ended, or NULL */
};

static void release_arena(void *arena)
{
    arena_release(arena);
}

static double seconds_spent(const struct state *state)
{
    return monotonic_seconds() - state->started;
}

static bool is_out_of_time(const struct state *state)
{
    return state->result->end == TURNS_OUT_OF_TIME;
}

static bool check_measured_alike(const struct measured_command *commands, struct error *err)
{
    bool base_is_timed = commands[SIDE_BASE].measure == MEASURE_WALL;

    if (commands[SIDE_BASE].measure == commands[SIDE_HEAD].measure)
        return true;
    error_record(err, ERROR_INPUT,
                 "the %s command prints benchmark results, but the %s command does not",
                 commands[base_is_timed ? SIDE_HEAD : SIDE_BASE].side,
                 commands[base_is_timed ? SIDE_BASE : SIDE_HEAD].side);
    return error_hint(err, "to time both commands instead, pass --measure wall");
}

/* Each round tosses its own coin: that is what makes equal commands' differences symmetric. */
static bool run_both(struct state *state, struct arena *arena, struct ingested results[SIDE_COUNT],
                     struct error *err)
{
    size_t first = erand48(state->random) < 0.5 ? SIDE_BASE : SIDE_HEAD;

    for (size_t turn = 0; turn < SIDE_COUNT; turn++) {
        size_t side = (first + turn) % SIDE_COUNT;
        struct measured_command *command = &state->turns->commands[side];
        double left = state->turns->time_limit - seconds_spent(state);

        if (left > 0 && !command_measure(arena, command, left, &results[side], err))
            return false;
        if (results[side].rows.count == 0) {
            state->result->end = TURNS_OUT_OF_TIME;
            state->cut_short = left > 0 ? command->side : NULL;
            return true;
        }
    }
    return check_measured_alike(state->turns->commands, err);
}

static bool run_round(struct state *state, bool counts, struct error *err)
{
    struct arena arena = { 0 };
    struct ingested results[SIDE_COUNT] = { 0 };
    bool ok = run_both(state, &arena, results, err);
    bool is_in_use = false;

    if (ok && counts && !is_out_of_time(state)) {
        for (size_t side = 0; side < SIDE_COUNT && state->result->rounds == 0; side++)
            state->progress->warn(&results[side].warnings);
        is_in_use = state->judge->add(state->judge->data, &results[SIDE_BASE].rows,
                                      &results[SIDE_HEAD].rows, NULL);
        state->result->rounds++;
    }
    if (is_in_use)
        arena_defer(state->arena, release_arena, arena_copy(state->arena, &arena, 1, sizeof arena));
    else
        arena_release(&arena);
    return ok;
}

static bool is_settled(struct state *state)
{
    struct arena scratch = { 0 };
    struct rows undecided = { 0 };
    bool settled = state->judge->is_settled(state->judge->data, &scratch, &undecided);

    state->undecided = undecided.count;
    arena_release(&scratch);
    return settled;
}

static bool run_rounds(struct state *state, struct error *err)
{
    const struct turns *turns = state->turns;
    struct turns_result *result = state->result;

    for (size_t i = 0; i < turns->warmup_rounds && !is_out_of_time(state); i++) {
        state->progress->show("warming up: round %zu of %zu", i + 1, turns->warmup_rounds);
        if (!run_round(state, false, err))
            return false;
    }
    for (size_t next_look = 1; !is_out_of_time(state);) {
        state->progress->show("round %zu, %.0f s of at most %.0f s, %zu series undecided",
                              result->rounds + 1, seconds_spent(state), turns->time_limit,
                              state->undecided);
        if (!run_round(state, true, err))
            return false;
        if (result->rounds == turns->round_limit) {
            result->end = TURNS_OUT_OF_ROUNDS;
            break;
        }
        if (result->rounds < next_look)
            continue;
        if (is_settled(state))
            break;
        next_look = result->rounds + 1 + result->rounds / LOOKS_PER_DOUBLING;
    }
    return true;
}

/* NULL where the commands' own results were compared. */
static const char *what_was_timed(const struct turns *turns)
{
    if (turns->commands[SIDE_BASE].measure == MEASURE_CPU)
        return "measured the user and system CPU time of each whole command";
    if (turns->commands[SIDE_BASE].measure != MEASURE_WALL)
        return NULL;
    return turns->seeks_results ? "the commands print no benchmark results, so each was timed "
                                  "whole; if they write results to a file, name it with --output"
                                : "measured the wall time of each whole command";
}

static void add_notes(const struct state *state)
{
    static const char *const endings[] = {
        [TURNS_SETTLED] = "",
        [TURNS_OUT_OF_TIME] = ", and reached the time limit",
        [TURNS_OUT_OF_ROUNDS] = ", and reached the limit of rounds",
    };
    struct turns_result *result = state->result;

    strings_note(state->arena, &result->notes,
                 "%zu round%s in random order (seed %d) took %.1f s%s", result->rounds,
                 text_plural(result->rounds), state->turns->seed, seconds_spent(state),
                 endings[result->end]);
    if (result->rounds > 0 && what_was_timed(state->turns))
        strings_add(state->arena, &result->notes, what_was_timed(state->turns));
    if (result->rounds == 0 && state->cut_short)
        strings_note(state->arena, &result->notes,
                     "the %s command, or a process that it left behind, was still running",
                     state->cut_short);
}

bool turns_run(struct arena *arena, struct turns *turns, const struct round_judge *judge,
               const struct progress *progress, struct turns_result *out, struct error *err)
{
    /* Hashed, because erand48 starts alike from seeds that are close. */
    uint64_t bits = hash_text(arena_printf(arena, "%d turns", turns->seed));
    struct state state = {
        .arena = arena,
        .turns = turns,
        .judge = judge,
        .progress = progress,
        .result = out,
        .random = { (unsigned short)bits, (unsigned short)(bits >> 16),
                    (unsigned short)(bits >> 32) },
        .started = monotonic_seconds(),
    };

    *out = (struct turns_result){ 0 };
    if (!run_rounds(&state, err))
        return false;
    add_notes(&state);
    return true;
}
