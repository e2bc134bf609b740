#include "cli/branch.h"

#include "ci/git.h"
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

bool context_read_branch_file(struct context *context, const char *path,
                              const struct history_filter *filter, const struct extent *extent,
                              struct branch *out, struct error *err)
{
    struct ingested input;
    struct sources sources;

    if (!context_read(context, &(struct strings){ &path, 1 }, &input, err) ||
        !context_sources(context, &sources, err))
        return false;

    struct rows rows = history_filtered(context->arena, &input.rows, filter);

    if (!branch_of_rows(&sources, &rows, extent, out, err))
        return false;
    commit_log_add(context->arena, &out->log, &input.commits);
    return true;
}

bool context_describe_commits(struct context *context, const struct rows *const *sides,
                              size_t count, struct commit_log *out, struct error *err)
{
    enum { MOST_ANCESTORS = 2000 };
    struct arena *arena = context->arena;
    struct strings undescribed = { 0 };
    struct commits recorded = { 0 };
    struct map seen = { 0 };

    *out = (struct commit_log){ 0 };
    for (size_t side = 0; side < count; side++) {
        const struct rows *rows = sides[side];
        const char *tip = rows->count ? rows->items[rows->count - 1].run->sha : NULL;

        if (tip && !commit_log_find(out, tip)) {
            struct commits ancestors = git_ancestors(arena, tip, MOST_ANCESTORS);

            commit_log_add(arena, out, &ancestors);
        }
        for (const struct row *row = rows->items; tip && row < rows->items + rows->count; row++)
            if (row->run->sha && !commit_log_find(out, row->run->sha) &&
                map_intern(arena, &seen, row->run->sha) == undescribed.count)
                strings_add(arena, &undescribed, row->run->sha);
    }
    if (undescribed.count && context->store && context->environment &&
        !store_read_commits(context->store, arena, context->environment->run.repo, &undescribed,
                            &recorded, err))
        return false;
    commit_log_add(arena, out, &recorded);
    return true;
}

bool context_range(struct context *context, const char *from, const char *to, struct range *out,
                   struct error *err)
{
    struct sources sources;

    return context_sources(context, &sources, err) &&
           range_parse(context->arena, sources.git, from, to, out, err);
}
