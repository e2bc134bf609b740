/* A replayed history for people. */
#ifndef REPORT_BACKTEST_H
#define REPORT_BACKTEST_H

#include "gate/backtest.h"
#include "report/document/document.h"

struct node *backtest_document(struct arena *arena, const struct backtest *backtest);

#endif
