/* What mitata's console and Markdown output share. Neither has samples or a median. */
#ifndef INGESTER_FORMATS_MITATA_PRINTED_H
#define INGESTER_FORMATS_MITATA_PRINTED_H

#include "ingester/measure.h"
#include "ingester/scan.h"

#define MITATA_BULLET "• "
/* The failed benchmark of a crash outside any group. */
#define MITATA_RUN "mitata run"

/*
 * Takes in the line if it is one of those above a table, "cpu: ..." and "runtime: ...". Offer every
 * line, so that `title`, which starts as NULL, can follow what the script prints above them.
 */
bool mitata_read_preamble(struct reader *reader, const char *line, const char **title);

/* "node v20.20.2 (x64-linux)", where the "v" or the whole version may be missing. */
void mitata_read_runtime(struct reader *reader, const char *text);

/* `group` may be NULL. Returns the whole name. */
const char *mitata_begin(struct reader *reader, const char *group, const char *name);

/* Takes a time or a size with its unit, such as "1.25 µs" or "1'250 ns". */
bool mitata_scan_figure(struct scan *scan, const char *metric, struct measure *out);

/* The same, and adds it to the current benchmark. */
bool mitata_add_figure(struct reader *reader, struct scan *scan, const char *metric);

/* Whether the line is a sign that the script died. Each runtime has its own for an exception. */
bool mitata_is_crash(const char *line);

#endif
