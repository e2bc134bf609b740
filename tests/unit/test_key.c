#include "tests/unit/support/unit.h"

#include "base/key.h"

static void keys_differ_wherever_their_parts_do(void **state)
{
    struct map map = { 0 };

    assert_int_equal(KEY_INTERN(*state, &map, "a b", "c"), 0);
    assert_int_equal(KEY_INTERN(*state, &map, "a", "b c"), 1);
    assert_int_equal(KEY_INTERN(*state, &map, "a\nb", "c"), 2);
    assert_int_equal(KEY_INTERN(*state, &map, "a", "b\nc"), 3);
    assert_int_equal(KEY_INTERN(*state, &map, "a", ""), 4);
    assert_int_equal(KEY_INTERN(*state, &map, "a", NULL), 5);
    assert_int_equal(KEY_INTERN(*state, &map, "a"), 6);
    assert_int_equal(map_intern(*state, &map, ARENA_KEY(*state, "a", "b c")), 1);
}

static void each_number_has_a_key_of_its_own(void **state)
{
    enum { REACH = 5000 };
    struct map map = { 0 };
    struct buf key = { 0 };

    for (int pass = 0; pass < 2; pass++)
        for (int number = -REACH; number < REACH; number++) {
            KEY_OF(&key, "a run with a long name");
            assert_int_equal(map_intern(*state, &map, key_add_number(&key, number)),
                             number + REACH);
        }
    buf_release(&key);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(keys_differ_wherever_their_parts_do),
        ARENA_TEST(each_number_has_a_key_of_its_own),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
