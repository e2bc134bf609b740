/* Benchmarks that were measured, and have since crashed or been left out for too long for chance.
 */
#include "base/row_key.h"
#include "gate/runs.h"
#include "trends/regressions/review.h"

enum {
    SHORTEST_ABSENCE = 3,
    /* With no other benchmark of its job to show that the job ran, it may only be slow to finish.
     */
    SHORTEST_SILENCE = 10,
    FEWEST_MEASUREMENTS = 3,
    REMEMBERED_MEASUREMENTS = 30,
    /* So many that go with one commit are one change, even in a large suite. */
    LARGE_GROUP = 5
};

/* One benchmark on one group of hosts, whatever its metrics and versions. */
struct benchmark {
    const struct timeline *timeline; /* the one that was measured last */
    struct row row;                  /* its newest, renamed */
    size_t job;
    bool is_gated;
    size_t measurements;
    size_t last;         /* the newest commit that has a value */
    size_t last_failure; /* after that; with the row */
    const struct row *failure;
    bool is_recorded;
};

struct census {
    struct review *review;
    struct benchmark *items;
    size_t count;
    struct map indexes;
    struct map jobs;
    bool **job_ran; /* for each job and commit */
    struct buf key;
};

static const char *key_of(struct census *census, const struct row *row, size_t host_group)
{
    row_key(&census->key, row, KEY_BENCHMARK);
    return key_add_number(&census->key, (int64_t)host_group);
}

static size_t job_of(struct census *census, const struct row *row, size_t host_group)
{
    struct arena *arena = census->review->arena;
    size_t known = census->jobs.count;

    KEY_OF(&census->key, row->source, row->runtime);

    size_t job =
        map_intern(arena, &census->jobs, key_add_number(&census->key, (int64_t)host_group));

    if (job == known)
        *ARENA_PUSH(arena, census->job_ran, known) =
            ARENA_ARRAY(arena, bool, census->review->timelines->commit_count);
    return job;
}

static void count_timeline(struct census *census, const struct timeline *timeline)
{
    struct review *review = census->review;
    struct row row = row_renamed(review->arena, review->policy, timeline->row);
    size_t index =
        map_intern(review->arena, &census->indexes, key_of(census, &row, timeline->host_group));
    size_t last = timeline->points[timeline->count - 1].commit;

    if (index == census->count)
        ARENA_PUSH(review->arena, census->items, census->count)->job =
            job_of(census, &row, timeline->host_group);

    struct benchmark *benchmark = &census->items[index];

    if (!benchmark->timeline || last > benchmark->last) {
        benchmark->timeline = timeline;
        benchmark->row = row;
        benchmark->last = last;
    }
    benchmark->is_gated |= timeline->treatment.action != ACTION_IGNORE;
    if (timeline->count > benchmark->measurements)
        benchmark->measurements = timeline->count;
    for (size_t i = 0; i < timeline->count; i++)
        census->job_ran[benchmark->job][timeline->points[i].commit] = true;
}

static void count_failure(struct census *census, const struct row *row, size_t commit)
{
    const struct review *review = census->review;
    struct row renamed = row_renamed(review->arena, review->policy, row);
    size_t group = 0;
    size_t index;

    map_get(&review->timelines->host_groups, text_or(row->host->label, ""), &group);
    if (!map_get(&census->indexes, key_of(census, &renamed, group), &index))
        return;

    struct benchmark *benchmark = &census->items[index];

    census->job_ran[benchmark->job][commit] = true;
    if (commit <= benchmark->last)
        return;
    benchmark->last_failure = commit;
    benchmark->failure = row;
}

/* Of the commits after `from` and before `end`: those in which the job ran, or all for NULL. */
static size_t commits_between(const bool *ran, size_t from, size_t end)
{
    size_t count = 0;

    for (size_t commit = from + 1; commit < end; commit++)
        count += !ran || ran[commit];
    return count;
}

/* A benchmark that runs nightly, or fails now and then, is allowed twice its longest recent gap. */
static bool is_overdue(const struct census *census, const struct benchmark *benchmark,
                       const bool *ran, size_t shortest)
{
    const struct timeline *timeline = benchmark->timeline;
    size_t absent = commits_between(ran, benchmark->last, census->review->timelines->commit_count);

    for (size_t i = timeline->count - 1; i > 0 && i + REMEMBERED_MEASUREMENTS > timeline->count;
         i--)
        if (absent <=
            2 * commits_between(ran, timeline->points[i - 1].commit, timeline->points[i].commit))
            return false;
    return absent >= shortest;
}

static bool is_absent(const struct census *census, const struct benchmark *benchmark)
{
    return benchmark->is_gated && benchmark->measurements >= FEWEST_MEASUREMENTS &&
           (is_overdue(census, benchmark, census->job_ran[benchmark->job], SHORTEST_ABSENCE) ||
            (!commits_between(census->job_ran[benchmark->job], benchmark->last,
                              census->review->timelines->commit_count) &&
             is_overdue(census, benchmark, NULL, SHORTEST_SILENCE)));
}

/* It has vanished once it has stopped failing too. */
static enum regression_kind kind_of(const struct census *census, const struct benchmark *benchmark)
{
    size_t since = commits_between(census->job_ran[benchmark->job], benchmark->last_failure,
                                   census->review->timelines->commit_count);

