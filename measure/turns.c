#include "measure/turns.h"

#include <math.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/row_key.h"
#include "base/timestamp.h"

enum {
    /* A look reads every round, so looks thin out: one for each such share of the rounds so far. */
    LOOKS_PER_DOUBLING = 20,
    /* The environment lies above the stack, so this tries every place in a page for the stack. */
    PADDING_BYTES = 4096,
    /* No load makes one command take this many times as long as a round did, and these seconds
       more. */
    HANG_FACTOR = 5,
    HANG_SECONDS = 3
};

struct state {
    struct arena *arena;
    struct turns *turns;
    const struct round_judge *judge;
    const struct progress *progress;
    struct turns_result *result;
    unsigned short random[3];
    bool seeks_results; /* nobody asked for the commands to be timed */
    double started;
    double round_seconds; /* of the last one */
    double longest_round;
    int warmups_done;
    struct arena look;                 /* holds `undecided` */
    struct rows undecided;             /* at the last look */
    struct map benchmarks[SIDE_COUNT]; /* that whole rounds have given */
    bool can_narrow;
    const char *cut_short; /* the side whose command the time limit ended, or NULL */
};

const char *side_name(size_t side)
{
    return side == SIDE_BASE ? "base" : "head";
}

const char *duration_text(struct arena *arena, double seconds)
{
    if (seconds < 100)
        return arena_printf(arena, seconds < 10 ? "%.2g s" : "%.0f s", seconds);
    return seconds < 6000 ? arena_printf(arena, "%.0f min", seconds / 60)
                          : arena_printf(arena, "%.1f h", seconds / 3600);
}

static void release_arena(void *arena)
{
    arena_release(arena);
}

static double seconds_left(const struct state *state)
{
    return state->turns->time_limit - (monotonic_seconds() - state->started);
}

static bool is_out_of_time(const struct state *state)
{
    return state->result->end == TURNS_OUT_OF_TIME;
}

/* The benchmarks for the next round, or NULL for all. */
static const struct rows *next_asked(const struct state *state)
{
    struct arena scratch = { 0 };
    struct map open = { 0 };

    rows_index_benchmarks(&scratch, &state->undecided, &open);
    arena_release(&scratch);
    if (!state->can_narrow)
        return NULL;
    if (open.count && (state->turns->asked || open.count < state->benchmarks[SIDE_HEAD].count))
        return &state->undecided;
    return state->turns->asked;
}

/* A benchmark that a whole round never gave on this side, such as an alias's old name, is excused.
 */
static bool check_selected(const struct state *state, size_t side, const struct rows *asked,
                           const struct rows *given, struct error *err)
{
    const struct map *known = &state->benchmarks[side];
    struct arena scratch = { 0 };
    struct buf key = { 0 };
    struct map present = { 0 };
    const struct row *lacking = NULL;

    rows_index_benchmarks(&scratch, given, &present);
    for (size_t i = 0; i < asked->count && !lacking; i++) {
        row_key(&key, &asked->items[i], KEY_BENCHMARK);
        if ((!known->count || map_get(known, key.data, NULL)) && !map_get(&present, key.data, NULL))
            lacking = &asked->items[i];
    }
    buf_release(&key);
    arena_release(&scratch);
    return !lacking || error_set(err, ERROR_INPUT, "the %s command did not report \"%s\"",
                                 side_name(side), lacking->name);
}

static bool check_measured_alike(struct state *state, struct error *err)
{
    const struct measured_command *commands = state->turns->commands;
    size_t timed = commands[SIDE_BASE].measure == MEASURE_WALL ? SIDE_BASE : SIDE_HEAD;

    if (commands[SIDE_BASE].measure == commands[SIDE_HEAD].measure)
        return true;
    state->result->failed_side = timed;
    error_record(err, ERROR_INPUT,
                 "the %s command prints benchmark results, but the %s command does not",
                 side_name(timed == SIDE_BASE ? SIDE_HEAD : SIDE_BASE), side_name(timed));
    return error_hint(err, "to time both commands instead, pass --measure wall");
}

