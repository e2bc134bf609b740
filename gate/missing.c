#include "gate/missing.h"

#include "base/metric.h"
#include "gate/expected.h"
#include "gate/remarks.h"

struct job {
    bool ran;
    size_t expected;
    size_t compared;
    size_t absent; /* measured in no form, and not excused */
    /* For each recent commit: the commits that lack something which it and the head both have. */
    unsigned partial[RECENT_COMMITS];
};

struct check {
    struct arena *arena;
    const struct gate_input *input;
    const struct series_set *set;
    struct verdict *verdict;
    struct map indexes; /* of `results`, by benchmark and metric */
    struct result_list {
        size_t *items;
        size_t count;
    } * results;
    struct job *jobs;
    struct buf key;
};

static void index_results(struct check *check)
{
    const struct verdict *verdict = check->verdict;

    check->results = ARENA_ARRAY(check->arena, struct result_list, verdict->count);
    for (size_t i = 0; i < verdict->count; i++) {
        struct result_list *list =
            &check->results[map_intern(check->arena, &check->indexes,
                                       row_key(&check->key, verdict->results[i].row, KEY_METRIC))];

        *ARENA_PUSH(check->arena, list->items, list->count) = i;
    }
}

static struct result_list results_named(struct check *check, const struct row *row)
{
    size_t index;

    return map_get(&check->indexes, row_key(&check->key, row, KEY_METRIC), &index)
               ? check->results[index]
               : (struct result_list){ 0 };
}

/* The series under test that has the row's name, or has taken it over through an alias. */
static const struct series *successor_of(struct check *check, const struct row *row)
{
    return series_named(check->set, row_key(&check->key, row, KEY_METRIC));
}

static bool stands_for(const struct result *result, const struct row *row, bool is_same_metric)
{
    const struct row *head = result->row;

    return result->finding.status != STATUS_NEW &&
           (rows_share_machine(head, row) || rows_share_job(head, row)) &&
           text_equal(text_or(head->benchmark_version, ""), text_or(row->benchmark_version, "")) &&
           (!is_same_metric || text_equal(text_or(head->unit, ""), text_or(row->unit, "")));
}

/* Adds the rows of the results that compared one metric of the expected benchmark. */
static void find_compared(struct check *check, const struct row *row, const char *metric,
                          struct series_rows *found)
{
    struct row probe = *row;

    probe.metric = metric;

    const struct series *series = successor_of(check, &probe);
    struct result_list list =
        series ? results_named(check, series->row) : (struct result_list){ 0 };

    for (size_t i = 0; i < list.count; i++) {
        const struct result *result = &check->verdict->results[list.items[i]];

        if (stands_for(result, row, text_equal(metric, row->metric)))
            *ARENA_PUSH(check->arena, found->items, found->count) = result->row;
    }
}

/* A failure is reported as itself, unless it is a warning from a machine with no history. */
static void find_failed(struct check *check, const struct row *row, struct series_rows *found)
{
    struct row probe = *row;

    probe.metric = METRIC_ERROR;

    struct result_list list = results_named(check, &probe);

    for (size_t i = 0; i < list.count; i++) {
        const struct result *result = &check->verdict->results[list.items[i]];

        if (rows_share_machine(result->row, row) ||
            (!result->warn_only && rows_share_job(result->row, row)))
            *ARENA_PUSH(check->arena, found->items, found->count) = result->row;
    }
}

/* One central metric stands in for another, unless a rule asks for this one. */
static struct series_rows accounted_for_by(struct check *check, const struct row *row)
{
    struct series_rows found = { 0 };

    find_failed(check, row, &found);
    find_compared(check, row, row->metric, &found);
    if (found.count || metric_central_rank(row->metric) < 0 ||
        policy_treatment(check->arena, check->input->policy, row, false).action != ACTION_IGNORE)
        return found;
    for (size_t rank = 0; !found.count && metric_central_at(rank); rank++)
        find_compared(check, row, metric_central_at(rank), &found);
    return found;
}

