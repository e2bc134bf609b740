/* Numbers to and from text, the same in every locale. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buf.h"

/* The whole text as a finite decimal number, or as an integer. No blanks are skipped. */
bool number_parse(const char *text, double *out);
bool integer_parse(const char *text, int64_t *out);

/* A finite value in few digits that read back bit for bit; valid in JSON, CSV and SQL. */
void number_add(struct buf *out, double value);
void integer_add(struct buf *out, int64_t value);

/* For people: three digits in a fitting unit ("1.52 ms", "4.00 KiB"); "-" if not finite. */
const char *number_with_unit(struct arena *arena, double value, const char *unit);

#endif
