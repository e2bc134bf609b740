/* cmocka, with an arena for each test. */
#ifndef TESTS_UNIT_SUPPORT_UNIT_H
#define TESTS_UNIT_SUPPORT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

/* Lists a test whose `*state` is a struct arena, released when the test ends. */
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, unit_open_arena, unit_close_arena)

int unit_open_arena(void **state);
int unit_close_arena(void **state);

/* cmocka's own comparison rounds to float. */
#define assert_near(actual, expected, tolerance)                                                   \
    unit_check_near(actual, expected, tolerance, __FILE__, __LINE__)
void unit_check_near(double actual, double expected, double tolerance, const char *file, int line);

/* Compares the full message, and clears the error. */
void assert_error(struct error *err, const char *message);

#endif
