#include "cli/branch.h"

#include "store/commits.h"

bool context_read_branch(struct context *context, const struct history_query *query,
                         const struct extent *extent, struct branch *out, struct error *err)
{
    struct policy policy;
    struct sources sources;
    struct strings undescribed = { 0 };
    struct commits recorded = { 0 };

    if (!context_policy(context, &policy, err) || !context_sources(context, &sources, err) ||
        !branch_read(&sources, &policy, query, extent, out, err))
        return false;
    for (size_t i = 0; i < out->measured.count; i++) {
        const char *sha = out->measured.items[i].run->sha;

        if (sha && !commit_log_subject(&out->log, sha))
            strings_add(context->arena, &undescribed, sha);
    }
    if (undescribed.count &&
        !store_read_commits(context->store, context->arena, sources.here.run.repo, &undescribed,
                            &recorded, err))
        return false;
    commit_log_add(context->arena, &out->log, &recorded);
    return true;
}

bool context_range(struct context *context, const char *from, const char *to, struct range *out,
                   struct error *err)
{
    struct sources sources;

    return context_sources(context, &sources, err) &&
           range_parse(context->arena, sources.git, from, to, out, err);
}
