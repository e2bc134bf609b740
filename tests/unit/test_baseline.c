#include "gate/baseline/acceptances.h"
#include "gate/baseline/head_runs.h"
#include "gate/runs.h"
#include "tests/unit/support/made_project.h"
#include "tests/unit/support/unit.h"

/*
 * first - second - third - merge
 *             \           /
 *              work ------
 */
static struct sources *forked_project(struct arena *arena)
{
    struct sources *sources = made_project(arena);

    made_commit("first", "");
    made_commit("second", "first");
    made_commit("third", "second");
    made_commit("work", "second");
    made_commit("merge", "third work");
    made_branch("main", "third");
    return sources;
}

static struct base base_of(struct sources *sources, struct provenance head, const char *named)
{
    struct policy_file own = made_policy_file(head.sha);
    struct error err = { 0 };
    struct base base;

    sources->here.run = head;
    assert_true(base_find(sources, &head, named, &own, &base, &err));
    return base;
}

static struct gate_input input_of(struct sources *sources, struct provenance head)
{
    struct base *base = ARENA_NEW(sources->arena, struct base);
    struct rows *rows = ARENA_NEW(sources->arena, struct rows);
    struct gate_input input;
    struct error err = { 0 };

    *base = base_of(sources, head, NULL);
    assert_true(head_runs_read(sources, rows, &err));
    assert_true(baseline_gather(sources, rows, true, base, &input, &err));
    return input;
}

static const char *commits_of(struct arena *arena, const struct rows *rows)
{
    struct strings shas = { 0 };

    for (size_t i = 0; i < rows->count; i++)
        strings_add(arena, &shas, rows->items[i].run->sha);
    return strings_join(arena, &shas, " ");
}

static void the_base_follows_from_what_is_under_test_with_no_store(void **state)
{
    static const struct {
        struct provenance head;
        const char *named;
        const char *base;
    } cases[] = {
        { { .sha = "work", .branch = "feature" }, NULL, "second" },
        { { .sha = "work", .branch = "main", .pr = 7 }, NULL, "second" },
        { { .sha = "merge", .head_sha = "work", .pr = 7 }, NULL, "third" },
        { { .sha = "merge", .event = "merge_group" }, NULL, "third" },
        { { .sha = "third", .branch = "main" }, NULL, "second" },
        { { .sha = "third", .branch = "main", .dirty = true }, NULL, "third" },
        { { .sha = "work", .branch = "feature" }, "first", "first" },
        { { .sha = "work", .branch = "feature" }, "third", "second" },
        { { .sha = "first", .branch = "main" }, NULL, NULL },
    };
    struct sources *sources = forked_project(*state);

    sources->store = NULL;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            text_or(base_of(sources, cases[i].head, cases[i].named).commit.sha, "none"),
            text_or(cases[i].base, "none"));
}

static void a_base_that_does_not_exist_is_refused(void **state)
{
    struct sources *sources = forked_project(*state);
    struct base_commit base;
    struct error err = { 0 };

    assert_false(base_commit_find(sources, &(struct provenance){ .sha = "work" }, "main", "mian",
                                  &base, &err));
    assert_error(&err, "the base \"mian\" is no branch, tag or commit");
}

static void a_shallow_clone_learns_its_base_and_policy_from_the_forge(void **state)
{
    struct sources *sources = forked_project(*state);
    struct provenance head = { .sha = "work", .branch = "feature", .pr = 7 };

    sources->store = NULL;
    sources->here.from_fork = true;
    made_policy("third", "[gate]\nassumed_noise = 2%\n");
    made_policy("work", "[gate]\nassumed_noise = 90%\n");
    made_shallow("work");
    assert_true(base_of(sources, head, NULL).commit.is_guess);
    made_forge(NULL, 0);

    struct base base = base_of(sources, head, NULL);

    assert_string_equal(strings_join(*state, &base.commit.ancestry.shas, " "), "second first");
    assert_near(base.policy.assumed_noise, 0.02, 1e-12);
}

static void the_baseline_is_the_bases_ancestors_in_commit_order(void **state)
{
    struct sources *sources = forked_project(*state);

    made_run("third", "main", 103);
    made_run("second", "main", 102);
    made_run("second", "untracked-files", 500);
    made_run("second", "main", 500)->dirty = true;
    made_run("first", "main", 101);
    made_run("work", "feature", 104);

    struct gate_input input =
        input_of(sources, (struct provenance){ .sha = "work", .branch = "feature" });

    assert_string_equal(commits_of(*state, input.base), "first second");
    assert_near(input.base->items[1].value, 102, 0);
}

