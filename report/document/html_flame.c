/* The flame graphs of a ranking, top-down and bottom-up, as SVG that flame.js makes zoomable. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "explain/noise.h"
#include "explain/wording.h"
#include "report/document/writers.h"

/* Narrower boxes are under a pixel wide, and leaving them out bounds the page's size. */
#define NARROWEST 0.001

enum { ROW_HEIGHT = 20, ROW_LIMIT = 200, NAME_COLUMNS = 200 };

/* A stack of either side as sites from the graph's first row on, with direct recursion as one. */
struct trace {
    uint32_t *sites;
    size_t depth;
    size_t side;
    const struct chain *chain;
};

/* The traces from `first` to `end`, which share their sites down to the box's row. */
struct box {
    size_t first;
    size_t end;
    struct cost cost;
};

struct graph {
    struct arena scratch;
    const struct ranking *ranking;
    bool is_bottom_up;
    struct trace *traces;
    size_t trace_count;
    struct cost total;
    struct noise noise;
    size_t rows;
    struct buf boxes;
};

/* What starts a program or a benchmark would push the project's own code off the first screen. */
static size_t depth_to_show(const struct profile_side *side, const struct chain *chain)
{
    size_t depth = chain->stack->depth;

    while (depth && side->frame_sites[chain->stack->frames[depth - 1]] != chain->sites[0])
        depth--;
    return depth;
}

static void add_traces(struct graph *graph, size_t index)
{
    const struct profile_side *side = &graph->ranking->sides[index];

    EACH_CHAIN (chain, &side->chains) {
        size_t depth = graph->ranking->sites.items[chain_end(chain)].is_own
                           ? depth_to_show(side, chain)
                           : chain->stack->depth;
        struct trace trace = { ARENA_ARRAY(&graph->scratch, uint32_t, depth), 0, index, chain };

        for (size_t i = 0; i < depth && trace.depth < ROW_LIMIT; i++) {
            uint32_t site =
                side->frame_sites[chain->stack->frames[graph->is_bottom_up ? i : depth - 1 - i]];

            if (trace.depth == 0 || trace.sites[trace.depth - 1] != site)
                trace.sites[trace.depth++] = site;
        }
        *ARENA_PUSH(&graph->scratch, graph->traces, graph->trace_count) = trace;
        cost_add(&graph->total, index, chain);
    }
}

static int compare_traces(const void *a, const void *b)
{
    const struct trace *left = a;
    const struct trace *right = b;

    for (size_t i = 0; i < left->depth && i < right->depth; i++)
        if (left->sites[i] != right->sites[i])
            return left->sites[i] < right->sites[i] ? -1 : 1;
    return (left->depth > right->depth) - (left->depth < right->depth);
}

static int compare_boxes(const void *a, const void *b)
{
    const struct box *left = a;
    const struct box *right = b;

    if (left->cost.value[HEAD] != right->cost.value[HEAD])
        return left->cost.value[HEAD] > right->cost.value[HEAD] ? -1 : 1;
    return left->first < right->first ? -1 : 1;
}

static const char *class_of(const struct graph *graph, const struct cost *cost,
                            const struct site *site)
{
    double head = cost->value[HEAD];
    double base = cost->value[BASE];
    /* A slower machine explains some growth. */
    double ratio = head > base ? fmax(1, graph->ranking->slowdown) : 1;

    if (!graph->ranking->sides[BASE].profile)
        return site->is_own ? "own" : "library";
    if (fabs(head - ratio * base) <= noise_margin(&graph->noise, cost, ratio, graph->noise.drift) ||
        (head > base && head < ratio * base))
        return "same";
    if (head > base)
        return head > 2 * ratio * base ? "grew much" : "grew";
    return 2 * head < base ? "shrank much" : "shrank";
}

/* The last part of a qualified name, which a narrow box would otherwise cut off. */
static const char *unqualified(const char *name)
{
    const char *last = name;

    for (const char *at = name; *at && *at != ' '; at++)
        if (strchr(".:/", *at) && at[1] && !strchr(".:/{ ", at[1]) && *name != '[')
            last = at + 1;
    return last;
}

