#include "cli/ab/duel.h"

#include "base/timestamp.h"
#include "cli/console.h"
#include "gate/engine.h"
#include "gate/paired/paired.h"
#include "gate/paired/rounds.h"
#include "stats/random.h"

enum {
    /* A look reads every round, so looks thin out: one for each such share of the rounds so far. */
    LOOKS_PER_DOUBLING = 20,
    /*
     * Once the verdict is a failure, the other series get as many rounds again, and at least these.
     */
    ROUNDS_TO_FINISH = 20,
    /* Most rounds decide whether a benchmark fails or is missing, so there must be some. */
    ROUNDS_AFTER_FAILURE = 9,
    ROUNDS_WHEN_UNEVEN = 20
};

struct bout {
    struct arena *arena;
    struct duel *duel;
    struct random random;
    struct rounds played[DUEL_SIDES];
    double started;
    size_t rounds;
    size_t failing_since; /* the round of the first look in an unbroken line of failures, or 0 */
    size_t undecided;
    bool out_of_time;
    const char *cut_short; /* the side whose command the time limit ended, or NULL */
};

static void release_arena(void *arena)
{
    arena_release(arena);
}

static double seconds_spent(const struct bout *bout)
{
    return monotonic_seconds() - bout->started;
}

static bool check_measured_alike(const struct contender *contenders, struct error *err)
{
    bool base_is_timed = contenders[DUEL_BASE].measure == MEASURE_WALL;

    if (contenders[DUEL_BASE].measure == contenders[DUEL_HEAD].measure)
        return true;
    error_record(err, ERROR_INPUT,
                 "the %s command prints benchmark results, but the %s command does not",
                 contenders[base_is_timed ? DUEL_HEAD : DUEL_BASE].side,
                 contenders[base_is_timed ? DUEL_BASE : DUEL_HEAD].side);
    return error_hint(err, "to time both commands instead, pass --measure wall");
}

/* Each round tosses its own coin: that is what makes equal commands' differences symmetric. */
static bool run_both(struct bout *bout, struct arena *arena, struct ingested results[DUEL_SIDES],
                     struct error *err)
{
    size_t first = random_below(&bout->random, DUEL_SIDES);

    for (size_t turn = 0; turn < DUEL_SIDES; turn++) {
        size_t side = (first + turn) % DUEL_SIDES;
        double left = bout->duel->time_limit - seconds_spent(bout);

        if (left > 0 &&
            !contender_run(arena, &bout->duel->contenders[side], left, &results[side], err))
            return false;
        bout->out_of_time = results[side].rows.count == 0;
        if (bout->out_of_time) {
            bout->cut_short = left > 0 ? bout->duel->contenders[side].side : NULL;
            return true;
        }
    }
    return check_measured_alike(bout->duel->contenders, err);
}

static bool play_round(struct bout *bout, bool counts, struct error *err)
{
    struct arena arena = { 0 };
    struct ingested results[DUEL_SIDES] = { 0 };
    bool ok = run_both(bout, &arena, results, err);
    bool is_in_use = false;

    if (ok && counts && !bout->out_of_time) {
        for (size_t side = 0; side < DUEL_SIDES; side++) {
            if (bout->rounds == 0)
                console_warnings(&results[side].warnings);
            is_in_use |= rounds_add(bout->arena, &bout->played[side], &results[side].rows);
        }
        bout->rounds++;
    }
    if (is_in_use)
        arena_defer(bout->arena, release_arena, arena_copy(bout->arena, &arena, 1, sizeof arena));
    else
        arena_release(&arena);
    return ok;
}

static struct verdict look(struct arena *arena, const struct bout *bout, bool is_last)
{
    struct rows base = rounds_rows(arena, &bout->played[DUEL_BASE], &bout->played[DUEL_HEAD]);
    struct rows head = rounds_rows(arena, &bout->played[DUEL_HEAD], &bout->played[DUEL_BASE]);

    return gate_judge(arena, &(struct trial){ .base = &base,
                                              .head = &head,
                                              .policy = bout->duel->policy,
                                              .judge = judge_paired,
                                              .judge_data = &is_last });
}

static size_t fewest_rounds(struct arena *scratch, const struct rounds *sides)
{
    if (rounds_unevenness(scratch, &sides[DUEL_BASE]) ||
        rounds_unevenness(scratch, &sides[DUEL_HEAD]))
        return ROUNDS_WHEN_UNEVEN;
    return sides[DUEL_BASE].has_failures || sides[DUEL_HEAD].has_failures ? ROUNDS_AFTER_FAILURE
                                                                          : 1;
}

static bool is_settled(struct bout *bout)
{
    struct arena scratch = { 0 };
    struct verdict verdict = look(&scratch, bout, false);
    bool has_enough = bout->rounds >= fewest_rounds(&scratch, bout->played);

    bout->undecided = 0;
    for (size_t i = 0; i < verdict.count; i++)
        bout->undecided +=
            verdict.results[i].finding.status == STATUS_SUSPECT && !verdict.results[i].warn_only;
    arena_release(&scratch);
    if (!has_enough)
        return false;
    if (verdict.outcome != OUTCOME_FAIL) {
        bout->failing_since = 0;
        return bout->undecided == 0;
    }
    if (bout->failing_since == 0)
        bout->failing_since = bout->rounds;
    return bout->undecided == 0 ||
           (bout->rounds >= 2 * bout->failing_since && bout->rounds >= ROUNDS_TO_FINISH);
}

