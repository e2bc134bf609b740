/* The result of `bisect`. */
#ifndef REPORT_BISECTION_H
#define REPORT_BISECTION_H

#include "base/bisection.h"
#include "report/document/document.h"

struct node *bisection_document(struct arena *arena, const struct bisection *bisection);
void bisection_json(const struct bisection *bisection, struct buf *out);

/* Head over base, that many margins above the estimate. NaN where a value is not positive. */
double worsening_ratio(const struct row *series, const struct worsening *slowdown, double margins);

/* "×1.15 (1.13 to 1.17) in 7 rounds" */
const char *worsening_text(struct arena *arena, const struct row *series,
                           const struct worsening *slowdown);

#endif
