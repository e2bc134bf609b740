#include "base/decimal.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/arena.h"

/* Nineteen digits always fit 64 bits, and so does ten to that power. */
enum { EXACT_DIGITS = 19, LARGEST_EXPONENT = 100000 };

static const double powers_of_ten[] = { 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                        1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                        1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };

/* Appends the digits to `number`, which wraps round when there are too many. */
static const char *take_digits(const char *at, const char *end, uint64_t *number)
{
    uint64_t sum = *number;

    for (; at < end && *at >= '0' && *at <= '9'; at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    *number = sum;
    return at;
}

static const char *take_exponent(const char *at, const char *end, long *exponent)
{
    bool is_negative = at < end && *at == '-';
    const char *first = at + (is_negative || (at < end && *at == '+'));
    long size = 0;

    for (at = first; at < end && *at >= '0' && *at <= '9'; at++)
        if (size < LARGEST_EXPONENT)
            size = size * 10 + (*at - '0');
    *exponent += is_negative ? -size : size;
    return at == first ? NULL : at;
}

/* False where only strtod can round correctly. */
static bool convert_exactly(uint64_t digits, long exponent, double *value)
{
    /* One operation on two exact doubles rounds once, as it should. */
    if (digits <= UINT64_C(1) << 53 && labs(exponent) < (long)COUNT_OF(powers_of_ten)) {
        double power = powers_of_ten[labs(exponent)];

        *value = exponent < 0 ? (double)digits / power : (double)digits * power;
        return true;
    }
#ifdef __SIZEOF_INT128__
    /* A quotient of 63 or 64 bits, its last bit set for any remainder, rounds once as well. */
    if (digits != 0 && exponent <= 0 && exponent >= -EXACT_DIGITS) {
        uint64_t divisor = (uint64_t)powers_of_ten[-exponent];
        int shift = 63 + __builtin_clzll(digits) - __builtin_clzll(divisor);
        __uint128_t dividend = (__uint128_t)digits << shift;
        uint64_t quotient = (uint64_t)(dividend / divisor);

        *value = ldexp((double)(quotient | ((__uint128_t)quotient * divisor != dividend)), -shift);
        return true;
    }
#endif
    return false;
}

static double convert_slowly(const char *start, const char *end)
{
    struct arena scratch = { 0 };
    double value = strtod(arena_strndup(&scratch, start, (size_t)(end - start)), NULL);

    arena_release(&scratch);
    return value;
}

const char *decimal_read(const char *at, const char *end, double *value)
{
    bool is_negative = at < end && *at == '-';
    const char *first = at + is_negative;
    uint64_t digits = 0;
    long exponent = 0;

    at = take_digits(first, end, &digits);
    if (at == first || (*first == '0' && at - first > 1))
        return NULL;

    long digit_count = *first == '0' ? 0 : at - first;

    if (at < end && *at == '.') {
        const char *fraction = at + 1;

        at = take_digits(fraction, end, &digits);
        if (at == fraction)
            return NULL;
        exponent = fraction - at;
        digit_count += at - fraction;
    }
    if (at < end && (*at == 'e' || *at == 'E'))
        at = take_exponent(at + 1, end, &exponent);
    if (at && value) {
        if (digit_count > EXACT_DIGITS || !convert_exactly(digits, exponent, value))
            *value = convert_slowly(first, at);
        *value = is_negative ? -*value : *value;
    }
    return at;
}
