#include "tests/unit/support/unit.h"

#include <math.h>
#include <stdlib.h>

#include <gsl/gsl_errno.h>

int unit_open_arena(void **state)
{
    gsl_set_error_handler_off();
    *state = calloc(1, sizeof(struct arena));
    return *state ? 0 : -1;
}

int unit_close_arena(void **state)
{
    arena_release(*state);
    free(*state);
    return 0;
}

void unit_check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

void assert_error(struct error *err, const char *message)
{
    assert_non_null(err->message);
    assert_string_equal(err->message, message);
    error_clear(err);
}
