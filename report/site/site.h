/* A branch's history as static pages. */
#ifndef REPORT_SITE_SITE_H
#define REPORT_SITE_SITE_H

#include "base/owned_folder.h"
#include "base/regression.h"
#include "gate/runtime_pairs.h"
#include "trends/branch.h"
#include "trends/overview.h"

struct site_content {
    const char *repo; /* may be NULL, as may the next two */
    const char *branch_name;
    const char *commit_url; /* by default, as the runs' addresses have it */
    const struct branch *branch;
    struct trends trends; /* of every series, gated or not */
    struct suite_indexes indexes;
    struct regressions regressions; /* as listed, with the closed; not recorded where ids are 0 */
    struct runtime_comparisons runtimes;
    const struct provenance *runtimes_run; /* of the commit that they are compared at */
    /* Tags, and at the same places their commits. */
    struct strings tag_names;
    struct strings tag_shas;
    int64_t now;
};

struct folder_files site_files(struct arena *arena, const struct site_content *content);

#endif
