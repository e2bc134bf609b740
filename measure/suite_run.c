#include "measure/suite_run.h"

#include "measure/patterns.h"

enum { MOST_ATTEMPTS = 4 };

/* One way to build and run a side. */
struct attempt {
    const struct recipe *recipe;
    bool takes_benchmarks; /* from the head */
};

struct side_state {
    struct attempt attempts[MOST_ATTEMPTS];
    size_t count;
    size_t current; /* `count` once all have failed */
    const char *first_failure;
};

struct state {
    struct arena *arena;
    const struct suite_job *job;
    struct suite_result *result;
    struct side_state sides[SIDE_COUNT];
};

/* The suite's recipe comes first, so that a change cannot choose how it is measured. */
static struct side_state plan(const struct suite_job *job, size_t side)
{
    const struct recipe *recipes[] = { &job->suite->recipe, job->own_recipes[side] };
    const struct recipe *of_head = job->own_recipes[SIDE_HEAD];
    struct side_state planned = { 0 };

    /* A base with no other recipe of its own may be what the head's was written to mend. */
    if (!recipes[1] || recipes_are_equal(recipes[0], recipes[1]))
        recipes[1] = of_head && !recipes_are_equal(recipes[0], of_head) ? of_head : NULL;
    for (size_t i = 0; i < COUNT_OF(recipes) && recipes[i] && job->revisions[side].sha; i++) {
        if (side == SIDE_BASE && job->suite->benchmark_files.count)
            planned.attempts[planned.count++] = (struct attempt){ recipes[i], true };
        planned.attempts[planned.count++] = (struct attempt){ recipes[i], false };
    }
    return planned;
}

static bool has_attempts(const struct state *state, size_t side)
{
    return state->sides[side].current < state->sides[side].count;
}

static void advise(const struct state *state, size_t side, struct error *err)
{
    const struct strings *withheld = &state->result->builds[side].withheld;

    /* The whole end of the output is shown, so a hint of its last line would add nothing. */
    if (!err->hint || text_starts_with(err->hint, LAST_LINE_HINT))
        error_advise(err, "it ran in a fresh checkout, without the files that git ignores");
    if (withheld->count)
        error_advise(err, "%s; \"pass_env\" can give it what was withheld: %s",
                     arena_strdup(state->arena, err->hint),
                     strings_join(state->arena, withheld, ", "));
}

/* Takes in the side's failure. False, with the error standing, if that is the end of the suite. */
static bool give_up_attempt(struct state *state, size_t side, struct strings last_lines,
                            bool is_final, struct error *err)
{
    struct side_state *failed = &state->sides[side];

    if (err->kind != ERROR_INPUT)
        return false;
    if (side == SIDE_HEAD || !failed->first_failure)
        state->result->last_lines = last_lines;
    failed->first_failure =
        text_or(failed->first_failure, arena_strdup(state->arena, err->message));
    failed->current = is_final ? failed->count : failed->current + 1;
    if (side == SIDE_HEAD && !has_attempts(state, side)) {
        advise(state, side, err);
        return false;
    }
    error_clear(err);
    return true;
}

/* Builds by the first remaining attempt that works, if any does. */
static bool build_side(struct state *state, size_t side, struct error *err)
{
    const struct suite_job *job = state->job;
    struct build *build = &state->result->builds[side];

    while (has_attempts(state, side)) {
        const struct attempt *attempt = &state->sides[side].attempts[state->sides[side].current];
        struct build_request request = {
            .suite = job->suite,
            .recipe = attempt->recipe,
            .revision = job->revisions[side],
            .benchmarks_from = attempt->takes_benchmarks ? &job->revisions[SIDE_HEAD] : NULL,
            .side = side_name(side),
            .folder = path_join(state->arena, job->folder, side_name(side)),
        };

        if (build_create(state->arena, job->workshop, &request, build, err))
            return true;
        if (!give_up_attempt(state, side, build->last_lines, false, err))
            return false;
    }
    return true;
}

static bool run_in_turns(struct state *state, const struct round_judge *judge, struct error *err)
{
    const struct suite_config *suite = state->job->suite;
    struct suite_result *result = state->result;

    result->turns = (struct turns){
        .commands = { result->builds[SIDE_BASE].command, result->builds[SIDE_HEAD].command },
        .title = text_or(suite->name, "measuring"),
        .warmup_rounds = WARMUP_IF_NEEDED,
        .round_limit = suite->max_rounds,
        .time_limit = suite->time_limit,
        .seed = state->job->seed,
        .keeps_rounds = true,
    };
    result->is_paired = turns_run(state->arena, &result->turns, judge,
                                  state->job->workshop->progress, &result->rounds, err);

    size_t side = result->rounds.failed_side;

    if (result->is_paired && result->rounds.has_hung)
        result->is_paired = error_set(err, ERROR_INPUT, "the %s command hung in round %zu",
                                      side_name(side), result->rounds.rounds + 1);
    if (result->is_paired)
        return true;

    /* Commands that have worked for some rounds are the right ones, and no others are tried. */
    return give_up_attempt(state, side, result->turns.commands[side].last_lines,
                           result->rounds.rounds > 0, err) &&
           build_side(state, side, err);
}

