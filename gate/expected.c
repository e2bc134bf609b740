#include "gate/expected.h"

#include "gate/runs.h"

/* Rows of the baseline's recent commits, in commit order, with how many commits back each is. */
struct recent {
    struct rows rows;
    unsigned *ages;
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

bool rows_share_machine(const struct row *a, const struct row *b)
{
    return text_equal(a->host->label, b->host->label) ||
           (a->host->runner_label && text_equal(a->host->runner_label, b->host->runner_label));
}

bool rows_share_job(const struct row *a, const struct row *b)
{
    if (!text_equal(a->run->variant, b->run->variant))
        return false;
    if (!a->host->os_platform || !b->host->os_platform)
        return rows_share_machine(a, b);
    return text_equal(a->host->os_platform, b->host->os_platform) &&
           text_equal(a->host->os_arch, b->host->os_arch);
}

static const char *job_name(struct buf *name, const struct row *row)
{
    const struct host *host = row->host;

    buf_set_length(name, 0);
    if (host->os_platform)
        buf_printf(name, "%s %s", host->os_platform, text_or(host->os_arch, ""));
    else
        buf_add(name, text_or(host->label, "unknown host"));
    if (row->run->variant)
        buf_printf(name, ", variant %s", row->run->variant);
    return name->data;
}

/* A nightly, manual or release run may measure more than every change is asked to. */
static bool is_extra(const struct gate_input *input, const struct provenance *run)
{
    return (run_is_occasional(run) || text_equal(run->event, "schedule")) &&
           !(input->head->count && text_equal(run->event, input->head->items[0].run->event));
}

/*
 * Sets `ages` to one more than the age for the rows of a workflow's recent commits, and gives
 * whether any of them is not of an extra run.
 */
static bool mark_recent(const struct gate_input *input, const char *workflow, bool takes_extras,
                        unsigned *ages)
{
    const struct provenance *later = NULL;
    bool has_ordinary = false;
    unsigned age = 0;

    for (size_t i = input->base->count; i-- > 0;) {
        const struct provenance *run = input->base->items[i].run;

        if (!text_equal(text_or(run->workflow, ""), workflow) ||
            (!takes_extras && is_extra(input, run)))
            continue;
        age += !later || !runs_share_commit(run, later);
        if (age > RECENT_COMMITS)
            break;
        later = run;
        ages[i] = age;
        has_ordinary |= !is_extra(input, run);
    }
    return has_ordinary;
}

/* Pull requests often have a workflow of their own; then the base's workflows stand in. */
static struct strings workflows_to_follow(struct arena *arena, const struct gate_input *input)
{
    struct strings of_head = workflows_of(arena, input->head);
    struct strings of_base = workflows_of(arena, input->base);

    for (size_t i = 0; i < of_head.count; i++)
        if (strings_contain(&of_base, of_head.items[i]))
            return of_head;
    return of_base;
}

static struct recent recent_of(struct arena *arena, const struct gate_input *input)
{
    struct strings workflows = workflows_to_follow(arena, input);
    struct recent recent = { .ages = ARENA_ARRAY(arena, unsigned, input->base->count) };
    bool has_ordinary = false;

    for (size_t i = 0; i < workflows.count; i++)
        has_ordinary |= mark_recent(input, workflows.items[i], true, recent.ages);
    if (has_ordinary)
        recent.ages = ARENA_ARRAY(arena, unsigned, input->base->count);
    for (size_t i = 0; has_ordinary && i < workflows.count; i++)
        mark_recent(input, workflows.items[i], false, recent.ages);

    size_t count = 0;

    for (size_t i = 0; i < input->base->count; i++)
        count += recent.ages[i] != 0;
    recent.rows.items = arena_reserve(arena, count, sizeof(struct row));
    for (size_t i = 0; i < input->base->count; i++) {
        if (!recent.ages[i])
            continue;
        recent.ages[recent.rows.count] = recent.ages[i] - 1;
        recent.rows.items[recent.rows.count++] = input->base->items[i];
    }
    return recent;
}

static unsigned commits_of(const struct recent *recent, const struct series *series)
{
    unsigned commits = 0;

    for (size_t i = 0; i < series->head.count; i++)
        commits |= 1U << recent->ages[series->head.items[i] - recent->rows.items];
    return commits;
}

static size_t machines_at(const struct recent *recent, const struct expected *expected,
                          unsigned commit)
{
    size_t count = 0;

    for (size_t i = 0; i < expected->member_count; i++) {
        bool is_another = commits_of(recent, expected->members[i]) & commit;

        for (size_t earlier = 0; is_another && earlier < i; earlier++)
            is_another =
                !(commits_of(recent, expected->members[earlier]) & commit) ||
                !rows_share_machine(expected->members[earlier]->row, expected->members[i]->row);
        count += is_another;
    }
    return count;
}

/* A pool of machines takes turns, and a re-run adds one now and then, so the fewest count. */
static size_t fewest_machines(const struct recent *recent, const struct expected *expected)
{
    size_t fewest = expected->member_count;

    for (unsigned age = 0; age < RECENT_COMMITS; age++) {
        size_t count = machines_at(recent, expected, 1U << age);

        if (count && count < fewest)
            fewest = count;
    }
    return fewest;
}

static const char *key_in_job(struct buf *key, struct buf *name, const struct row *row)
{
    row_key(key, row, KEY_METRIC);
    return key_add_text(key, job_name(name, row));
}

struct expectations expectations_of(struct arena *arena, const struct gate_input *input)
{
    struct rows until_base = *input->base;
    struct gate_input at_base = *input;

    until_base.count -= input->later_base_rows;
    at_base.base = &until_base;

    struct recent recent = recent_of(arena, &at_base);
    struct series_set set = series_collect(arena, &recent.rows);
    struct expectations all = { 0 };
    struct map indexes = { 0 };
    struct map jobs = { 0 };
    struct map elsewhere = { 0 };
    struct buf key = { 0 };
    struct buf name = { 0 };

    series_choose_gated(arena, &set, input->policy);
    for (size_t i = 0; i < input->other_checks.count; i++)
        map_intern(arena, &elsewhere, key_in_job(&key, &name, &input->other_checks.items[i]));
    for (size_t i = 0; i < set.count; i++) {
        const struct series *series = &set.items[i];

        if (series->treatment.action == ACTION_IGNORE ||
            map_get(&elsewhere, key_in_job(&key, &name, series->row), NULL))
            continue;

        size_t index = map_intern(arena, &indexes, key.data);
        struct expected *expected =
            index < all.count ? &all.items[index] : ARENA_PUSH(arena, all.items, all.count);

        expected->job = map_intern(arena, &jobs, name.data);
        if (expected->job == all.jobs.count)
            strings_add(arena, &all.jobs, arena_strdup(arena, name.data));
        if (!expected->newest || series->row > expected->newest->row)
            expected->newest = series;
        expected->commits |= commits_of(&recent, series);
        *ARENA_PUSH(arena, expected->members, expected->member_count) = series;
    }
    for (size_t i = 0; i < all.count; i++)
        all.items[i].machines = fewest_machines(&recent, &all.items[i]);
    buf_release(&key);
    buf_release(&name);
    return all;
}
