/* The steps before and after the series are judged, which hold whatever method judges them. */
#ifndef GATE_CONCLUSION_H
#define GATE_CONCLUSION_H

#include "gate/input.h"

/* The series under test, each with its past and its treatment. */
struct series_set series_to_judge(struct arena *arena, const struct gate_input *input);

/*
 * Takes a verdict that has its sides and a result for each judged series. Adds what failed or was
 * not compared, and then the outcome, the next step and the notes.
 */
void verdict_conclude(struct arena *arena, const struct gate_input *input,
                      const struct series_set *set, struct verdict *verdict);

#endif
