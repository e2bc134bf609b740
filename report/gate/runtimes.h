/* Two runtimes side by side as text, JSON and Markdown. */
#ifndef REPORT_GATE_RUNTIMES_H
#define REPORT_GATE_RUNTIMES_H

#include "base/buf.h"
#include "gate/runtimes.h"

void report_runtimes_text(const struct runtime_comparison *comparison, bool coloured,
                          struct buf *out);
void report_runtimes_json(const struct runtime_comparison *comparison, struct buf *out);
void report_runtimes_markdown(const struct runtime_comparison *comparison, struct buf *out);

#endif