static bool run_head_alone(struct state *state, struct error *err)
{
    struct suite_result *result = state->result;
    struct measured_command *command = &result->builds[SIDE_HEAD].command;
    const struct command_run run = { .seconds = state->job->suite->time_limit };
    struct ingested given;

    state->job->workshop->progress->step("running the head alone");

    bool ok = command_measure(state->arena, command, &run, &given, err) &&
              (rows_need_no_warmup(&given.rows) ||
               command_measure(state->arena, command, &run, &given, err));

    if (ok && given.rows.count == 0)
        ok = error_set(err, ERROR_INPUT, "the head command did not end within the time limit of %s",
                       duration_text(state->arena, run.seconds));
    if (ok)
        result->head_alone = given.rows;
    return ok || (give_up_attempt(state, SIDE_HEAD, command->last_lines, false, err) &&
                  build_side(state, SIDE_HEAD, err));
}

static void note_attempt(struct state *state, size_t side)
{
    struct arena *arena = state->arena;
    const struct side_state *done = &state->sides[side];
    const struct attempt *attempt = &done->attempts[done->current];
    const struct strings *removed = &state->result->builds[side].removed;
    struct strings *notes = &state->result->notes;

    if (attempt->recipe != done->attempts[0].recipe)
        strings_note(arena, notes,
                     "%s, so the %s was built and run by the commands in %s file; "
                     "check that both sides are still built alike",
                     done->first_failure, side_name(side),
                     attempt->recipe == state->job->own_recipes[side] ? "its own" : "the head's");
    if (done->attempts[0].takes_benchmarks && !attempt->takes_benchmarks)
        strings_note(arena, notes, "with the head's benchmark files, %s, so it keeps its own",
                     done->first_failure);
    if (removed->count)
        strings_note(arena, notes,
                     "the head has removed benchmark files, which neither side ran: %s",
                     strings_join(arena, removed, ", "));
}

static bool any_selected(const struct strings *patterns, const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (patterns_select(patterns, paths->items[i]))
            return true;
    return false;
}

/* With the head's benchmark files on both sides, no round shows a benchmark that it has removed. */
static bool run_bases_own_benchmarks(struct state *state, struct error *err)
{
    struct arena *arena = state->arena;
    const struct suite_job *job = state->job;
    struct suite_result *result = state->result;
    struct build_request request = result->builds[SIDE_BASE].request;
    const struct command_run run = { .seconds = job->suite->time_limit };
    struct strings changed;
    struct ingested given;
    struct build build;

    if (!request.benchmarks_from || result->turns.commands[SIDE_BASE].measure != MEASURE_OUTPUT)
        return true;
    if (!repository_changes(arena, job->workshop->top, request.revision.sha,
                            job->revisions[SIDE_HEAD], &changed, err))
        return false;
    if (!any_selected(&job->suite->benchmark_files, &changed))
        return true;
    strings_add(
        arena, &result->notes,
        "both sides ran the head's benchmark_files, so the edits to those were not compared");
    job->workshop->progress->step(
        "the benchmark files have changed; looking for removed benchmarks");
    request.benchmarks_from = NULL;
    request.folder = path_join(arena, job->folder, "own");
    if (build_create(arena, job->workshop, &request, &build, err) &&
        command_measure(arena, &build.command, &run, &given, err)) {
        result->base_own = given.rows;
        return true;
    }
    if (err->kind != ERROR_INPUT)
        return false;
    strings_note(arena, &result->notes,
                 "with its own benchmark files, %s, so a removed benchmark would not be noticed",
                 err->message);
    error_clear(err);
    return true;
}

bool suite_run(struct arena *arena, const struct suite_job *job, const struct round_judge *judge,
               struct suite_result *out, struct error *err)
{
    struct state state = { arena, job, out, { plan(job, SIDE_BASE), plan(job, SIDE_HEAD) } };

    *out = (struct suite_result){ 0 };
    if (!build_side(&state, SIDE_HEAD, err) || !build_side(&state, SIDE_BASE, err))
        return false;
    while (!out->is_paired && has_attempts(&state, SIDE_BASE))
        if (!run_in_turns(&state, judge, err))
            return false;
    while (!out->is_paired && out->head_alone.count == 0)
        if (!run_head_alone(&state, err))
            return false;
    note_attempt(&state, SIDE_HEAD);
    if (out->is_paired)
        note_attempt(&state, SIDE_BASE);
    else
        out->base_failure = state.sides[SIDE_BASE].first_failure;
    return !out->is_paired || run_bases_own_benchmarks(&state, err);
}

bool suite_is_unaffected(struct arena *arena, const struct suite_job *job, bool *out,
                         struct error *err)
{
    const struct suite_config *suite = job->suite;
    const struct recipe *of_head = job->own_recipes[SIDE_HEAD];
    const struct recipe *of_base = job->own_recipes[SIDE_BASE];
    const char *base = job->revisions[SIDE_BASE].sha;
    const char *top = job->workshop->top;
    struct strings changed;
    struct strings files;

    *out = false;
    if (!base || suite->paths.count == 0 ||
        (of_base && of_head && !recipes_are_equal(of_base, of_head)))
        return true;
    if (!repository_changes(arena, top, base, job->revisions[SIDE_HEAD], &changed, err))
        return false;
    if (any_selected(&suite->paths, &changed) || any_selected(&suite->benchmark_files, &changed))
        return true;
    if (!repository_list(arena, top, ARGUMENTS("ls-tree", "-r", "-z", "--name-only", base), &files,
                         err))
        return false;

    const char *unused = patterns_find_unused(&suite->paths, &files);

    if (unused)
        job->workshop->progress->warn("\"%s\" in the paths of suite \"%s\" selects no file, so the "
                                      "suite is not skipped",
                                      unused, suite->name);
    *out = !unused;
    return true;
}