static void draw_box(struct graph *graph, const struct box *box, size_t row, double left)
{
    const struct ranking *ranking = graph->ranking;
    const struct site *site = &ranking->sites.items[graph->traces[box->first].sites[row]];
    bool is_guilty = ranking->count && !ranking->recording_advice && site == ranking->targets->site;
    const char *name = site_name(&graph->scratch, site);
    const char *place = site->is_own ? site_place(&graph->scratch, site) : NULL;
    double percent = 100 / graph->total.value[HEAD];
    struct buf *out = &graph->boxes;

    place = place ? arena_printf(&graph->scratch, " %s", place) : "";
    buf_printf(out,
               "<svg class=\"%s%s\" x=\"%.4f%%\" y=\"%zu\" width=\"%.4f%%\" height=\"%d\"><title>",
               class_of(graph, &box->cost, site), is_guilty ? " guilty" : "", left * percent,
               row * ROW_HEIGHT, box->cost.value[HEAD] * percent, ROW_HEIGHT);
    escape_html(out,
                arena_printf(&graph->scratch, "%s%s: %s (%.1f%%)",
                             utf8_shorten(&graph->scratch, site->frame->function, NAME_COLUMNS),
                             place, ranking_amount(&graph->scratch, ranking, box->cost.value[HEAD]),
                             box->cost.value[HEAD] * percent));
    if (ranking->sides[BASE].profile) {
        buf_add(out, ", was ");
        escape_html(out, ranking_amount(&graph->scratch, ranking, box->cost.value[BASE]));
    }
    buf_add(out, "</title><rect width=\"100%\" height=\"100%\"/><text x=\"4\" y=\"14\">");
    escape_html(out, unqualified(name));
    escape_html(out, place);
    buf_add(out, "</text></svg>\n");
    if (row >= graph->rows)
        graph->rows = row + 1;
}

static void draw_children(struct graph *graph, const struct box *parent, size_t row, double left)
{
    struct box *boxes = NULL;
    size_t count = 0;

    for (size_t i = parent->first; i < parent->end;) {
        const struct trace *first = &graph->traces[i];
        struct box box = { .first = i };

        if (first->depth <= row) {
            i++;
            continue;
        }
        for (; i < parent->end && graph->traces[i].sites[row] == first->sites[row]; i++)
            cost_add(&box.cost, graph->traces[i].side, graph->traces[i].chain);
        box.end = i;
        if (box.cost.value[HEAD] >= NARROWEST * graph->total.value[HEAD])
            *ARENA_PUSH(&graph->scratch, boxes, count) = box;
    }
    if (count)
        qsort(boxes, count, sizeof *boxes, compare_boxes);
    for (size_t i = 0; i < count; left += boxes[i++].cost.value[HEAD]) {
        draw_box(graph, &boxes[i], row, left);
        draw_children(graph, &boxes[i], row + 1, left);
    }
}

static void draw_graph(const struct ranking *ranking, bool is_bottom_up, struct buf *out)
{
    struct graph graph = { .ranking = ranking, .is_bottom_up = is_bottom_up };

    add_traces(&graph, HEAD);
    if (ranking->sides[BASE].profile)
        add_traces(&graph, BASE);
    graph.noise = noise_of(&graph.total, 1, false);
    if (graph.trace_count && graph.total.value[HEAD] > 0) {
        qsort(graph.traces, graph.trace_count, sizeof *graph.traces, compare_traces);
        draw_children(&graph, &(struct box){ .end = graph.trace_count }, 0, 0);
        buf_printf(
            out,
            "<div class=\"flame-frame\"><svg class=\"flame\" role=\"img\" "
            "aria-label=\"%s flame graph\" width=\"100%%\" height=\"%zu\">\n%s</svg></div>\n",
            is_bottom_up ? "bottom-up" : "top-down", graph.rows * ROW_HEIGHT,
            buf_text(&graph.boxes));
    }
    buf_release(&graph.boxes);
    arena_release(&graph.scratch);
}

void html_flame_graph(const struct ranking *ranking, struct buf *out)
{
    buf_add(out, ranking->sides[BASE].profile ? "<p><span class=\"key grew much\">grew</span> "
                                                "<span class=\"key shrank much\">shrank</span> "
                                                "<span class=\"key same\">within noise</span>"
                                              : "<p><span class=\"key own\">own code</span> "
                                                "<span class=\"key library\">library</span>");
    if (ranking->count && !ranking->recording_advice)
        buf_add(out, " <span class=\"key guilty\">responsible call</span>");
    buf_add(out, " <span class=\"muted\">Callers are above and the heaviest on the left. "
                 "Click a box to zoom in, and again to zoom out.</span></p>\n");
    draw_graph(ranking, false, out);
    buf_add(out, "<details class=\"bottom-up\"><summary>Bottom-up: where the cost is spent, with "
                 "its callers beneath</summary>\n");
    draw_graph(ranking, true, out);
    buf_add(out, "</details>\n");
}
