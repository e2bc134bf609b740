#include "trends/timeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/key.h"
#include "base/metric.h"
#include "gate/series.h"

struct machine {
    const struct host *host;
    size_t point_count;
    size_t group;
};

struct builder {
    struct arena *arena;
    struct arena scratch;
    struct buf key;
    const struct rows *history;
    struct measured measured;
    struct map names;
    struct timeline *pooled; /* for each series, its points on every host */
    size_t pooled_count;
    struct map hosts;
    struct machine *machines;
    size_t machine_count;
    struct map overlaps; /* for a pair of hosts, how often both measured a series on one commit */
};

const char *timeline_measure(const char *unit)
{
    enum unit_kind kind = unit_lookup(unit).kind;

    return kind == UNIT_TIME || kind == UNIT_RATE ? "" : text_or(unit, "?");
}

struct row row_renamed(struct arena *arena, const struct policy *policy, const struct row *row)
{
    struct row renamed = *row;

    for (size_t i = 0; i < policy->alias_count; i++)
        alias_forward(arena, &policy->aliases[i], &renamed);
    return renamed;
}

static size_t number_host(struct builder *builder, const struct series *series)
{
    const struct host *host = series->row->host;
    size_t index = map_intern(&builder->scratch, &builder->hosts, text_or(host->label, ""));

    if (index == builder->machine_count)
        ARENA_PUSH(&builder->scratch, builder->machines, builder->machine_count)->host = host;
    builder->machines[index].point_count += series->head.count;
    return index;
}

/* Pools a series with its namesakes on other hosts, and with what it was renamed to. */
static void pool_series(struct builder *builder, const struct series *series,
                        const struct policy *policy)
{
    struct arena *scratch = &builder->scratch;
    struct row renamed = row_renamed(scratch, policy, series->row);
    size_t host = number_host(builder, series);
    size_t index = map_intern(scratch, &builder->names,
                              row_key(&builder->key, &renamed, KEY_METRIC | KEY_VERSION));

    if (index == builder->pooled_count)
        ARENA_PUSH(scratch, builder->pooled, builder->pooled_count)->row = series->row;

    struct timeline *timeline = &builder->pooled[index];

    if (series->row >= timeline->row) {
        timeline->row = series->row;
        timeline->treatment = series->treatment;
    }
    for (size_t i = 0; i < series->head.count; i++) {
        const struct row *row = series->head.items[i];
        size_t commit =
            measured_of_row(&builder->measured, (size_t)(row - builder->history->items));

        *ARENA_PUSH(scratch, timeline->points, timeline->count) =
            (struct point){ row, commit, host };
    }
}

/* The rows lie in the history's one array, so their addresses are in commit order. */
static int compare_points(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;

    return (a->row > b->row) - (a->row < b->row);
}

static size_t overlaps_of(struct builder *builder, size_t a, size_t b)
{
    size_t count = 0;

    buf_set_length(&builder->key, 0);
    key_add_number(&builder->key, (int64_t)(a < b ? a : b));
    key_add_number(&builder->key, (int64_t)(a < b ? b : a));
    return map_get(&builder->overlaps, buf_text(&builder->key), &count) ? count : 0;
}

static void count_overlaps(struct builder *builder, const struct timeline *timeline)
{
    for (size_t i = 1; i < timeline->count; i++) {
        const struct point *point = &timeline->points[i];

        for (size_t k = i; k-- > 0 && timeline->points[k].commit == point->commit;) {
            if (timeline->points[k].host == point->host)
                break;

            size_t count = overlaps_of(builder, timeline->points[k].host, point->host);

            map_put(&builder->scratch, &builder->overlaps,
                    arena_strdup(&builder->scratch, buf_text(&builder->key)), count + 1);
        }
    }
}

static bool known_to_differ(const char *a, const char *b)
{
    return a && b && !text_equal_fold(a, b);
}

