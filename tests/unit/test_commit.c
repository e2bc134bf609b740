#include "ci/commit.h"
#include "ci/git.h"
#include "tests/unit/support/unit.h"

static void a_message_names_the_pull_request_that_it_merges(void **state)
{
    static const struct {
        const char *message;
        int pr;
    } cases[] = {
        { "Merge pull request #12 from acme/feature\n\nFix (#3)", 12 },
        { "Sort faster (#9) (#13)\r\n\r\n* first try", 13 },
        { "Merge branch 'a' into 'main'\n\nCloses #2\n\nSee merge request acme/widget!14\n", 14 },
        { "Sort faster (!15)", 15 },
        { "Merged PR 16: Sort faster", 16 },
        { "Revert \"Sort faster (#13)\"", 0 },
        { "Fix (#13) again", 0 },
        { "Sort faster (#99999999999999999999)", 0 },
        { "(", 0 },
        { NULL, 0 },
    };
    struct commit commit;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        commit_read_message(*state, cases[i].message, &commit);
        assert_int_equal(commit.merged_pr, cases[i].pr);
    }
    commit_read_message(*state, cases[1].message, &commit);
    assert_string_equal(commit.subject, "Sort faster (#9) (#13)");
}

static void children_come_before_parents_whatever_their_dates(void **state)
{
    static const char *const listed[][2] = {
        { "merge", "main side" }, { "main", "fork" }, { "fork", "root" },
        { "root", "unlisted" },   { "side", "fork" },
    };
    struct commits commits = { 0 };
    struct strings order = { 0 };

    for (size_t i = 0; i < COUNT_OF(listed); i++)
        *ARENA_PUSH(*state, commits.items, commits.count) =
            (struct commit){ .sha = listed[i][0],
                             .parents = text_split(*state, listed[i][1], ' ') };
    commits_order(*state, &commits);
    for (size_t i = 0; i < commits.count; i++)
        strings_add(*state, &order, commits.items[i].sha);
    assert_string_equal(strings_join(*state, &order, " "), "merge main side fork root");
}

static void a_clone_url_names_its_repository(void **state)
{
    static const char *const cases[][2] = {
        { "https://forge.invalid/acme/widget.git/", "acme/widget" },
        { "https://user:p/a@ss@forge.invalid:8443/acme/widget?token=x", "acme/widget" },
        { "git@forge.invalid:acme/tools/widget.git", "acme/tools/widget" },
        { "ssh://git@forge.invalid:22/acme/widget", "acme/widget" },
        { "alias:acme/widget", "acme/widget" },
        { "https://org@forge.invalid/org/acme/_git/widget", "acme/widget" },
        { "git@forge.invalid:v3/org/acme/widget", "acme/widget" },
        { "file:///srv/git/widget.git", "widget" },
        { "../widget/.git", "widget" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(git_repo_name_of_url(*state, cases[i][0]), cases[i][1]);
    assert_null(git_repo_name_of_url(*state, "https://user:secret@forge.invalid"));
    assert_null(git_repo_name_of_url(*state, ".."));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_message_names_the_pull_request_that_it_merges),
        ARENA_TEST(children_come_before_parents_whatever_their_dates),
        ARENA_TEST(a_clone_url_names_its_repository),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
