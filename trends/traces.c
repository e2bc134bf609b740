#include "trends/traces.h"

#include <stdlib.h>
#include <string.h>

#include "base/metric.h"
#include "gate/runs.h"
#include "gate/series.h"

struct machine {
    const struct host *host;
    size_t point_count;
    size_t lane;
};

struct gathering {
    struct arena *arena;
    struct arena scratch;
    struct buf key;
    struct runs runs;
    size_t *moments; /* for each run */
    struct map names;
    struct trace *pooled; /* for each series, its points on every host */
    size_t pooled_count;
    struct map hosts;
    struct machine *machines;
    size_t machine_count;
    struct map clashes; /* for a pair of hosts, how often both measured a series on one commit */
};

static size_t number_moments(struct gathering *gathering)
{
    const struct runs *runs = &gathering->runs;
    size_t count = 0;

    gathering->moments = ARENA_ARRAY(&gathering->scratch, size_t, runs->count);
    for (size_t i = 0; i < runs->count; i++) {
        const char *sha = runs->items[i]->sha;

        count += i == 0 || !sha || !text_equal(sha, runs->items[i - 1]->sha);
        gathering->moments[i] = count - 1;
    }
    return count;
}

static size_t number_host(struct gathering *gathering, const struct series *series)
{
    const struct host *host = series->row->host;
    size_t index = map_intern(&gathering->scratch, &gathering->hosts, text_or(host->label, ""));

    if (index == gathering->machine_count)
        ARENA_PUSH(&gathering->scratch, gathering->machines, gathering->machine_count)->host = host;
    gathering->machines[index].point_count += series->head.count;
    return index;
}

/* Pools a series with its namesakes on other hosts, and with what it was renamed to. */
static void gather(struct gathering *gathering, const struct series *series,
                   const struct policy *policy)
{
    struct arena *scratch = &gathering->scratch;
    struct row renamed = *series->row;
    size_t host = number_host(gathering, series);

    for (size_t i = 0; i < policy->alias_count; i++)
        alias_forward(scratch, &policy->aliases[i], &renamed);

    size_t index = map_intern(scratch, &gathering->names,
                              row_key(&gathering->key, &renamed, KEY_METRIC | KEY_VERSION));

    if (index == gathering->pooled_count)
        ARENA_PUSH(scratch, gathering->pooled, gathering->pooled_count)->row = series->row;

    struct trace *trace = &gathering->pooled[index];

    if (series->row >= trace->row) {
        trace->row = series->row;
        trace->treatment = series->treatment;
    }
    for (size_t i = 0; i < series->head.count; i++) {
        const struct row *row = series->head.items[i];

        *ARENA_PUSH(scratch, trace->points, trace->count) =
            (struct point){ row, gathering->moments[runs_index(&gathering->runs, row)], host };
    }
}

/* The rows lie in the history's one array, so their addresses are in commit order. */
static int compare_points(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;

    return (a->row > b->row) - (a->row < b->row);
}

static size_t clashes_of(struct gathering *gathering, size_t a, size_t b)
{
    size_t count = 0;

    buf_set_length(&gathering->key, 0);
    buf_printf(&gathering->key, "%zu %zu", a < b ? a : b, a < b ? b : a);
    return map_get(&gathering->clashes, buf_text(&gathering->key), &count) ? count : 0;
}

static void count_clashes(struct gathering *gathering, const struct trace *trace)
{
    for (size_t i = 1; i < trace->count; i++) {
        const struct point *point = &trace->points[i];

        for (size_t k = i; k-- > 0 && trace->points[k].moment == point->moment;) {
            if (trace->points[k].host == point->host)
                break;

            size_t count = clashes_of(gathering, trace->points[k].host, point->host);

            map_put(&gathering->scratch, &gathering->clashes,
                    arena_strdup(&gathering->scratch, buf_text(&gathering->key)), count + 1);
        }
    }
}

static bool known_to_differ(const char *a, const char *b)
{
    return a && b && !text_equal_fold(a, b);
}