/* A re-run that lands on another processor is an overlap too, but a rare one. */
static bool run_side_by_side(struct builder *builder, size_t a, size_t b)
{
    const struct machine *one = &builder->machines[a];
    const struct machine *other = &builder->machines[b];
    size_t fewer = one->point_count < other->point_count ? one->point_count : other->point_count;

    return known_to_differ(one->host->os_type, other->host->os_type) ||
           known_to_differ(one->host->os_arch, other->host->os_arch) ||
           2 * overlaps_of(builder, a, b) > fewer;
}

/* Each host takes the first group in which no host runs beside it. Gives the number of groups. */
static size_t assign_groups(struct builder *builder)
{
    bool *taken = ARENA_ARRAY(&builder->scratch, bool, builder->machine_count);
    size_t group_count = 0;

    for (size_t i = 0; i < builder->pooled_count; i++)
        count_overlaps(builder, &builder->pooled[i]);
    for (size_t host = 0; host < builder->machine_count; host++) {
        struct machine *machine = &builder->machines[host];

        memset(taken, 0, group_count * sizeof *taken);
        for (size_t earlier = 0; earlier < host; earlier++)
            if (run_side_by_side(builder, earlier, host))
                taken[builder->machines[earlier].group] = true;
        while (machine->group < group_count && taken[machine->group])
            machine->group++;
        group_count += machine->group == group_count;
    }
    return group_count;
}

static const char *suite_of(struct arena *arena, const struct timeline *timeline, size_t group)
{
    const struct row *row = timeline->row;
    const char *ungated = timeline->treatment.action == ACTION_IGNORE ? row->metric : "";

    return ARENA_KEY(arena, ungated, row->source, row->runtime, timeline_measure(row->unit),
                     arena_printf(arena, "%zu", group));
}

static void split_by_group(struct builder *builder, const struct timeline *pooled,
                           size_t group_count, struct timelines *out)
{
    for (size_t group = 0; group < group_count; group++) {
        struct timeline timeline = { .id = out->count,
                                     .treatment = pooled->treatment,
                                     .host_group = group };

        for (size_t i = 0; i < pooled->count; i++)
            if (builder->machines[pooled->points[i].host].group == group)
                *ARENA_PUSH(builder->arena, timeline.points, timeline.count) = pooled->points[i];
        if (timeline.count == 0)
            continue;
        timeline.row = timeline.points[timeline.count - 1].row;
        timeline.suite = suite_of(builder->arena, &timeline, group);
        *ARENA_PUSH(builder->arena, out->items, out->count) = timeline;
    }
}

static int compare_timelines(const void *left, const void *right)
{
    const struct timeline *a = left;
    const struct timeline *b = right;
    int order = strcmp(a->suite, b->suite);

    if (order == 0)
        order = text_compare(a->row->name, b->row->name);
    if (order == 0)
        order = text_compare(a->row->metric, b->row->metric);
    return order != 0 ? order : (a->row > b->row) - (a->row < b->row);
}

struct timelines timelines_of(struct arena *arena, const struct rows *history,
                              const struct policy *policy)
{
    struct builder builder = { .arena = arena, .history = history };
    struct series_set set = series_collect(&builder.scratch, history);

    builder.measured = measured_of(&builder.scratch, history);

    struct timelines timelines = { .commit_count = builder.measured.count };

    series_choose_gated(arena, &set, policy);
    for (size_t i = 0; i < set.count; i++)
        pool_series(&builder, &set.items[i], policy);
    for (size_t i = 0; i < builder.pooled_count; i++)
        qsort(builder.pooled[i].points, builder.pooled[i].count, sizeof(struct point),
              compare_points);
    timelines.host_count = builder.machine_count;

    size_t group_count = assign_groups(&builder);

    for (size_t i = 0; i < builder.machine_count; i++)
        map_put(arena, &timelines.host_groups, text_or(builder.machines[i].host->label, ""),
                builder.machines[i].group);
    for (size_t i = 0; i < builder.pooled_count; i++)
        split_by_group(&builder, &builder.pooled[i], group_count, &timelines);
    if (timelines.count > 0)
        qsort(timelines.items, timelines.count, sizeof *timelines.items, compare_timelines);
    buf_release(&builder.key);
    arena_release(&builder.scratch);
    return timelines;
}
