/* Reads the profiles of a verdict's two sides, from their files or from the store. */
#include "cli/profiles.h"

#include "ci/git.h"
#include "explain/profile_json.h"
#include "gate/runs.h"
#include "store/profiles.h"

/* The stored profiles to ask for, and whose each will be. */
struct requests {
    struct profile_request *items;
    size_t count;
    struct recipient {
        struct attachments *side;
        const struct row *row;
    } * recipients;
    size_t recipient_count;
};

static bool has_name_in(const struct row *row, const void *names)
{
    return map_get(names, row->name, NULL);
}

static struct observations observations_of(struct arena *arena, const struct judgement *judgement,
                                           bool slowdowns_only)
{
    struct observations observations = { .base = judgement->base, .head = judgement->head };
    struct map names = { 0 };

    for (size_t i = 0; i < judgement->verdict.count; i++) {
        const struct result *result = &judgement->verdict.results[i];

        if (result_is_flagged(result))
            *ARENA_PUSH(arena, observations.slowdowns, observations.slowdown_count) =
                (struct slowdown){ result->row, result->finding.base, result->finding.head,
                                   result->finding.status == STATUS_REGRESSED };
    }
    if (!slowdowns_only)
        return observations;
    for (size_t i = 0; i < observations.slowdown_count; i++)
        map_put(arena, &names, observations.slowdowns[i].row->name, i);
    observations.base = rows_filter(arena, &judgement->base, has_name_in, &names);
    observations.head = rows_filter(arena, &judgement->head, has_name_in, &names);
    return observations;
}

static void add_request(struct arena *arena, struct requests *wanted,
                        struct profile_request request, struct recipient recipient)
{
    if (request.count == 0)
        return;
    *ARENA_PUSH(arena, wanted->items, wanted->count) = request;
    *ARENA_PUSH(arena, wanted->recipients, wanted->recipient_count) = recipient;
}

/* A benchmark's worst result stands for it, and lists the runs that it was judged by. */
static struct requests requests_for(struct arena *arena, const struct judgement *judgement,
                                    bool is_head_stored, struct evidence *evidence)
{
    bool slowdowns_only = evidence->slowdowns_only;
    struct requests wanted = { 0 };
    struct map seen = { 0 };

    for (size_t i = 0; i < judgement->verdict.count; i++) {
        const struct result *result = &judgement->verdict.results[i];
        size_t known = seen.count;

        if (result->head.count == 0 || (slowdowns_only && !result_is_flagged(result)) ||
            map_intern(arena, &seen, benchmark_key(arena, result->row)) < known)
            continue;
        add_request(arena, &wanted,
                    (struct profile_request){ result->past.items, result->past.count },
                    (struct recipient){ &evidence->base, result->row });
        if (is_head_stored)
            add_request(arena, &wanted,
                        (struct profile_request){ result->head.items, result->head.count },
                        (struct recipient){ &evidence->head, result->row });
    }
    /* A benchmark with no gated metric may have profiles too. */
    for (size_t i = judgement->head.count; is_head_stored && !slowdowns_only && i-- > 0;) {
        const struct row *row = &judgement->head.items[i];
        size_t known = seen.count;

        if (map_intern(arena, &seen, benchmark_key(arena, row)) == known)
            add_request(arena, &wanted,
                        (struct profile_request){
                            arena_copy(arena, &row, 1, sizeof(const struct row *)), 1 },
                        (struct recipient){ &evidence->head, row });
    }
    return wanted;
}

static bool read_stored(struct context *context, const char *repo, const struct requests *wanted,
                        struct error *err)
{
    struct arena *arena = context->arena;
    struct found_profiles found;
    struct store *store;

    if (wanted->count == 0)
        return true;
    if (!context_store(context, &store, err) ||
        !store_read_profiles(store, arena, repo, wanted->items, wanted->count, &found, err))
        return false;
    for (size_t i = 0; i < found.count; i++) {
        const struct recipient *recipient = &wanted->recipients[found.items[i].request];
        const struct provenance *run = found.items[i].row->run;
        struct attachments *side = recipient->side;
        struct attachment *attachment = ARENA_PUSH(arena, side->items, side->count);

        attachment->row = recipient->row;
        if (!profile_from_json(arena, arena_printf(arena, "run %s", run->run_id),
                               found.items[i].content, &attachment->profile, err))
            return false;
    }
    return true;
}

static bool read_beside(struct context *context, const struct strings *paths,
                        const struct rows *rows, struct attachments *out, struct error *err)
{
    return profiles_collect(context, paths, &(struct strings){ 0 }, rows, out, err);
}

bool gather_evidence(struct context *context, const struct judgement *judgement,
                     const struct strings *head_paths, struct evidence *evidence, struct error *err)
{
    const char *base_path = judgement->verdict.base.label;
    const char *head_path = judgement->verdict.head.label;

    evidence->results = observations_of(context->arena, judgement, evidence->slowdowns_only);
    if (base_path && head_path)
        return read_beside(context, &(struct strings){ &base_path, 1 }, &judgement->base,
                           &evidence->base, err) &&
               read_beside(context, &(struct strings){ &head_path, 1 }, &judgement->head,
                           &evidence->head, err);
    if (!read_beside(context, head_paths, &judgement->head, &evidence->head, err))
        return false;
    if (!context->store || (head_paths->count && evidence->head.count == 0))
        return true;

    struct requests wanted =
        requests_for(context->arena, judgement, head_paths->count == 0, evidence);

    if (!read_stored(context, judgement->run.repo, &wanted, err))
        return false;
    if (evidence->head.count && judgement->verdict.base.sha && judgement->run.sha)
        evidence->source.changed = changed_lines_parse(
            context->arena,
            git_diff(context->arena, judgement->verdict.base.sha, judgement->run.sha));
    return true;
}
