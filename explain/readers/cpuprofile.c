/*
 * V8's .cpuprofile: a tree of calls with the samples that ended in each node, by line where V8
 * knows it. A node's own line is where its function starts, so a caller's line is unknown.
 */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "explain/readers/reader.h"

enum { NS_A_MICROSECOND = 1000 };

struct node {
    const cJSON *json;
    const struct node *parent;
    struct frame frame;
    uint32_t caller_frame; /* the builder's index of the frame with no line */
    double hits;
};

struct tree {
    struct builder *builder;
    struct node *nodes;
    size_t count;
    struct map indexes; /* by id */
};

bool cpuprofile_recognises(const struct bytes *input)
{
    return input->data[strspn(input->data, " \t\n")] == '{' && strstr(input->data, "\"nodes\"") &&
           strstr(input->data, "\"callFrame\"");
}

static const char *key_of(struct tree *tree, const cJSON *id)
{
    return arena_printf(&tree->builder->scratch, "%.17g", cJSON_GetNumberValue(id));
}

/* NULL, with an error, if there is none. */
static struct node *find_node(struct tree *tree, const cJSON *id, struct error *err)
{
    size_t index;

    if (!cJSON_IsNumber(id))
        error_record(err, ERROR_INPUT, "a node's id is not a number");
    else if (!map_get(&tree->indexes, key_of(tree, id), &index))
        error_record(err, ERROR_INPUT, "there is no node with the id %s", key_of(tree, id));
    else
        return &tree->nodes[index];
    return NULL;
}

static bool read_node(struct tree *tree, const cJSON *json, struct error *err)
{
    struct node node = { .json = json };
    const cJSON *call;
    double id;

    if (!json_need_number(json, "id", &id, err) || !json_need_object(json, "callFrame", &call, err))
        return false;
    if (map_intern(&tree->builder->scratch, &tree->indexes, key_of(tree, json_member(json, "id"))) <
        tree->count)
        return error_set(err, ERROR_INPUT, "another node has the id %.17g", id);
    if (json_member(json, "hitCount") && !json_need_number(json, "hitCount", &node.hits, err))
        return false;
    if (node.hits < 0)
        return error_set(err, ERROR_INPUT, "field \"hitCount\" is negative");

    const char *url = json_string(call, "url");

    node.frame.function = text_or(json_string(call, "functionName"), "(anonymous)");
    node.frame.file = text_or(text_after(url, "file://"), url);
    node.caller_frame = builder_frame(tree->builder, &node.frame);
    *ARENA_PUSH(&tree->builder->scratch, tree->nodes, tree->count) = node;
    return true;
}

static bool link_nodes(struct tree *tree, struct error *err)
{
    for (size_t i = 0; i < tree->count; i++) {
        JSON_EACH (id, json_array(tree->nodes[i].json, "children")) {
            struct node *child = find_node(tree, id, err);

            if (!child)
                return error_wrap(err, "node %zu", i + 1);
            if (child->parent || child == tree->nodes)
                return error_set(err, ERROR_INPUT,
                                 "node %zu: its child %s is elsewhere in the tree", i + 1,
                                 key_of(tree, id));
            child->parent = &tree->nodes[i];
        }
    }
    return true;
}

/* The list of samples says the same as the nodes' counts, which some writers leave out. */
static bool count_hits(struct tree *tree, const cJSON *root, double *total, struct error *err)
{
    for (size_t i = 0; i < tree->count; i++)
        *total += tree->nodes[i].hits;
    JSON_EACH (id, *total > 0 ? NULL : json_array(root, "samples")) {
        struct node *node = find_node(tree, id, err);

        if (!node)
            return error_wrap(err, "sample %.0f", *total + 1);
        node->hits++;
        ++*total;
    }
    return *total < INT_MAX || error_set(err, ERROR_INPUT, "it has too many samples to be true");
}

static void add_node(struct builder *builder, const struct node *node, double period)
{
    uint32_t frames[STACK_DEPTH_LIMIT];
    double unplaced = node->hits;
    size_t depth = 1;

    /* The root stands for no function. */
    for (const struct node *above = node->parent;
         above && above->parent && depth < COUNT_OF(frames); above = above->parent)
        frames[depth++] = above->caller_frame;
    JSON_EACH (entry, json_array(node->json, "positionTicks")) {
        int64_t line = json_integer(entry, "line", 0);
        double ticks = fmin(unplaced, (double)json_integer(entry, "ticks", 0));
        struct frame frame = node->frame;

        if (line <= 0 || line > INT_MAX || ticks <= 0)
            continue;
        frame.line = (int)line;
        frames[0] = builder_frame(builder, &frame);
        builder_add(builder, frames, depth, ticks * period, ticks * period * period);
        unplaced -= ticks;
    }
    frames[0] = node->caller_frame;
    builder_add(builder, frames, depth, unplaced * period, unplaced * period * period);
}

bool cpuprofile_read(struct builder *builder, const struct bytes *input, struct error *err)
{
    struct tree tree = { .builder = builder };
    const cJSON *root;
    const cJSON *nodes;
    double hits = 0;
    double start;
    double end;

    if (!json_parse(&builder->scratch, input->data, input->size, &root, err) ||
        !json_need_array(root, "nodes", &nodes, err) ||
        !json_need_number(root, "startTime", &start, err) ||
        !json_need_number(root, "endTime", &end, err))
        return false;
    JSON_EACH (node, nodes)
        if (!read_node(&tree, node, err))
            return error_wrap(err, "node %zu", tree.count + 1);
    if (!link_nodes(&tree, err) || !count_hits(&tree, root, &hits, err))
        return false;
    if (hits > 0 && !(end > start))
        return error_set(err, ERROR_INPUT, "its endTime is not after its startTime");
    /* A sample's own time since the last would weigh whatever ran after the machine stalled. */
    for (size_t i = 0; i < tree.count; i++)
        if (tree.nodes[i].hits > 0)
            add_node(builder, &tree.nodes[i], NS_A_MICROSECOND * (end - start) / hits);
    builder->profile->records = (size_t)hits;
    builder->profile->sample_type = "cpu";
    builder->profile->unit = "ns";
    return true;
}