/* Each round tosses its own coin: that is what makes equal commands' differences symmetric. */
static bool run_both(struct state *state, struct arena *arena, const struct rows *asked,
                     struct round *round, struct error *err)
{
    *round = (struct round){ .is_narrowed = asked != NULL };
    round->first = erand48(state->random) < 0.5 ? SIDE_BASE : SIDE_HEAD;
    round->padding = 1 + (size_t)(erand48(state->random) * PADDING_BYTES);
    for (size_t turn = 0; turn < SIDE_COUNT; turn++) {
        size_t side = (round->first + turn) % SIDE_COUNT;
        struct command_run run = { seconds_left(state), asked, round->padding };
        struct ingested given = { 0 };

        state->result->failed_side = side;
        round->started_at[side] = timestamp_now();
        if (run.seconds > 0 &&
            !command_measure(arena, &state->turns->commands[side], &run, &given, err))
            return false;
        if (given.rows.count == 0) {
            state->result->end = TURNS_OUT_OF_TIME;
            state->cut_short = run.seconds > 0 ? side_name(side) : NULL;
            state->result->has_hung =
                state->result->rounds > 0 &&
                run.seconds > HANG_FACTOR * state->longest_round + HANG_SECONDS;
            return true;
        }
        if (asked && !check_selected(state, side, asked, &given.rows, err))
            return false;
        for (size_t i = 0; i < given.warnings.count && state->round_seconds == 0; i++)
            state->progress->warn("%s", given.warnings.items[i]);
        round->rows[side] = given.rows;
    }
    return check_measured_alike(state, err);
}

static bool is_warmup(const struct state *state, const struct round *round)
{
    if (state->turns->warmup_rounds != WARMUP_IF_NEEDED)
        return state->warmups_done < state->turns->warmup_rounds;
    return state->warmups_done == 0 && state->result->rounds == 0 &&
           !(rows_need_no_warmup(&round->rows[SIDE_BASE]) &&
             rows_need_no_warmup(&round->rows[SIDE_HEAD]));
}

/* Gives whether the round's rows are still needed. */
static bool count_round(struct state *state, const struct round *round, const struct rows *asked)
{
    struct turns_result *result = state->result;
    bool is_needed = state->judge->add(state->judge->data, &round->rows[SIDE_BASE],
                                       &round->rows[SIDE_HEAD], asked);

    for (size_t side = 0; side < SIDE_COUNT && state->can_narrow && !asked; side++)
        rows_index_benchmarks(state->arena, &round->rows[side], &state->benchmarks[side]);
    if (state->turns->keeps_rounds)
        *ARENA_PUSH(state->arena, result->kept, result->rounds) = *round;
    else
        result->rounds++;
    return is_needed || state->turns->keeps_rounds;
}

static void stop_narrowing(struct state *state, struct error *err)
{
    const char *note = arena_printf(
        state->arena, "with \"only\", %s, so every round ran all benchmarks", err->message);

    state->progress->warn("%s", note);
    strings_add(state->arena, &state->result->notes, note);
    state->can_narrow = false;
    error_clear(err);
}

static bool run_round(struct state *state, struct error *err)
{
    const struct rows *asked = next_asked(state);
    double started = monotonic_seconds();
    struct arena arena = { 0 };
    struct round round;
    bool ok = run_both(state, &arena, asked, &round, err);
    bool is_needed = !ok; /* for the failed command's last lines */

    state->round_seconds = monotonic_seconds() - started;
    state->longest_round = fmax(state->longest_round, state->round_seconds);
    if (!ok && asked && err->kind == ERROR_INPUT) {
        stop_narrowing(state, err);
        ok = true;
    } else if (ok && !is_out_of_time(state)) {
        if (is_warmup(state, &round))
            state->warmups_done++;
        else
            is_needed = count_round(state, &round, asked);
    }
    if (is_needed)
        arena_defer(state->arena, release_arena, arena_copy(state->arena, &arena, 1, sizeof arena));
    else
        arena_release(&arena);
    return ok;
}

