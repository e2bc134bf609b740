/* Results for programs. The keys are a promise: add to them, and never rename or remove one. */
#ifndef REPORT_JSON_JSON_H
#define REPORT_JSON_JSON_H

#include "base/json_writer.h"
#include "base/regression.h"
#include "explain/explanation.h"
#include "gate/backtest.h"
#include "gate/runtimes.h"
#include "trends/diff.h"

void verdict_json(const struct verdict *verdict, struct buf *out);
void runtimes_json(const struct runtime_comparison *comparison, struct buf *out);
void backtest_json(const struct backtest *backtest, struct buf *out);
void changes_json(const struct trends *trends, struct buf *out);
void history_json(const struct trends *trends, struct buf *out);
void regressions_json(const struct regressions *listed, int64_t now, struct buf *out);
void diff_json(const struct diff *diff, struct buf *out);
void explanation_json(struct arena *arena, const struct explanation *explanation, struct buf *out);

/* Every report is an object that starts with its schema's version. */
struct json_writer json_open_report(struct buf *out);
void json_close_report(struct json_writer *json);

/* The keys that name a series, into the object that is open. */
void json_put_series(struct json_writer *json, const struct row *row);
/* The members "counts", "results" and "changes". */
void json_put_counts(struct json_writer *json, const struct verdict *verdict);
void json_put_results(struct json_writer *json, const struct verdict *verdict);
void json_put_changes(struct json_writer *json, const struct changes *changes);

#endif
