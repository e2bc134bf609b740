/* What several pages of a site show, with links to the benchmarks' pages. */
#ifndef REPORT_SITE_PARTS_H
#define REPORT_SITE_PARTS_H

#include "report/site/builder.h"

/* The page of the benchmark at a commit, from the top; NULL if there is none. */
const char *site_link_to(const struct site_builder *site, const char *source, const char *name,
                         const char *sha);

bool site_is_retired(const struct site_builder *site, const struct timeline *timeline);
const char *site_noise_text(struct arena *arena, double noise);

void site_add_history(struct node *parent, const char *caption, const char *script);
void site_add_regressions(const struct site_builder *site, struct node *parent,
                          struct regressions listed, bool with_links);

/* Newest first. */
void site_add_changes(const struct site_builder *site, struct node *parent, struct changes changes,
                      bool with_links);

struct node *site_add_runtimes_section(const struct site_builder *site, struct node *root,
                                       const char *heading);
void site_add_runtimes(const struct site_builder *site, struct node *section,
                       const struct runtime_comparison *pair);

#endif
