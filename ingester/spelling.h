/*
 * Numbers and dates as spreadsheets and people write them. "1,234" and "01/02/2024" can each be
 * read in two ways, so the other cells of the same file decide, and without them nothing does.
 */
#ifndef INGESTER_SPELLING_H
#define INGESTER_SPELLING_H

#include <stdint.h>

#include "base/error.h"

/* A file's conventions, as a set of these bits. One is known when just one of its pair is set. */
enum { DECIMAL_POINT = 1, DECIMAL_COMMA = 2, DAY_FIRST = 4, MONTH_FIRST = 8 };

enum spelling { SPELLING_VALID, SPELLING_INVALID, SPELLING_AMBIGUOUS };

enum spelling spelling_read_number(const char *text, unsigned conventions, double *out);
enum spelling spelling_read_time(const char *text, unsigned conventions, int64_t *out);

/* What the last digit stands for in a number that was read as `value`: 0.01 for "1.234,50". */
double spelling_last_digit(const char *text, double value);

/* The convention that a text proves, or 0. */
unsigned spelling_convention_of_number(const char *text);
unsigned spelling_convention_of_time(const char *text);

#endif
