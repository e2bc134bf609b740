/* A replayed history as text and as JSON. Both say the same. */
#ifndef REPORT_GATE_BACKTEST_H
#define REPORT_GATE_BACKTEST_H

#include "gate/backtest.h"

void report_backtest_text(const struct backtest *backtest, bool coloured, struct buf *out);
void report_backtest_json(const struct backtest *backtest, struct buf *out);

#endif
