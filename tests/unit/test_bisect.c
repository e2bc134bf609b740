#include "tests/unit/support/unit.h"

#include <math.h>
#include <stdlib.h>

#include "measure/bisect/search.h"
#include "stats/random.h"
#include "stats/student.h"

enum { COMMITS = 21, BRANCH = 100, BRANCH_COMMITS = 4, MOST_ROUNDS = 100 };

/* Commits are named by their numbers. Those from BRANCH on leave commit 2 and join at `merge`. */
struct history {
    struct arena *arena;
    double steps[BRANCH + BRANCH_COMMITS]; /* the logarithm of what each commit costs */
    bool is_broken[BRANCH + BRANCH_COMMITS];
    int merge;
    double noise;
    struct random random;
    size_t comparisons;
    size_t lie_at;  /* this comparison gets a sure and wrong answer */
    size_t stop_at; /* this one is interrupted */
    struct search_log log;
};

static int number_of(const char *sha)
{
    return (int)strtol(sha, NULL, 10);
}

static double level_of(const struct history *history, int commit)
{
    if (commit == 0)
        return 0;
    if (commit == history->merge)
        return history->steps[commit] + level_of(history, commit - 1) +
               level_of(history, BRANCH + BRANCH_COMMITS - 1) - level_of(history, 2);
    return history->steps[commit] + level_of(history, commit == BRANCH ? 2 : commit - 1);
}

static struct worsening measure(struct history *history, const struct question *question,
                                double truth)
{
    struct worsening slowdown = { 0 };
    double squares = 0;

    while (slowdown.rounds < MOST_ROUNDS && !question_is_answered(question, &slowdown)) {
        double value = truth + history->noise * random_normal(&history->random);
        double count = (double)++slowdown.rounds;
        double before = slowdown.size;

        slowdown.size += (value - before) / count;
        squares += (value - before) * (value - slowdown.size);
        slowdown.margin =
            count < 2 ? INFINITY
                      : sqrt(squares / (count - 1) / count) * stats_t_critical(0.025, count - 1);
    }
    return slowdown;
}

static bool compare(void *data, const struct question *question, struct worsening *out,
                    struct broken_commit *broken, struct error *err)
{
    struct history *history = data;
    int base = number_of(question->base);
    int head = number_of(question->head);
    double truth = level_of(history, head) - level_of(history, base);

    if (++history->comparisons == history->stop_at)
        return error_set(err, ERROR_SERVICE, "interrupted");
    if (history->is_broken[base] || history->is_broken[head])
        *broken =
            (struct broken_commit){ history->is_broken[base] ? question->base : question->head,
                                    "it does not build" };
    *out = measure(history, question,
                   history->comparisons == history->lie_at ? question->expected - truth : truth);
    return true;
}

static void add_commits(struct arena *arena, struct strings *line, int first, int count)
{
    for (int i = first; i < first + count; i++)
        strings_add(arena, line, arena_printf(arena, "%d", i));
}

static bool branches(void *data, const char *onto, const char *commit, struct commit_lines *out,
                     struct error *err)
{
    struct history *history = data;

    (void)err;
    assert_int_equal(number_of(onto), number_of(commit) == BRANCH ? 2 : number_of(commit) - 1);
    if (number_of(commit) == history->merge) {
        struct strings *line = ARENA_PUSH(history->arena, out->items, out->count);

        add_commits(history->arena, line, 2, 1);
        add_commits(history->arena, line, BRANCH, BRANCH_COMMITS);
    }
    return true;
}

static bool save(void *data, struct error *err)
{
    (void)data;
    (void)err;
    return true;
}

static bool try_search(struct history *history, struct bisection *result, struct error *err)
{
    const struct search_judge judge = { history, compare, branches, save };
    double total = level_of(history, COMMITS - 1);
    struct strings line = { 0 };

    add_commits(history->arena, &line, 0, COMMITS);
    *result = (struct bisection){ .total = measure(history, &(struct question){ .expected = total },
                                                   total) };
    return search_run(history->arena, &line, &judge, &history->log, result, err);
}

/* The outcome, and the commits of each stretch. */
static const char *search(struct history *history)
{
    static const char *const outcomes[] = { "found", "spread", "undecided", "same", "unconfirmed" };
    struct bisection result;
    struct error err = { 0 };
    struct strings parts = { 0 };

    assert_true(try_search(history, &result, &err));
    for (size_t i = 0; i < result.stretch_count; i++)
        strings_add(history->arena, &parts,
                    strings_join(history->arena, &result.stretches[i].commits, " "));
    return arena_printf(history->arena, "%s: %s", outcomes[result.outcome],
                        strings_join(history->arena, &parts, ", "));
}

static struct history history_with(struct arena *arena, int slow, double noise, uint64_t seed)
{
    struct history history = { .arena = arena, .noise = noise, .random = random_seeded(seed) };

    history.steps[slow] = log(1.15);
    return history;
}

