/* A surveyed history as the commands `changes` and `history` print it. */
#ifndef REPORT_GATE_SURVEY_H
#define REPORT_GATE_SURVEY_H

#include "base/json_writer.h"
#include "report/gate/phrases.h"
#include "trends/changes.h"

struct terminal {
    bool coloured;
    size_t columns;
};

void report_changes_text(const struct survey *survey, bool coloured, struct buf *out);
void report_changes_json(const struct survey *survey, struct buf *out);

/* A chart and every run of each series; or, for many series, one line each. */
void report_history_text(const struct survey *survey, struct terminal terminal, struct buf *out);
void report_history_overview(const struct survey *survey, struct terminal terminal,
                             struct buf *out);
void report_history_json(const struct survey *survey, struct buf *out);
void report_history_csv(const struct survey *survey, struct buf *out);

/* What these reports and the HTML page share. */

struct distinctions distinctions_of_traces(const struct traces *traces);

/* The commit in short, else the run's id; and the day of the run. */
const char *phrase_commit(struct arena *arena, const struct provenance *run);
const char *phrase_day(struct arena *arena, const struct provenance *run);

/* What changed: a series, or "whole suite: 18 of 20 series". */
const char *phrase_subject(struct arena *arena, const struct change *change,
                           const struct distinctions *distinctions);

/* "step ×1.25 (worse)"; and a clause for each thing that changed along with it. */
const char *phrase_change(struct arena *arena, const struct change *change);
struct strings phrase_coincidences(struct arena *arena, const struct change *change);

/* The change that begins with the trace's point, or NULL. */
const struct change *change_at_point(const struct survey *survey, size_t trace, size_t point);

/* The fields that name a series, and those of a change, into the object that is open. */
void put_trace_fields(struct json_writer *json, const struct trace *trace);
void put_change_fields(struct json_writer *json, const struct change *change);

#endif
