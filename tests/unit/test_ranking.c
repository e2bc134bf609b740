#include "tests/unit/support/unit.h"

#include <string.h>

#include "explain/leads.h"

static const char *lead_of(struct arena *arena, const char *base, const char *head,
                           bool is_known_slower)
{
    const struct workload workload = { BASIS_MEASURED, 100, 130, "ns", is_known_slower };
    const char *const texts[SIDES] = { base, head };
    struct profile profiles[SIDES];
    struct strings leads = { 0 };
    struct error err = { 0 };

    for (size_t side = 0; side < SIDES; side++)
        assert_true(profile_parse(arena, "side", texts[side], strlen(texts[side]), NULL, "cpu",
                                  &profiles[side], &err));

    struct ranking ranking = rank_profiles(arena, &profiles[BASE], &profiles[HEAD], &workload,
                                           &(struct source_hints){ 0 });

    leads_add_ranking(arena, &ranking, &leads);
    return leads.items[0];
}

static void a_lone_hot_line_is_named_once_the_machine_is_ruled_out(void **state)
{
    const char *stacks = "main (m.c:3);sum (m.c:9) 1000\n";

    assert_string_equal(lead_of(*state, stacks, stacks, false),
                        "No line of the cpu profile grew beyond sampling noise.");
    assert_string_equal(lead_of(*state, stacks, stacks, true),
                        "A lead, not proof of cause: sum at m.c:9 grew in the cpu profile from "
                        "100 ns/op to 130 ns/op, 100% of all growth.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_lone_hot_line_is_named_once_the_machine_is_ruled_out),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
