#include "gate/paired/comparison.h"

#include "base/timestamp.h"
#include "gate/engine.h"
#include "gate/paired/paired.h"

/* Where a benchmark fails or is missing in some rounds only, most of this many decide. */
enum { ROUNDS_WHEN_UNEVEN = 9 };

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

static void note_benchmarks(struct arena *arena, const struct rows *rows, struct map *benchmarks)
{
    struct buf key = { 0 };

    for (size_t i = 0; i < rows->count; i++)
        map_intern(arena, benchmarks, row_key(&key, &rows->items[i], KEY_BENCHMARK));
    buf_release(&key);
}

bool comparison_add(struct comparison *comparison, const struct rows *base, const struct rows *head,
                    const struct rows *asked)
{
    struct arena scratch = { 0 };
    struct map ran = { 0 };
    /* A filter may select more or fewer than were asked for, so go by what either side gave. */
    const struct map *benchmarks = asked ? &ran : NULL;

    if (asked) {
        note_benchmarks(&scratch, base, &ran);
        note_benchmarks(&scratch, head, &ran);
    }

    bool keeps_base = rounds_add(comparison->arena, &comparison->base, base, benchmarks);
    bool keeps_head = rounds_add(comparison->arena, &comparison->head, head, benchmarks);

    arena_release(&scratch);
    return keeps_base || keeps_head;
}

/* Those of `rows` whose benchmark `others` lack. `names` gets each such benchmark once. */
static struct rows rows_not_in(struct arena *arena, const struct rows *rows,
                               const struct rows *others, struct strings *names)
{
    struct map known = { 0 };
    struct map seen = { 0 };
    struct rows lacking = { 0 };
    struct buf buffer = { 0 };

    note_benchmarks(arena, others, &known);
    for (size_t i = 0; i < rows->count; i++) {
        const char *key = row_key(&buffer, &rows->items[i], KEY_BENCHMARK);

        if (map_get(&known, key, NULL) || row_is_failure(&rows->items[i]))
            continue;
        rows_add(arena, &lacking, &rows->items[i]);
        if (map_intern(arena, &seen, key) == names->count)
            strings_add(arena, names, rows->items[i].name);
    }
    buf_release(&buffer);
    return lacking;
}

/*
 * Adds to `base` what the head has removed, which is then missing. If it has added as many
 * benchmarks, they count as renamed, since the new ones were compared; that gives a note.
 */
static const char *add_removed(struct arena *arena, const struct comparison *comparison,
                               struct rows *base)
{
    struct strings gone = { 0 };
    struct strings added = { 0 };
    struct rows removed = rows_not_in(arena, &comparison->base_own, base, &gone);

    if (gone.count == 0)
        return NULL;
    rows_not_in(arena, base, &comparison->base_own, &added);
    if (added.count >= gone.count)
        return arena_printf(arena, "the head no longer has %s; %s was compared instead",
                            strings_join(arena, &gone, ", "), strings_join(arena, &added, ", "));
    for (size_t i = 0; i < removed.count; i++) {
        struct row *row = rows_add(arena, base, &removed.items[i]);

        row->run = comparison->base.run;
        row->host = comparison->base.host;
    }
    return NULL;
}

static struct verdict look(struct arena *arena, const struct comparison *comparison, bool is_last)
{
    struct rows base = rounds_rows(arena, &comparison->base, &comparison->head);
    struct rows head = rounds_rows(arena, &comparison->head, &comparison->base);
    struct paired_look paired = { &comparison->base, &comparison->head, comparison->sharing,
                                  is_last };
    const char *renamed = is_last && base.count ? add_removed(arena, comparison, &base) : NULL;
    struct verdict verdict =
        gate_judge(arena, &(struct gate_input){ .base = &base,
                                                .head = &head,
                                                .policy = comparison->policy,
                                                .acceptances = comparison->acceptances,
                                                .reads_comments = comparison->reads_comments,
                                                .judge = judge_paired,
                                                .judge_data = &paired });

    if (renamed)
        strings_add(arena, &verdict.notes, renamed);
    return verdict;
}

static size_t fewest_whole_rounds(struct arena *scratch, const struct comparison *comparison)
{
    if (rounds_unevenness(scratch, &comparison->base) ||
        rounds_unevenness(scratch, &comparison->head))
        return ROUNDS_WHEN_UNEVEN;
    return comparison->base.has_failures || comparison->head.has_failures ? PAIRED_ROUNDS_TO_FLAG
                                                                          : PAIRED_ROUNDS_TO_DECIDE;
}

static void add_undecided(struct arena *arena, const struct result *result, struct rows *undecided)
{
    rows_add(arena, undecided, result->row);
    /* Under an alias the base knows it by another name. */
    if (result->past.count && !text_equal(result->past.items[0]->name, result->row->name))
        rows_add(arena, undecided, result->past.items[0]);
}

bool comparison_is_settled(struct comparison *comparison, struct arena *arena,
                           struct rows *undecided)
{
    size_t rounds = comparison->head.played;

    if (rounds < fewest_whole_rounds(arena, comparison))
        return false;

    struct verdict verdict = look(arena, comparison, false);

    for (size_t i = 0; i < verdict.count; i++)
        if (verdict.results[i].finding.status == STATUS_SUSPECT && !verdict.results[i].warn_only)
            add_undecided(arena, &verdict.results[i], undecided);
    if (verdict.outcome != OUTCOME_FAIL)
        comparison->failing_since = 0;
    else if (comparison->failing_since == 0)
        comparison->failing_since = rounds;
    /* Once the verdict is a failure, the other series get only as many rounds again. */
    return undecided->count == 0 ||
           (comparison->failing_since && rounds >= 2 * comparison->failing_since);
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

    const struct result *regressed = verdict_worst(&verdict, STATUS_REGRESSED);

    /* Left to itself, `accept` would go by the stored history, which sees less than the rounds. */
    if (comparison->has_store && regressed && !verdict_counting(&verdict, STATUS_FAILED) &&
        !text_equal(regressed->finding.method, "budget"))
        verdict.next_step = "mend the slowdown or, if it is intended, run \"benchgate accept "
                            "--scenario NAME --ratio RATIO --reason TEXT\"";
    return verdict;
}
