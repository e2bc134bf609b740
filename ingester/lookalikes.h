/* What people pass by mistake for a report, and what to pass instead. */
#ifndef INGESTER_LOOKALIKES_H
#define INGESTER_LOOKALIKES_H

#define FORMATS_HINT "\"benchgate formats\" lists the formats and how to produce each"

/* Each gives a hint, or NULL for something that is not known. */
const char *lookalike_of_text(const char *text);
const char *lookalike_of_path(const char *path);

#endif