    return benchmark->failure && since < SHORTEST_ABSENCE ? REGRESSION_CRASH : REGRESSION_VANISHED;
}

static const char *message_of(const struct review *review, const struct row *failure)
{
    for (size_t i = 0; i < review->failures->count; i++) {
        const struct row *row = &review->failures->items[i];

        if (runs_are_same(row->run, failure->run) && text_equal(row->name, failure->name) &&
            text_equal(row->source, failure->source) && text_equal(row->runtime, failure->runtime))
            return row_failure_message(review->arena, row);
    }
    return NULL;
}

static void describe(const struct census *census, const struct benchmark *benchmark,
                     struct regression *one)
{
    one->kind = kind_of(census, benchmark);
    one->note =
        one->kind == REGRESSION_CRASH ? message_of(census->review, benchmark->failure) : NULL;
    one->is_changed = true;
}

/* The first commit from `first` on that has a value of the benchmark. */
static size_t return_of(const struct benchmark *benchmark, size_t first)
{
    const struct point *point = benchmark->timeline->points;

    while (point->commit < first)
        point++;
    return point->commit;
}

static struct benchmark *find_benchmark(struct census *census, const struct regression *one,
                                        const char *name)
{
    struct regression member = *one;
    size_t group = 0;
    size_t index;

    member.name = name;

    struct row row = review_subject(census->review, &member);

    map_get(&census->review->timelines->host_groups, text_or(one->host, ""), &group);
    return map_get(&census->indexes, key_of(census, &row, group), &index) ? &census->items[index]
                                                                          : NULL;
}

/* It is fixed when all its benchmarks are back. A group sheds those that return sooner. */
static void follow(struct census *census, struct regression *one, struct span span)
{
    struct strings names = one->name ? (struct strings){ &one->name, 1 } : one->members;
    struct strings absent = { 0 };
    size_t returned = 0;

    for (size_t i = 0; i < names.count; i++) {
        struct benchmark *benchmark = find_benchmark(census, one, names.items[i]);

        if (benchmark && benchmark->last >= span.last) {
            size_t commit = return_of(benchmark, span.last);

            returned = commit > returned ? commit : returned;
            continue;
        }
        strings_add(census->review->arena, &absent, names.items[i]);
        if (!benchmark)
            continue;
        benchmark->is_recorded = true;
        if (absent.count == 1 && one->state == REGRESSION_OPEN &&
            one->kind != kind_of(census, benchmark))
            describe(census, benchmark, one);
    }
    if (absent.count == 0 && !one->fixed_at) {
        review_fix(census->review, one, returned, "it is measured again");
    } else if (absent.count && absent.count < names.count && one->state == REGRESSION_OPEN) {
        one->members = absent;
        one->is_changed = true;
    }
}

/* From the commit after its last value to the first that plainly lacks it. */
static struct span span_of(const struct census *census, const struct benchmark *benchmark)
{
    size_t end = census->review->timelines->commit_count;
    struct span span = { benchmark->last + 1, benchmark->last + 1 };

    while (span.last < end && !census->job_ran[benchmark->job][span.last])
        span.last++;
    if (span.last == end)
        span.last = span.first;
    return span;
}

/* Records an absent benchmark, with the others of its job that went with it if they are many. */
static void record(struct census *census, struct benchmark *first)
{
    struct review *review = census->review;
    struct benchmark **group = NULL;
    size_t count = 0;
    size_t suite_size = 0;

    for (struct benchmark *other = census->items; other < census->items + census->count; other++) {
        if (other->job != first->job || !other->is_gated || other->last < first->last)
            continue;
        suite_size += other->timeline->points->commit <= first->last;
        if (other->last == first->last && !other->is_recorded &&
            kind_of(census, other) == kind_of(census, first))
            *ARENA_PUSH(review->arena, group, count) = other;
    }

    bool is_group = count >= LARGE_GROUP || (count >= PANEL_QUORUM && 2 * count > suite_size);
    struct regression *one = review_add(review, &first->row, is_group);
    struct span span = span_of(census, first);

    describe(census, first, one);
    review_place(review, one, span, span.last);
    first->is_recorded = true;
    for (size_t i = 0; is_group && i < count; i++) {
        strings_add(review->arena, &one->members, group[i]->row.name);
        group[i]->is_recorded = true;
        one->suite_size = (int64_t)(suite_size > count ? suite_size : count);
    }
}

void review_absences(struct review *review)
{
    const struct branch *branch = review->branch;
    struct census census = { .review = review };

    for (size_t i = 0; i < review->timelines->count; i++)
        count_timeline(&census, &review->timelines->items[i]);
    for (size_t i = 0; i < branch->rows.count; i++)
        if (row_is_failure(&branch->rows.items[i]))
            count_failure(&census, &branch->rows.items[i], measured_of_row(&branch->measured, i));
    for (size_t i = 0; i < review->all->count; i++) {
        struct span span;

        if (!regression_is_slowdown(&review->all->items[i]) &&
            review_span(review, &review->all->items[i], &span))
            follow(&census, &review->all->items[i], span);
    }
    for (size_t i = 0; i < census.count; i++)
        if (!census.items[i].is_recorded && is_absent(&census, &census.items[i]))
            record(&census, &census.items[i]);
    buf_release(&census.key);
}
