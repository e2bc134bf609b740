/* Decimal numbers in JSON's grammar, read exactly, and in the usual cases without strtod. */
#ifndef BASE_DECIMAL_H
#define BASE_DECIMAL_H

/*
 * Reads the number that starts at `at` and gives its end, or NULL when none starts there. Nothing
 * from `end` on is touched. With a NULL `value` it only finds the end. Overflow gives infinity.
 */
const char *decimal_read(const char *at, const char *end, double *value);

#endif
