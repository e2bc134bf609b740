#ifndef INGESTER_FORMATS_GO_H
#define INGESTER_FORMATS_GO_H

#include "ingester/sample_set.h"
#include "ingester/scan.h"

/* "PACKAGE.NAME". `package` may be NULL. */
const char *go_name(struct arena *arena, const char *package, const char *name);

/* Adds the pairs of value and unit, at least one, that fill the rest of the line. */
bool go_read_pairs(struct scan *scan, struct sample_set *set, const char *name, struct error *err);

/* Reads what `go test -bench` printed. `package` is the one to assume, and may be NULL. */
bool go_read(struct reader *reader, const char *text, const char *package, struct error *err);

#endif