static void with_no_ancestry_the_baseline_goes_by_time_and_says_so(void **state)
{
    struct sources *sources = forked_project(*state);

    made_run("first", "main", 101);
    made_run("work", "feature", 104);
    made_run("third", "main", 103);
    made_shallow("work");

    struct gate_input input =
        input_of(sources, (struct provenance){ .sha = "work", .branch = "feature" });

    assert_string_equal(commits_of(*state, input.base), "first");
    assert_string_equal(input.notes.items[0],
                        "there is no git history to go by, so the baseline "
                        "is the earlier runs of main and of releases, by time");
}

static void the_base_branch_is_not_judged_by_a_requests_runs_of_its_commit(void **state)
{
    struct sources *sources = forked_project(*state);

    made_run("third", "main", 103);
    made_run("third", "main", 1)->pr = 7;

    struct gate_input input =
        input_of(sources, (struct provenance){ .sha = "third", .branch = "main" });

    assert_int_equal(input.head->count, 1);
    assert_near(input.head->items[0].value, 103, 0);
}

static size_t acceptances_for(struct sources *sources, struct provenance head)
{
    struct base base = base_of(sources, head, NULL);
    struct placed_acceptances placed;
    struct error err = { 0 };

    assert_true(acceptances_find(sources, &head, &base.commit, &(struct rows){ 0 }, &placed, &err));
    return placed.count;
}

static void an_acceptance_goes_where_its_request_does(void **state)
{
    struct sources *sources = forked_project(*state);
    struct provenance squash = { .sha = "squash", .branch = "main" };

    made_commit("squash", "third");
    strings_add(*state, &made_acceptance(7, 2)->commits, "work");
    assert_int_equal(acceptances_for(sources, (struct provenance){ .sha = "work", .pr = 7 }), 1);
    assert_int_equal(
        acceptances_for(sources, (struct provenance){ .sha = "merge", .branch = "main" }), 1);
    assert_int_equal(acceptances_for(sources, squash), 0);
    made_forge("squash", 7);
    assert_int_equal(acceptances_for(sources, squash), 1);
}

static void a_subject_counts_only_where_the_forge_confirms_the_merge(void **state)
{
    struct sources *sources = forked_project(*state);
    struct provenance on_main = { .sha = "mention", .branch = "main" };

    made_commit("mention", "third")->merged_pr = 7;
    made_acceptance(7, 2);
    assert_int_equal(acceptances_for(sources, (struct provenance){ .sha = "mention", .pr = 8 }), 0);
    made_forge(NULL, 0);
    assert_int_equal(acceptances_for(sources, on_main), 0);
    made_forge("mention", 7);
    assert_int_equal(acceptances_for(sources, on_main), 1);
}

static void a_request_adds_suites_and_changes_none(void **state)
{
    struct sources *sources = forked_project(*state);

    sources->store = NULL;
    made_policy("second", "[suite old]\nrun = base\n");
    made_policy("work", "[suite old]\nrun = true\n[naming]\n[suite added]\nrun = own\n");

    const struct config *config =
        base_of(sources, (struct provenance){ .sha = "work", .pr = 7 }, NULL).policy.config;

    assert_int_equal(config->count, 2);
    assert_string_equal(config->sections[0].entries[0].value, "base");
    assert_string_equal(config->sections[1].name, "added");
}

static bool seven_accepts(void *arena, int pr, struct acceptances *out, struct error *err)
{
    (void)err;
    if (pr == 7)
        *ARENA_PUSH(arena, out->items, out->count) = (struct acceptance){ .pr = 7, .max_ratio = 2 };
    return true;
}

static void comments_accept_with_no_store_and_through_the_merge(void **state)
{
    struct sources *sources = forked_project(*state);

    made_commit("squash", "third");
    made_forge("squash", 7);

    struct forge_source forge = *sources->forge;

    forge.acceptances = seven_accepts;
    sources->forge = &forge;
    sources->data = *state;
    sources->store = NULL;
    assert_int_equal(acceptances_for(sources, (struct provenance){ .sha = "work", .pr = 7 }), 1);
    assert_int_equal(acceptances_for(sources, (struct provenance){ .sha = "work", .pr = 8 }), 0);
    assert_int_equal(
        acceptances_for(sources, (struct provenance){ .sha = "squash", .branch = "main" }), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_base_follows_from_what_is_under_test_with_no_store),
        ARENA_TEST(a_base_that_does_not_exist_is_refused),
        ARENA_TEST(a_shallow_clone_learns_its_base_and_policy_from_the_forge),
        ARENA_TEST(the_baseline_is_the_bases_ancestors_in_commit_order),
        ARENA_TEST(with_no_ancestry_the_baseline_goes_by_time_and_says_so),
        ARENA_TEST(the_base_branch_is_not_judged_by_a_requests_runs_of_its_commit),
        ARENA_TEST(an_acceptance_goes_where_its_request_does),
        ARENA_TEST(a_subject_counts_only_where_the_forge_confirms_the_merge),
        ARENA_TEST(a_request_adds_suites_and_changes_none),
        ARENA_TEST(comments_accept_with_no_store_and_through_the_merge),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
