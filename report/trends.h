/* A history and its changes, for people and as CSV. */
#ifndef REPORT_TRENDS_H
#define REPORT_TRENDS_H

#include "report/labels.h"
#include "trends/changes.h"

/* Enough for one benchmark's time and allocations on two runtimes. */
enum { MOST_CHARTS = 4 };

struct node *changes_document(struct arena *arena, const struct trends *trends);
void add_changes_table(struct node *parent, const struct trends *trends, bool newest_first);

/* A chart and every run of each series; or, where they are too many for that, one line each. */
struct node *history_document(struct arena *arena, const struct trends *trends);
bool history_is_overview(const struct trends *trends);
void history_csv(const struct trends *trends, struct buf *out);

/* The runs of a timeline, with its bands and changes. More rows may be pushed. */
struct chart_runs timeline_chart(struct arena *arena, const struct trends *trends, size_t index);

struct label_fields timeline_label_fields(const struct timelines *timelines);

/* "this commit", or "one of 63 commits". */
const char *one_of_commits(struct arena *arena, size_t count);

/* "×1.25", or the two levels where there is no ratio. */
const char *change_size_text(struct arena *arena, const struct change *change);
/* "step ×1.25 (worse)", and the same with the changes of environment that came with it. */
const char *change_text(struct arena *arena, const struct change *change);
const char *change_description(struct arena *arena, const struct change *change);
enum tone change_tone(const struct change *change);

#endif
