/* What people pass by mistake for a report, and what to pass instead. */
#ifndef INGESTER_HINTS_H
#define INGESTER_HINTS_H

#define FORMATS_HINT "\"benchgate formats\" lists the formats and how to produce each"

/* Each gives a hint, or NULL for something that is not known. */
const char *hint_for_text(const char *text);
const char *hint_for_path(const char *path);

#endif
