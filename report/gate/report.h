/* A verdict as text, JSON and Markdown. All three say the same. */
#ifndef REPORT_GATE_REPORT_H
#define REPORT_GATE_REPORT_H

#include "base/buf.h"
#include "gate/verdict.h"

enum { REPORT_SCHEMA_VERSION = 1 };

/* `everything` adds the metrics that are not gated, and leaves no unchanged series out. */
void report_text(const struct verdict *verdict, bool coloured, bool everything, struct buf *out);

void report_json(const struct verdict *verdict, struct buf *out);

/* At most `limit` bytes, of 20,000 or more: rows are left out whole, the least important first. */
void report_markdown(const struct verdict *verdict, size_t limit, struct buf *out);

#endif
