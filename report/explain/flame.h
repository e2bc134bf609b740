/* The flame graph of a ranking, as SVG that flame.js makes zoomable. */
#ifndef REPORT_EXPLAIN_FLAME_H
#define REPORT_EXPLAIN_FLAME_H

#include "base/buf.h"
#include "explain/ranking.h"

/*
 * Callers lie above callees and the heaviest of siblings on the left. Widths are the head's; with
 * a base, the colour says whether the cost grew or shrank beyond sampling noise.
 */
void flame_graph(const struct ranking *ranking, struct buf *out);

#endif