/* The series that went uncompared, or NULL. */
static const struct series *find_uncompared(struct check *check, const struct expected *expected)
{
    struct series_rows found = accounted_for_by(check, expected->newest->row);

    if (found.count == 0)
        return expected->newest;
    if (check->input->is_one_job || found.count >= expected->machines)
        return NULL;
    for (size_t i = 0; i < expected->member_count; i++) {
        bool is_found = false;

        for (size_t j = 0; j < found.count; j++)
            is_found |= rows_share_machine(found.items[j], expected->members[i]->row);
        if (!is_found)
            return expected->members[i];
    }
    return NULL;
}

static void find_jobs_that_ran(struct check *check, const struct expectations *all)
{
    const struct rows *head = check->input->head;
    bool *is_done = ARENA_ARRAY(check->arena, bool, all->jobs.count);

    for (size_t i = 0; i < all->count; i++) {
        const struct expected *expected = &all->items[i];
        struct job *job = &check->jobs[expected->job];

        for (size_t j = 0; !is_done[expected->job] && !job->ran && j < head->count; j++)
            job->ran = rows_share_job(&head->items[j], expected->newest->row);
        is_done[expected->job] = true;
    }
}

static bool is_in_scope(struct check *check, const struct expected *expected)
{
    const struct run_selection *given = &check->input->selection;
    struct run_selection suite = { .source = given->source, .runtime = given->runtime };
    const struct row *row = expected->newest->row;

    return (check->jobs[expected->job].ran || !check->input->is_one_job) &&
           (row_is_selected(row, &suite) || successor_of(check, row));
}

/* A check that shares nothing with the base may be the same one under other names. */
static void narrow_to_scope(struct check *check, struct expectations *all)
{
    size_t kept = 0;

    for (size_t i = 0; i < all->count; i++)
        if (is_in_scope(check, &all->items[i]))
            all->items[kept++] = all->items[i];
    if (kept)
        all->count = kept;
}

/* A later commit of the base lacks it, and not because its run was cut short and this one is not.
 */
static bool is_inherited(const struct check *check, const struct expected *expected)
{
    unsigned age = 0;

    while (!(expected->commits >> age & 1))
        age++;
    return ((1U << age) - 1) & ~check->jobs[expected->job].partial[age];
}

/* The row under test that has the name, but could not be compared. */
static const struct row *incomparable_row(struct check *check, const struct row *row)
{
    for (const struct series *series = successor_of(check, row); series;
         series = series_next_namesake(check->set, series))
        if (!series->past.count || series->treatment.action == ACTION_IGNORE ||
            rows_share_machine(series->row, row))
            return series->row;
    return NULL;
}

static const char *why_uncompared(struct check *check, const struct row *row, const struct job *job,
                                  const char *job_name, bool *is_absent)
{
    const struct row *other = incomparable_row(check, row);

    *is_absent = !other;
    if (other && successor_of(check, row)->unmatched)
        return successor_of(check, row)->unmatched;
    if (other)
        return remark_on_mismatch(check->arena, row, other);
    if (!job->ran)
        return arena_printf(check->arena, "the job on %s has no results", job_name);
    if (successor_of(check, row))
        return arena_printf(check->arena, "host %s has no result for it", row->host->label);
    return "the base has it, and this commit does not";
}

static void add_uncompared(struct check *check, const struct expected *expected,
                           const struct series *series, const char *job_name)
{
    const struct row *row = series->row;
    const struct acceptance *acceptance = acceptances_of_absence(&check->input->acceptances, row);
    struct job *job = &check->jobs[expected->job];
    bool inherited = series == expected->newest && is_inherited(check, expected);
    bool is_absent;
    const char *reason = why_uncompared(check, row, job, job_name, &is_absent);

    if (acceptance && inherited)
        return;
    if (acceptance)
        reason = arena_printf(check->arena, "not compared, as accepted by %s: %s", acceptance->who,
                              acceptance->reason);
    else if (inherited)
        reason = "already absent on the base";

    struct result *result =
        ARENA_PUSH(check->arena, check->verdict->results, check->verdict->count);

    *result = (struct result){
        .row = row,
        .better = series->treatment.better,
        .finding = finding_without_numbers(acceptance ? STATUS_ACCEPTED : STATUS_MISSING, reason),
        .rule = series->treatment.rule,
        .warn_only = inherited || series->treatment.action == ACTION_WARN,
        .is_inherited = inherited,
        .is_required = series->treatment.missing_fails && !inherited && !acceptance,
        .past = series->head,
    };
    result->finding.base = row->value;
    result->finding.base_runs = series->head.count;
    job->absent += is_absent && result_is_uncompared(result);
    job->expected -= inherited;
}

