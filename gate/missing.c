#include "gate/coverage.h"

#include "base/metric.h"
#include "gate/runs.h"

struct job {
    const char *name;
    bool ran;
    size_t series;
    size_t missing;
};

struct census {
    struct arena *arena;
    struct job *jobs;
    size_t job_count;
    struct map job_indexes;
    struct map seen; /* each benchmark and each metric of the head, with its job */
    struct buf key;
};

struct strings workflows_of(struct arena *arena, const struct rows *rows)
{
    struct strings workflows = { 0 };

    for (size_t i = 0; i < rows->count; i++) {
        const char *workflow = text_or(rows->items[i].run->workflow, "");

        if (!strings_contain(&workflows, workflow))
            strings_add(arena, &workflows, workflow);
    }
    return workflows;
}

/* The rows of the newest commit that the workflow measured. */
static void add_latest(struct arena *arena, const struct rows *base, const char *workflow,
                       struct rows *expected)
{
    const struct provenance *latest = NULL;

    for (size_t i = base->count; i-- > 0;) {
        const struct provenance *run = base->items[i].run;

        if (!text_equal(text_or(run->workflow, ""), workflow))
            continue;
        latest = latest ? latest : run;
        if (latest->sha ? !text_equal(run->sha, latest->sha) : !runs_are_same(run, latest))
            return;
        rows_add(arena, expected, &base->items[i]);
    }
}

/* Pull requests often have a workflow of their own; then the base's workflows stand in. */
static struct rows expected_rows(struct arena *arena, const struct gate_input *input)
{
    const struct rows *sides[] = { input->head, input->base };
    struct rows expected = { 0 };

    for (size_t side = 0; side < COUNT_OF(sides) && expected.count == 0; side++) {
        struct strings workflows = workflows_of(arena, sides[side]);

        for (size_t i = 0; i < workflows.count; i++)
            add_latest(arena, input->base, workflows.items[i], &expected);
    }
    return expected;
}

static struct job *job_of(struct census *census, const struct row *row)
{
    const struct host *host = row->host;
    struct buf *name = &census->key;

    buf_set_length(name, 0);
    if (host->os_platform)
        buf_printf(name, "%s %s", host->os_platform, text_or(host->os_arch, ""));
    else
        buf_add(name, text_or(host->label, "unknown host"));
    if (row->run->variant)
        buf_printf(name, ", variant %s", row->run->variant);

    size_t index = map_intern(census->arena, &census->job_indexes, name->data);

    if (index == census->job_count)
        ARENA_PUSH(census->arena, census->jobs, census->job_count)->name =
            arena_strdup(census->arena, name->data);
    return &census->jobs[index];
}

static const char *key_in_job(struct census *census, const struct job *job, const struct row *row,
                              unsigned fields)
{
    row_key(&census->key, row, fields);
    return key_add_text(&census->key, job->name);
}

static void count_head(struct census *census, const struct rows *head)
{
    for (size_t i = 0; i < head->count; i++) {
        const struct row *row = &head->items[i];
        struct job *job = job_of(census, row);

        job->ran = true;
        map_intern(census->arena, &census->seen, key_in_job(census, job, row, KEY_METRIC));
        if (metric_central_rank(row->metric) >= 0)
            map_intern(census->arena, &census->seen, key_in_job(census, job, row, KEY_BENCHMARK));
    }
}

/* Any central metric stands in for another, and a failure is reported as itself. */
static bool is_seen(struct census *census, const struct job *job, const struct row *row)
{
    struct row failure = *row;
    unsigned fields = metric_central_rank(row->metric) >= 0 ? KEY_BENCHMARK : KEY_METRIC;

    failure.metric = METRIC_ERROR;
    return map_get(&census->seen, key_in_job(census, job, row, fields), NULL) ||
           map_get(&census->seen, key_in_job(census, job, &failure, KEY_METRIC), NULL);
}