static void show_progress(const struct state *state)
{
    const struct turns *turns = state->turns;
    size_t rounds = state->result->rounds;
    struct arena scratch = { 0 };
    struct buf line = { 0 };
    double left = seconds_left(state);

    if (turns->title)
        buf_printf(&line, "%s: ", turns->title);
    buf_printf(&line, "round %zu", rounds + 1);
    if (state->undecided.count)
        buf_printf(&line, ", %zu series undecided", state->undecided.count);
    if (state->round_seconds > 0) {
        buf_printf(&line, ", %s a round", duration_text(&scratch, state->round_seconds));
        left = fmin(left, state->round_seconds * (double)(turns->round_limit - rounds));
    }
    buf_printf(&line, ", at most %s left", duration_text(&scratch, fmax(left, 0)));
    (turns->title && rounds + (size_t)state->warmups_done < 2
         ? state->progress->step
         : state->progress->update)("%s", line.data);
    buf_release(&line);
    arena_release(&scratch);
}

static bool is_settled(struct state *state)
{
    arena_release(&state->look);
    state->undecided = (struct rows){ 0 };
    return state->judge->is_settled(state->judge->data, &state->look, &state->undecided);
}

static bool run_rounds(struct state *state, struct error *err)
{
    struct turns_result *result = state->result;

    for (size_t next_look = 1; result->end == TURNS_SETTLED;) {
        show_progress(state);
        if (!run_round(state, err))
            return false;

        bool is_last = result->rounds == state->turns->round_limit;

        if (result->rounds < next_look && !is_last)
            continue;
        if (is_settled(state))
            break;
        if (is_last)
            result->end = TURNS_OUT_OF_ROUNDS;
        next_look = result->rounds + 1 + result->rounds / LOOKS_PER_DOUBLING;
    }
    return true;
}

/* NULL where the commands' own results were compared. */
static const char *what_was_measured(const struct state *state)
{
    const struct measured_command *command = &state->turns->commands[SIDE_HEAD];

    if (command->measure == MEASURE_INSTRUCTIONS)
        return command->counter == COUNTER_HARDWARE
                   ? "counted the instructions of each whole command with the hardware counter"
                   : "counted the instructions of each whole command under cachegrind";
    if (command->measure == MEASURE_CPU)
        return "measured the user and system CPU time of each whole command";
    if (command->measure != MEASURE_WALL)
        return NULL;
    return state->seeks_results ? "the commands print no benchmark results, so each was timed "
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
                 text_plural(result->rounds), state->turns->seed,
                 monotonic_seconds() - state->started, endings[result->end]);
    if (result->rounds > 0 && what_was_measured(state))
        strings_add(state->arena, &result->notes, what_was_measured(state));
    if (state->cut_short && (result->rounds == 0 || result->has_hung))
        strings_note(state->arena, &result->notes,
                     "the %s command, or a process that it left behind, was still running",
                     state->cut_short);
}

bool turns_run(struct arena *arena, struct turns *turns, const struct round_judge *judge,
               const struct progress *progress, struct turns_result *out, struct error *err)
{
    if (turns->seed == SEED_FROM_CLOCK)
        turns->seed = (int)(timestamp_now() % MICROSECONDS_PER_SECOND);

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
        .seeks_results = turns->commands[SIDE_HEAD].measure == MEASURE_AUTO,
        .started = monotonic_seconds(),
        .can_narrow = turns->commands[SIDE_BASE].only && turns->commands[SIDE_HEAD].only,
    };

    *out = (struct turns_result){ 0 };

    bool ok = run_rounds(&state, err);

    arena_release(&state.look);
    if (ok)
        add_notes(&state);
    return ok;
}
