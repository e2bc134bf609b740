#include "cli/bisecting/bisecting.h"

#include "base/row_key.h"
#include "cli/pairing.h"

/* A command that has worked once may have failed by chance. */
enum { TRIES = 2 };

struct judging {
    const struct commit_rounds *rounds;
    const struct question *question;
    struct comparison comparison;
};

static struct rows rows_in_focus(const struct commit_rounds *rounds, const struct rows *rows)
{
    return focus_rows(rounds->arena, rounds->policy, &rounds->series, rows);
}

bool commit_rounds_build(struct commit_rounds *rounds, const char *sha, struct build *out,
                         struct error *err)
{
    struct arena *arena = rounds->arena;
    size_t count = rounds->built.count;
    size_t index = count;
    struct past_build built;

    if (!map_get(&rounds->built, sha, &index)) {
        bool ok = past_build_create(arena, &rounds->builder, sha, &rounds->series, &built, err);

        rounds->last_lines = built.build.last_lines;
        if (!ok)
            return false;
        if (rows_in_focus(rounds, &built.rows).count == 0)
            return error_set(err, ERROR_INPUT, "the commit gives no result for \"%s\"",
                             rounds->series.items[0].name);
        rows_index_benchmarks(arena, &built.rows, &rounds->benchmarks);
        if (built.difference)
            strings_note(arena, rounds->notes, "%.10s could only be built %s", sha,
                         built.difference);
        *ARENA_PUSH(arena, rounds->builds, count) = built.build;
        map_put(arena, &rounds->built, sha, index);
    }
    *out = rounds->builds[index];
    return true;
}

static bool add_round(void *data, const struct rows *base, const struct rows *head,
                      const struct rows *asked)
{
    struct judging *judging = data;
    struct rows of_base = rows_in_focus(judging->rounds, base);
    struct rows of_head = rows_in_focus(judging->rounds, head);

    return comparison_add(&judging->comparison, &of_base, &of_head, asked);
}

static bool is_settled(void *data, struct arena *arena, struct rows *undecided)
{
    struct judging *judging = data;
    struct comparison look = judging->comparison;

    if (judging->question->expected == 0)
        return comparison_is_settled(&judging->comparison, arena, undecided);
    look.arena = arena;

    struct verdict verdict = comparison_verdict(&look);
    struct worsening slowdown = worsening_of(focus_worst(&verdict));

    return question_is_answered(judging->question, &slowdown);
}

static bool run_turns(struct commit_rounds *rounds, const struct question *question,
                      struct turns turns, struct verdict *out, size_t *failed_side,
                      struct error *err)
{
    struct judging judging = { rounds, question,
                               comparison_start(rounds->arena, rounds->policy, rounds->host) };
    struct round_judge judge = { .data = &judging, .add = add_round, .is_settled = is_settled };
    struct turns_result result;
    bool ok = turns_run(rounds->arena, &turns, &judge, &console_display, &result, err);

    *failed_side = result.failed_side;
    rounds->last_lines = turns.commands[result.failed_side].last_lines;
    if (ok && result.has_hung)
        return error_set(err, ERROR_INPUT, "the commit command hung");
    if (ok)
        *out = comparison_verdict(&judging.comparison);
    return ok;
}

bool commit_rounds_compare(struct commit_rounds *rounds, const struct question *question,
                           struct verdict *out, const char **broken, struct error *err)
{
    const char *commits[SIDE_COUNT] = { question->base, question->head };
    struct turns turns = {
        .asked = &rounds->series,
        .round_limit = rounds->builder.suite->max_rounds,
        .time_limit = rounds->builder.suite->time_limit,
        .seed = rounds->seed,
    };
    size_t side;

    for (side = 0; side < SIDE_COUNT; side++) {
        struct build build;

        *broken = commits[side];
        if (!commit_rounds_build(rounds, commits[side], &build, err))
            return false;
        turns.commands[side] = build.command;
    }
    for (int tries = 1; !run_turns(rounds, question, turns, out, &side, err); tries++) {
        *broken = commits[side];
        if (err->kind != ERROR_INPUT || tries == TRIES)
            return false;
        error_clear(err);
    }
    return true;
}
