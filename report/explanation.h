/* Where to look, for people. */
#ifndef REPORT_EXPLANATION_H
#define REPORT_EXPLANATION_H

#include "explain/explanation.h"
#include "report/document/document.h"

struct node *explanation_document(struct arena *arena, const struct explanation *explanation);

#endif