static bool play(struct bout *bout, struct error *err)
{
    const struct duel *duel = bout->duel;

    for (size_t i = 0; i < duel->warmup_rounds && !bout->out_of_time; i++) {
        console_progress("warming up: round %zu of %zu", i + 1, duel->warmup_rounds);
        if (!play_round(bout, false, err))
            return false;
    }
    for (size_t next_look = 1; !bout->out_of_time && bout->rounds < duel->round_limit;) {
        console_progress("round %zu, %.0f s of at most %.0f s, %zu series undecided",
                         bout->rounds + 1, seconds_spent(bout), duel->time_limit, bout->undecided);
        if (!play_round(bout, true, err))
            return false;
        if (bout->rounds < next_look)
            continue;
        if (is_settled(bout))
            break;
        next_look = bout->rounds + 1 + bout->rounds / LOOKS_PER_DOUBLING;
    }
    return true;
}

/* NULL where the commands' own results were compared. */
static const char *what_was_timed(const struct duel *duel)
{
    if (duel->contenders[DUEL_BASE].measure == MEASURE_CPU)
        return "measured the user and system CPU time of each whole command";
    if (duel->contenders[DUEL_BASE].measure != MEASURE_WALL)
        return NULL;
    return duel->seeks_results ? "the commands print no benchmark results, so each was timed "
                                 "whole; if they write results to a file, name it with --output"
                               : "measured the wall time of each whole command";
}

static const char *advice_at_limit(const struct bout *bout)
{
    bool is_wall = bout->rounds > 0 && bout->duel->contenders[DUEL_BASE].measure == MEASURE_WALL;

    if (!bout->out_of_time)
        return "run again with a higher --max-rounds";
    return is_wall ? "run again with a higher --time-limit or, if the commands only compute, "
                     "with --measure cpu"
                   : "run again with a higher --time-limit";
}

static void annotate(const struct bout *bout, struct verdict *verdict)
{
    const struct duel *duel = bout->duel;
    bool reached_limit = bout->out_of_time || bout->rounds == duel->round_limit;

    verdict->base.label = duel->contenders[DUEL_BASE].command;
    verdict->head.label = duel->contenders[DUEL_HEAD].command;
    verdict->base.round_count = verdict->head.round_count = bout->rounds;
    strings_note(bout->arena, &verdict->notes,
                 "%zu round%s in random order (seed %d) took %.1f s%s", bout->rounds,
                 text_plural(bout->rounds), duel->seed, seconds_spent(bout),
                 !reached_limit      ? ""
                 : bout->out_of_time ? ", and reached the time limit"
                                     : ", and reached the limit of rounds");
    for (size_t side = 0; side < DUEL_SIDES; side++) {
        const char *uneven = rounds_unevenness(bout->arena, &bout->played[side]);

        if (uneven)
            strings_note(bout->arena, &verdict->notes, "the %s command %s; most rounds decide",
                         duel->contenders[side].side, uneven);
    }
    if (bout->rounds > 0 && what_was_timed(duel))
        strings_add(bout->arena, &verdict->notes, what_was_timed(duel));
    if (bout->rounds == 0 && bout->cut_short)
        strings_note(bout->arena, &verdict->notes,
                     "the %s command, or a process that it left behind, was still running",
                     bout->cut_short);
    if (bout->rounds == 0)
        verdict->outcome = OUTCOME_INCONCLUSIVE;
    if (verdict->outcome == OUTCOME_INCONCLUSIVE && reached_limit)
        verdict->next_step = advice_at_limit(bout);
    if (verdict->outcome == OUTCOME_NO_BASELINE)
        verdict->next_step = "have both commands report the same benchmarks, on the same runtime";
    if (verdict->outcome == OUTCOME_FAIL && verdict->by_status[STATUS_FAILED] == 0 &&
        verdict->by_status[STATUS_REGRESSED] > 0)
        verdict->next_step = "mend the slowdown or, if it is intended, allow it with a [rule]";
}

bool duel_fight(struct arena *arena, struct duel *duel, struct verdict *out, struct error *err)
{
    struct bout bout = { .arena = arena,
                         .duel = duel,
                         .random = random_seeded((uint64_t)duel->seed),
                         .started = monotonic_seconds() };

    for (size_t side = 0; side < DUEL_SIDES; side++) {
        struct provenance *run = ARENA_NEW(arena, struct provenance);

        *run = (struct provenance){ .run_id = duel->contenders[side].side,
                                    .run_attempt = 1,
                                    .run_at = timestamp_now() };
        bout.played[side] = (struct rounds){ .run = run, .host = duel->host };
    }
    if (!play(&bout, err))
        return false;
    *out = look(arena, &bout, true);
    annotate(&bout, out);
    return true;
}
