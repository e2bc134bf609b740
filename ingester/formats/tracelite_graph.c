/*
 * tracelite's graph data: summaries and compare files flattened to a figure a row. The files are
 * rebuilt from the rows and read as usual, so that both forms continue one series.
 */
#include <string.h>

#include "base/key.h"
#include "ingester/formats/tracelite.h"

struct rebuilt {
    struct arena *arena;
    cJSON summaries;   /* by source */
    cJSON comparisons; /* by source and scenario */
    cJSON **nodes;
    size_t count;
    struct map index; /* by a node's parent and key */
};

/* The parent's member of that key, which is added with the type if it is new. */
static cJSON *member(struct rebuilt *rebuilt, cJSON *parent, const char *key, int type)
{
    struct buf place = { 0 };

    key_add_number(&place, (intptr_t)parent);

    size_t index = map_intern(rebuilt->arena, &rebuilt->index, key_add_text(&place, key));

    buf_release(&place);
    if (index == rebuilt->count) {
        cJSON *node = ARENA_NEW(rebuilt->arena, cJSON);

        node->type = type;
        node->string = arena_strdup(rebuilt->arena, key);
        cJSON_AddItemToArray(parent, node);
        *ARENA_PUSH(rebuilt->arena, rebuilt->nodes, rebuilt->count) = node;
    }
    return rebuilt->nodes[index];
}

static void copy_value(struct rebuilt *rebuilt, cJSON *parent, const char *key, const cJSON *value)
{
    if (!cJSON_IsNumber(value) && !cJSON_IsString(value))
        return;

    cJSON *node = member(rebuilt, parent, key, value->type);

    if (node->type == value->type) {
        node->valuedouble = value->valuedouble;
        node->valuestring = value->valuestring;
    }
}

/* Goes down from `node` by the texts that the row has under the keys, which end with NULL. */
static bool descend(struct rebuilt *rebuilt, cJSON **node, const cJSON *row,
                    const char *const *keys, struct error *err)
{
    for (; *keys; keys++) {
        const char *name = *keys + 1;

        if (**keys != '=' && !json_need_string(row, *keys, &name, err))
            return false;
        *node = member(rebuilt, *node, name, cJSON_Object);
    }
    return true;
}

static const char *source_of(struct arena *arena, const cJSON *row)
{
    return arena_printf(arena, "%s %s %g", text_or(json_string(row, "source_path"), ""),
                        text_or(json_string(row, "scenario"), ""), json_number(row, "rows"));
}

static cJSON *peer_of(struct rebuilt *rebuilt, const cJSON *row)
{
    cJSON *comparison =
        member(rebuilt, &rebuilt->comparisons, source_of(rebuilt->arena, row), cJSON_Object);
    cJSON *peer = member(rebuilt, member(rebuilt, comparison, "peers", cJSON_Array),
                         text_or(json_string(row, "peer"), ""), cJSON_Object);

    copy_value(rebuilt, comparison, "scenario", json_member(row, "scenario"));
    copy_value(rebuilt, comparison, "rows", json_member(row, "rows"));
    copy_value(rebuilt, peer, "peer", json_member(row, "peer"));
    copy_value(rebuilt, peer, "status", json_member(row, "peer_status"));
    return peer;
}

/* Where a dataset's figures belong. A step that starts with "=" is itself the key. */
struct layout {
    const char *dataset;
    const char *steps[5];
    const char *leaf;
};

static bool add_row(struct rebuilt *rebuilt, const struct layout *layout, const cJSON *row,
                    struct error *err)
{
    const char *leaf = NULL;
    double value = 0;
    cJSON *node =
        text_starts_with(layout->dataset, "scenario")
            ? peer_of(rebuilt, row)
            : member(rebuilt, &rebuilt->summaries, source_of(rebuilt->arena, row), cJSON_Object);

    if (!descend(rebuilt, &node, row, layout->steps, err) ||
        !json_need_string(row, layout->leaf, &leaf, err) ||
        !json_need_number(row, "value", &value, err))
        return false;

    const char *dot = strchr(leaf, '.');

    if (dot)
        node = member(rebuilt, node, arena_strndup(rebuilt->arena, leaf, (size_t)(dot - leaf)),
                      cJSON_Object);
    copy_value(rebuilt, node, dot ? dot + 1 : leaf, json_member(row, "value"));
    return true;
}

/* The other datasets repeat these, or hold conclusions. */
static bool add_dataset(struct rebuilt *rebuilt, const cJSON *dataset, struct error *err)
{
    static const struct layout layouts[] = {
        { "workload_operations", { "=workloads", "workload", "=summary", "operation" }, "metric" },
        { "workload_memory", { "=workloads", "workload", "=memory" }, "metric" },
        { "workload_fanout",
          { "=workloads", "workload", "=fanout_summary", "metric" },
          "statistic" },
        { "scenario_series", { "=summary", "metric" }, "statistic" },
    };

    for (const struct layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        size_t position = 0;

        if (!text_equal(json_string(dataset, "dataset"), layout->dataset))
            continue;
        JSON_EACH (row, json_array(dataset, "rows")) {
            position++;
            if (!add_row(rebuilt, layout, row, err))
                return error_wrap(err, "dataset \"%s\": row %zu", layout->dataset, position);
        }
    }
    return true;
}

bool tracelite_read_datasets(struct reader *reader, const cJSON *const *datasets, size_t count,
                             struct error *err)
{
    struct rebuilt rebuilt = { .arena = reader->scratch,
                               .summaries.type = cJSON_Object,
                               .comparisons.type = cJSON_Object };

    for (size_t i = 0; i < count; i++)
        if (!add_dataset(&rebuilt, datasets[i], err))
            return false;
    if (rebuilt.count == 0) {
        error_record(err, ERROR_INPUT, "this graph data has no measurements");
        return reader_decline(reader);
    }
    JSON_EACH (summary, &rebuilt.summaries)
        if (!tracelite_read_workloads(reader, summary, TRACELITE_EXPORTED, err))
            return false;
    JSON_EACH (comparison, &rebuilt.comparisons)
        if (!tracelite_read_comparison(reader, comparison, TRACELITE_EXPORTED, err))
            return false;
    return true;
}