static size_t count_new(const struct verdict *verdict, const struct row *of_job)
{
    size_t count = 0;

    for (size_t i = 0; i < verdict->count; i++)
        count += verdict->results[i].finding.status == STATUS_NEW &&
                 rows_share_job(verdict->results[i].row, of_job);
    return count;
}

/* The results from `first` on are the job's uncompared ones. */
static void name_absent_job(struct check *check, const struct job *job, const char *name,
                            size_t first)
{
    struct verdict *verdict = check->verdict;

    /* New series in their place are more likely a rename than a run that was cut short. */
    if (job->absent * 2 <= job->expected ||
        job->absent * 2 <= job->expected + 2 * count_new(verdict, verdict->results[first].row))
        return;

    const char *text = arena_printf(check->arena, "%s: %zu of %zu series have no result", name,
                                    job->absent, job->expected);

    /* A job that ran and compared nothing is renamed or broken, not partial. */
    if (!check->input->policy->allow_partial || (job->ran && !job->compared)) {
        strings_add(check->arena, &verdict->absent_jobs, text);
        return;
    }
    strings_note(check->arena, &verdict->notes, "the policy allows a partial run; %s", text);
    for (size_t i = first; i < verdict->count; i++)
        verdict->results[i].warn_only |=
            !verdict->results[i].is_required && !incomparable_row(check, verdict->results[i].row);
}

static void release_arena(void *arena)
{
    arena_release(arena);
}

void missing_add(struct arena *arena, const struct gate_input *input, const struct series_set *set,
                 struct verdict *verdict)
{
    struct arena *of_expected = ARENA_NEW(arena, struct arena);
    size_t result_count = verdict->count;
    struct expectations all = expectations_of(of_expected, input);
    struct check check = { .arena = arena,
                           .input = input,
                           .set = set,
                           .verdict = verdict,
                           .jobs = ARENA_ARRAY(arena, struct job, all.jobs.count) };
    const struct series **uncompared = ARENA_ARRAY(arena, const struct series *, all.count);

    index_results(&check);
    find_jobs_that_ran(&check, &all);
    narrow_to_scope(&check, &all);
    for (size_t i = 0; i < all.count; i++) {
        const struct expected *expected = &all.items[i];
        struct job *job = &check.jobs[expected->job];

        uncompared[i] = find_uncompared(&check, expected);
        job->expected++;
        job->compared += !uncompared[i];

        /* A crash on both sides may take the rest of both runs with it. */
        bool is_measured = !uncompared[i] && successor_of(&check, expected->newest->row);

        for (unsigned age = 0; is_measured && age < RECENT_COMMITS; age++)
            if (expected->commits >> age & 1)
                job->partial[age] |= ~expected->commits;
    }
    for (size_t job = 0; job < all.jobs.count; job++) {
        size_t first = verdict->count;

        for (size_t i = 0; i < all.count; i++)
            if (uncompared[i] && all.items[i].job == job)
                add_uncompared(&check, &all.items[i], uncompared[i], all.jobs.items[job]);
        name_absent_job(&check, &check.jobs[job], all.jobs.items[job], first);
    }
    strings_sort(&verdict->absent_jobs);
    buf_release(&check.key);
    /* The expectations are as large as the baseline, and only an added result points into them. */
    if (verdict->count == result_count)
        arena_release(of_expected);
    else
        arena_defer(arena, release_arena, of_expected);
}