static bool is_seen_renamed(struct census *census, const struct job *job, const struct row *row,
                            const struct policy *policy)
{
    struct row renamed = *row;
    bool seen = is_seen(census, job, row);

    for (size_t i = 0; !seen && i < policy->alias_count; i++)
        seen = alias_forward(census->arena, &policy->aliases[i], &renamed) &&
               is_seen(census, job, &renamed);
    return seen;
}

static void add_missing(struct arena *arena, const struct series *series, const struct job *job,
                        struct verdict *verdict)
{
    const char *reason = job->ran ? "the baseline's latest run has it, and this commit does not"
                                  : arena_printf(arena, "the job on %s has no results", job->name);
    struct result *result = ARENA_PUSH(arena, verdict->results, verdict->count);

    *result = (struct result){
        .row = series->row,
        .better = series->treatment.better,
        .finding = finding_without_numbers(STATUS_MISSING, reason),
        .rule = series->treatment.rule,
        .warn_only = series->treatment.action == ACTION_WARN,
        .is_required = series->treatment.missing_fails,
        .past = series->head,
    };
    result->finding.base = series->row->value;
    result->finding.base_runs = series->head.count;
}

/* Series that are new only in their host were measured, so they are not missing as well. */
static struct map series_without_past(struct census *census, const struct verdict *verdict)
{
    struct map keys = { 0 };

    for (size_t i = 0; i < verdict->count; i++)
        if (verdict->results[i].finding.status == STATUS_NEW)
            map_intern(census->arena, &keys,
                       row_key(&census->key, verdict->results[i].row, KEY_METRIC));
    return keys;
}

static void name_absent_jobs(const struct census *census, const struct policy *policy,
                             struct verdict *verdict)
{
    struct strings absent = { 0 };

    for (size_t i = 0; i < census->job_count; i++) {
        const struct job *job = &census->jobs[i];

        if (job->missing * 2 <= job->series)
            continue;
        strings_note(census->arena, &absent, "%s: %zu of %zu series have no result", job->name,
                     job->missing, job->series);
        verdict->has_silent_job |= !job->ran && !policy->allow_partial;
    }
    strings_sort(&absent);
    if (!policy->allow_partial)
        verdict->absent_jobs = absent;
    for (size_t i = 0; policy->allow_partial && i < absent.count; i++)
        strings_note(census->arena, &verdict->notes, "the policy allows a partial run; %s",
                     absent.items[i]);
}

/* Such a job was removed, or has crashed on both sides: the results cannot say which. */
static void name_lapsed_jobs(struct census *census, const struct rows *earlier,
                             struct verdict *verdict)
{
    for (size_t i = 0; i < earlier->count; i++) {
        const struct row *row = &earlier->items[i];
        size_t known = census->job_count;
        const struct job *job = job_of(census, row);

        if (census->job_count > known)
            strings_note(census->arena, &verdict->notes,
                         "the job on %s was not compared: it has results at %.10s, but none here "
                         "or in the baseline's latest run",
                         job->name, row->run->sha);
    }
}

void coverage_add_missing(struct arena *arena, const struct gate_input *input,
                          struct verdict *verdict)
{
    struct rows expected = expected_rows(arena, input);
    struct series_set set = series_collect(arena, &expected);
    struct census census = { .arena = arena };
    struct map counted = { 0 };
    struct map moved = series_without_past(&census, verdict);

    series_choose_gated(arena, &set, input->policy);
    count_head(&census, input->head);
    for (size_t i = 0; i < set.count; i++) {
        const struct series *series = &set.items[i];
        struct job *job = job_of(&census, series->row);
        size_t known = counted.count;

        if (series->treatment.action == ACTION_IGNORE || (input->is_one_job && !job->ran) ||
            map_get(&moved, row_key(&census.key, series->row, KEY_METRIC), NULL) ||
            map_intern(arena, &counted, key_in_job(&census, job, series->row, KEY_METRIC)) < known)
            continue;
        job->series++;
        if (!is_seen_renamed(&census, job, series->row, input->policy)) {
            job->missing++;
            add_missing(arena, series, job, verdict);
        }
    }
    name_absent_jobs(&census, input->policy, verdict);
    name_lapsed_jobs(&census, &input->earlier, verdict);
    buf_release(&census.key);
}
