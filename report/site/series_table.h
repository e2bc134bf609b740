/* A site's tables of series, with the latest value, noise and last change of each. */
#ifndef REPORT_SITE_SERIES_TABLE_H
#define REPORT_SITE_SERIES_TABLE_H

#include "report/site/builder.h"

enum series_look { WITH_SPARKLINES, WITH_CHARTS };

void site_add_all_series(const struct site_builder *site, struct node *parent,
                         enum series_look look);

/* Adds a section, unless no series has a known noise. */
void site_add_noisiest(const struct site_builder *site, struct node *root);

#endif