/* A re-run that lands on another processor is a clash too, but a rare one. */
static bool run_side_by_side(struct gathering *gathering, size_t a, size_t b)
{
    const struct machine *one = &gathering->machines[a];
    const struct machine *other = &gathering->machines[b];
    size_t fewer = one->point_count < other->point_count ? one->point_count : other->point_count;

    return known_to_differ(one->host->os_type, other->host->os_type) ||
           known_to_differ(one->host->os_arch, other->host->os_arch) ||
           2 * clashes_of(gathering, a, b) > fewer;
}

/* Each host takes the first lane in which no host runs beside it. Gives the number of lanes. */
static size_t assign_lanes(struct gathering *gathering)
{
    bool *taken = ARENA_ARRAY(&gathering->scratch, bool, gathering->machine_count);
    size_t lane_count = 0;

    for (size_t i = 0; i < gathering->pooled_count; i++)
        count_clashes(gathering, &gathering->pooled[i]);
    for (size_t host = 0; host < gathering->machine_count; host++) {
        struct machine *machine = &gathering->machines[host];

        memset(taken, 0, lane_count * sizeof *taken);
        for (size_t earlier = 0; earlier < host; earlier++)
            if (run_side_by_side(gathering, earlier, host))
                taken[gathering->machines[earlier].lane] = true;
        while (machine->lane < lane_count && taken[machine->lane])
            machine->lane++;
        lane_count += machine->lane == lane_count;
    }
    return lane_count;
}

static const char *panel_of(struct arena *arena, const struct trace *trace, size_t lane)
{
    const struct row *row = trace->row;
    enum unit_kind kind = unit_lookup(row->unit).kind;
    const char *measure = kind == UNIT_TIME || kind == UNIT_RATE ? "" : text_or(row->unit, "?");
    const char *ungated = trace->treatment.action == ACTION_IGNORE ? row->metric : "";

    return arena_printf(arena, "%s\x1f%s\x1f%s\x1f%s\x1f%zu", ungated, row->source, row->runtime,
                        measure, lane);
}

static void split_by_lane(struct gathering *gathering, const struct trace *pooled,
                          size_t lane_count, struct traces *out)
{
    for (size_t lane = 0; lane < lane_count; lane++) {
        struct trace trace = { .treatment = pooled->treatment };

        for (size_t i = 0; i < pooled->count; i++)
            if (gathering->machines[pooled->points[i].host].lane == lane)
                *ARENA_PUSH(gathering->arena, trace.points, trace.count) = pooled->points[i];
        if (trace.count == 0)
            continue;
        trace.row = trace.points[trace.count - 1].row;
        trace.panel = panel_of(gathering->arena, &trace, lane);
        *ARENA_PUSH(gathering->arena, out->items, out->count) = trace;
    }
}

static int compare_traces(const void *left, const void *right)
{
    const struct trace *a = left;
    const struct trace *b = right;
    int order = strcmp(a->panel, b->panel);

    if (order == 0)
        order = text_compare(a->row->name, b->row->name);
    if (order == 0)
        order = text_compare(a->row->metric, b->row->metric);
    return order != 0 ? order : (a->row > b->row) - (a->row < b->row);
}

struct traces traces_of(struct arena *arena, const struct rows *history,
                        const struct policy *policy)
{
    struct gathering gathering = { .arena = arena };
    struct series_set set = series_collect(&gathering.scratch, history);

    gathering.runs = runs_of(&gathering.scratch, history);

    struct traces traces = { .moment_count = number_moments(&gathering) };

    series_choose_gated(arena, &set, policy);
    for (size_t i = 0; i < set.count; i++)
        gather(&gathering, &set.items[i], policy);
    for (size_t i = 0; i < gathering.pooled_count; i++)
        qsort(gathering.pooled[i].points, gathering.pooled[i].count, sizeof(struct point),
              compare_points);
    traces.host_count = gathering.machine_count;

    size_t lane_count = assign_lanes(&gathering);

    for (size_t i = 0; i < gathering.pooled_count; i++)
        split_by_lane(&gathering, &gathering.pooled[i], lane_count, &traces);
    if (traces.count > 0)
        qsort(traces.items, traces.count, sizeof *traces.items, compare_traces);
    buf_release(&gathering.key);
    arena_release(&gathering.scratch);
    return traces;
}