static void test_each_commit_is_found_in_few_steps(void **state)
{
    for (int slow = 1; slow < COMMITS; slow++) {
        struct history history = history_with(*state, slow, 0, 1);

        assert_string_equal(search(&history), arena_printf(*state, "found: %d", slow));
        assert_in_range(history.comparisons, 5, 6);
    }
}

/* Counts the searches that found the commit. None may name another. */
static int count_found(struct arena *arena, double noise, int searches)
{
    int found = 0;

    for (int seed = 0; seed < searches; seed++) {
        int slow = 1 + seed % (COMMITS - 1);
        struct history history = history_with(arena, slow, noise, (uint64_t)seed + 1);

        history.is_broken[1 + (slow + 4) % (COMMITS - 2)] = true;
        history.is_broken[1 + (slow + 11) % (COMMITS - 2)] = true;

        const char *outcome = search(&history);

        if (text_starts_with(outcome, "found")) {
            assert_string_equal(outcome, arena_printf(arena, "found: %d", slow));
            found++;
        }
    }
    return found;
}

static void test_noise_never_names_another_commit(void **state)
{
    assert_in_range(count_found(*state, 0.03, 400), 398, 400);
    assert_in_range(count_found(*state, 0.10, 400), 380, 400);
    assert_in_range(count_found(*state, 0.30, 100), 50, 100);
}

static void test_a_wrong_turn_is_mended(void **state)
{
    for (size_t lie = 1; lie <= 4; lie++) {
        struct history history = history_with(*state, 13, 0, 1);

        history.lie_at = lie;
        assert_string_equal(search(&history), "found: 13");
    }
}

static void test_broken_neighbours_are_candidates(void **state)
{
    struct history history = history_with(*state, 11, 0, 1);

    history.is_broken[10] = history.is_broken[11] = true;
    assert_string_equal(search(&history), "undecided: 10 11 12");
}

static void test_a_run_of_broken_commits_is_jumped(void **state)
{
    struct history history = history_with(*state, 2, 0, 1);

    for (int i = 6; i < 16; i++)
        history.is_broken[i] = true;
    assert_string_equal(search(&history), "found: 2");
    assert_int_equal(history.log.broken_count, 1);
}

static void test_a_spread_slowdown_has_no_culprit(void **state)
{
    struct history history = history_with(*state, 4, 0, 1);

    history.steps[9] = log(1.1);
    history.steps[17] = log(1.12);
    assert_string_equal(search(&history), "spread: 4, 17, 9");
    for (uint64_t seed = 1; seed <= 100; seed++) {
        history = history_with(*state, 4, 0.03, seed);
        history.steps[15] = log(1.15);
        assert_true(text_starts_with(search(&history), "spread"));
    }
}

static void test_a_creep_has_no_culprit(void **state)
{
    for (uint64_t seed = 0; seed < 50; seed++) {
        struct history history = history_with(*state, 1, seed ? 0.02 : 0, seed);

        for (int i = 1; i < COMMITS; i++)
            history.steps[i] = 0.01;
        assert_false(text_starts_with(search(&history), "found"));
    }
}

static void test_small_changes_beside_it_leave_a_culprit(void **state)
{
    struct history history = history_with(*state, 7, 0, 1);

    history.steps[3] = 0.02;
    history.steps[12] = -0.03;
    history.steps[16] = 0.02;
    assert_string_equal(search(&history), "found: 7");
}

static void test_merged_branches(void **state)
{
    struct history history = history_with(*state, BRANCH + 2, 0, 1);

    history.merge = 9;
    assert_string_equal(search(&history), "found: 102");

    history = history_with(*state, 9, 0, 1);
    history.merge = 9;
    assert_string_equal(search(&history), "found: 9");

    history = history_with(*state, BRANCH + 3, 0, 1);
    history.merge = 9;
    history.is_broken[BRANCH + 3] = true;
    assert_string_equal(search(&history), "undecided: 103 9");
}

static void test_an_interrupted_search_repeats_nothing(void **state)
{
    struct history whole = history_with(*state, 13, 0, 1);
    struct bisection result;
    struct error err = { 0 };

    whole.is_broken[10] = true;

    struct history cut = whole;

    assert_string_equal(search(&whole), "found: 13");
    cut.stop_at = 4;
    assert_false(try_search(&cut, &result, &err));
    assert_error(&err, "interrupted");
    assert_string_equal(search(&cut), "found: 13");
    assert_int_equal(cut.comparisons, whole.comparisons + 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(test_each_commit_is_found_in_few_steps),
        ARENA_TEST(test_noise_never_names_another_commit),
        ARENA_TEST(test_a_wrong_turn_is_mended),
        ARENA_TEST(test_broken_neighbours_are_candidates),
        ARENA_TEST(test_a_run_of_broken_commits_is_jumped),
        ARENA_TEST(test_a_spread_slowdown_has_no_culprit),
        ARENA_TEST(test_a_creep_has_no_culprit),
        ARENA_TEST(test_small_changes_beside_it_leave_a_culprit),
        ARENA_TEST(test_merged_branches),
        ARENA_TEST(test_an_interrupted_search_repeats_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
