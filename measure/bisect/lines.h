/* The commits that a search goes along, from the repository in `top`. */
#ifndef MEASURE_BISECT_LINES_H
#define MEASURE_BISECT_LINES_H

#include "measure/bisect/search.h"

/* `from`, which is an ancestor of `to`, and on to that, by first parents wherever they lead back.
 */
bool line_between(struct arena *arena, const char *top, const char *from, const char *to,
                  struct strings *out, struct error *err);

/* As a search_judge's `branches`. One that shares no history with `onto` is left out. */
bool lines_merged(struct arena *arena, const char *top, const char *onto, const char *commit,
                  struct commit_lines *out, struct error *err);

/* Lists the commits of the stretches as the candidates, with their subjects and authors. */
bool bisection_name_candidates(struct arena *arena, const char *top, struct bisection *bisection,
                               struct error *err);

#endif
