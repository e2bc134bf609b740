#include "gate/paired/comparison.h"

#include "base/timestamp.h"
#include "gate/engine.h"
#include "gate/paired/paired.h"

enum {
    /* Once the verdict is a failure, the other series get as many rounds again, and at least these.
     */
    ROUNDS_TO_FINISH = 20,
    /* Most rounds decide whether a benchmark fails or is missing, so there must be some. */
    ROUNDS_AFTER_FAILURE = 9,
    ROUNDS_WHEN_UNEVEN = 20
};

static struct rounds no_rounds(struct arena *arena, const char *side, const struct host *host)
{
    struct provenance *run = ARENA_NEW(arena, struct provenance);

    *run = (struct provenance){ .run_id = side, .run_attempt = 1, .run_at = timestamp_now() };
    return (struct rounds){ .run = run, .host = host };
}

struct comparison comparison_start(struct arena *arena, const struct policy *policy,
                                   const struct host *host)
{
    return (struct comparison){ .arena = arena,
                                .policy = policy,
                                .sharing = 1,
                                .base = no_rounds(arena, "base", host),
                                .head = no_rounds(arena, "head", host) };
}

bool comparison_add(struct comparison *comparison, const struct rows *base, const struct rows *head,
                    const struct rows *asked)
{
    bool keeps_base = rounds_add(comparison->arena, &comparison->base, base);

    (void)asked;
    return rounds_add(comparison->arena, &comparison->head, head) || keeps_base;
}

static struct verdict look(struct arena *arena, const struct comparison *comparison, bool is_last)
{
    struct rows base = rounds_rows(arena, &comparison->base, &comparison->head);
    struct rows head = rounds_rows(arena, &comparison->head, &comparison->base);

    return gate_judge(arena, &(struct trial){ .base = &base,
                                              .head = &head,
                                              .policy = comparison->policy,
                                              .acceptances = comparison->acceptances,
                                              .judge = judge_paired,
                                              .judge_data = &is_last });
}

static size_t fewest_rounds(struct arena *scratch, const struct comparison *comparison)
{
    if (rounds_unevenness(scratch, &comparison->base) ||
        rounds_unevenness(scratch, &comparison->head))
        return ROUNDS_WHEN_UNEVEN;
    return comparison->base.has_failures || comparison->head.has_failures ? ROUNDS_AFTER_FAILURE
                                                                          : 1;
}

bool comparison_is_settled(struct comparison *comparison, struct arena *arena,
                           struct rows *undecided)
{
    struct verdict verdict = look(arena, comparison, false);
    size_t rounds = comparison->head.played;

    for (size_t i = 0; i < verdict.count; i++)
        if (verdict.results[i].finding.status == STATUS_SUSPECT && !verdict.results[i].warn_only)
            rows_add(arena, undecided, verdict.results[i].row);
    if (rounds < fewest_rounds(arena, comparison))
        return false;
    if (verdict.outcome != OUTCOME_FAIL) {
        comparison->failing_since = 0;
        return undecided->count == 0;
    }
    if (comparison->failing_since == 0)
        comparison->failing_since = rounds;
    return undecided->count == 0 ||
           (rounds >= 2 * comparison->failing_since && rounds >= ROUNDS_TO_FINISH);
}

static void note_unevenness(struct arena *arena, const struct rounds *rounds, const char *side,
                            struct verdict *verdict)
{
    const char *uneven = rounds_unevenness(arena, rounds);

    if (uneven)
        strings_note(arena, &verdict->notes, "the %s command %s; most rounds decide", side, uneven);
}

struct verdict comparison_verdict(const struct comparison *comparison)
{
    struct verdict verdict = look(comparison->arena, comparison, true);

    verdict.base.round_count = verdict.head.round_count = comparison->head.played;
    note_unevenness(comparison->arena, &comparison->base, "base", &verdict);
    note_unevenness(comparison->arena, &comparison->head, "head", &verdict);
    if (comparison->head.played == 0)
        verdict.outcome = OUTCOME_INCONCLUSIVE;
    if (verdict.outcome == OUTCOME_NO_BASELINE)
        verdict.next_step = "have both commands report the same benchmarks, on the same runtime";
    if (verdict.outcome == OUTCOME_FAIL && verdict.by_status[STATUS_FAILED] == 0 &&
        verdict.by_status[STATUS_REGRESSED] > 0)
        verdict.next_step = "mend the slowdown or, if it is intended, allow it with a [rule]";
    return verdict;
}
