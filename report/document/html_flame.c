/* The flame graph of a ranking, as SVG that flame.js makes zoomable. */
#include <math.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/utf8.h"
#include "explain/symbols.h"
#include "explain/targets.h"
#include "report/document/writers.h"

/* Narrower boxes are under a pixel wide, and leaving them out bounds the page's size. */
#define NARROWEST 0.001

enum { ROW_HEIGHT = 20, ROW_LIMIT = 200, NAME_COLUMNS = 200 };

/* A stack of either side as names from the root down, with direct recursion as one step. */
struct trace {
    uint32_t *names;
    size_t depth;
    double base;
    double head;
    double variance;
};

/* The traces from `first` to `end`, which share their names down to the box's row. */
struct box {
    size_t first;
    size_t end;
    double base;
    double head;
    double variance;
};

struct name {
    const char *text;
    bool is_own;
};

struct graph {
    struct arena scratch;
    const struct ranking *ranking;
    struct map name_indexes;
    struct name *names;
    size_t name_count;
    struct trace *traces;
    size_t trace_count;
    double total;
    size_t rows;
    struct buf boxes;
};

static uint32_t *name_frames(struct graph *graph, const struct ledger *ledger)
{
    uint32_t *names = ARENA_ARRAY(&graph->scratch, uint32_t, ledger->profile->frame_count);

    for (size_t i = 0; i < ledger->profile->frame_count; i++) {
        const char *text = symbol_stable(&graph->scratch, ledger->profile->frames[i].function);

        names[i] = (uint32_t)map_intern(&graph->scratch, &graph->name_indexes, text);
        if (names[i] == graph->name_count)
            *ARENA_PUSH(&graph->scratch, graph->names, graph->name_count) =
                (struct name){ text, ledger->origins[i] == ORIGIN_OWN };
    }
    return names;
}

static void add_traces(struct graph *graph, const struct ranked_side *side, bool is_head)
{
    const struct profile *profile = side->ledger.profile;
    const uint32_t *names = name_frames(graph, &side->ledger);

    for (size_t i = 0; i < profile->stack_count; i++) {
        const struct stack *stack = &profile->stacks[i];
        double value = fmax(0, stack->value * side->scale);
        struct trace trace = { ARENA_ARRAY(&graph->scratch, uint32_t, stack->depth), 0,
                               is_head ? 0 : value, is_head ? value : 0,
                               stack->variance * side->scale * side->scale };

        for (size_t at = stack->depth; at-- > 0 && trace.depth < ROW_LIMIT;)
            if (trace.depth == 0 || trace.names[trace.depth - 1] != names[stack->frames[at]])
                trace.names[trace.depth++] = names[stack->frames[at]];
        *ARENA_PUSH(&graph->scratch, graph->traces, graph->trace_count) = trace;
        graph->total += trace.head;
    }
}

static int compare_traces(const void *a, const void *b)
{
    const struct trace *left = a;
    const struct trace *right = b;

    for (size_t i = 0; i < left->depth && i < right->depth; i++)
        if (left->names[i] != right->names[i])
            return left->names[i] < right->names[i] ? -1 : 1;
    return (left->depth > right->depth) - (left->depth < right->depth);
}

static int compare_boxes(const void *a, const void *b)
{
    const struct box *left = a;
    const struct box *right = b;

    if (left->head != right->head)
        return left->head > right->head ? -1 : 1;
    return left->first < right->first ? -1 : 1;
}

static const char *class_of(const struct graph *graph, const struct box *box,
                            const struct name *name)
{
    double change = box->head - box->base;
    bool is_large = fabs(change) * 2 > fmax(box->base, box->head);

    if (!graph->ranking->base.ledger.profile)
        return name->is_own ? "own" : "library";
    if (fabs(change) <= noise_bound(box->variance, box->base, 1))
        return "same";
    if (change > 0)
        return is_large ? "grew much" : "grew";
    return is_large ? "shrank much" : "shrank";
}

static void draw_box(struct graph *graph, const struct box *box, size_t row, double left)
{
    const struct name *name = &graph->names[graph->traces[box->first].names[row]];
    const char *text = utf8_shorten(&graph->scratch, name->text, NAME_COLUMNS);
    struct buf *out = &graph->boxes;

    buf_printf(out,
               "<svg class=\"%s\" x=\"%.4f%%\" y=\"%zu\" width=\"%.4f%%\" height=\"%d\"><title>",
               class_of(graph, box, name), 100 * left / graph->total, row * ROW_HEIGHT,
               100 * box->head / graph->total, ROW_HEIGHT);
    escape_html(out, text);
    buf_add(out, ": ");
    escape_html(out, ranking_amount(&graph->scratch, graph->ranking, box->head));
    buf_printf(out, " (%.1f%%)", 100 * box->head / graph->total);
    if (graph->ranking->base.ledger.profile) {
        buf_add(out, ", was ");
        escape_html(out, ranking_amount(&graph->scratch, graph->ranking, box->base));
    }
    buf_add(out, "</title><rect width=\"100%\" height=\"100%\"/><text x=\"4\" y=\"14\">");
    escape_html(out, text);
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
        for (; i < parent->end && graph->traces[i].names[row] == first->names[row]; i++) {
            box.base += graph->traces[i].base;
            box.head += graph->traces[i].head;
            box.variance += graph->traces[i].variance;
        }
        box.end = i;
        if (box.head >= NARROWEST * graph->total)
            *ARENA_PUSH(&graph->scratch, boxes, count) = box;
    }
    if (count)
        qsort(boxes, count, sizeof *boxes, compare_boxes);
    for (size_t i = 0; i < count; left += boxes[i++].head) {
        draw_box(graph, &boxes[i], row, left);
        draw_children(graph, &boxes[i], row + 1, left);
    }
}

void html_flame_graph(const struct ranking *ranking, struct buf *out)
{
    struct graph graph = { .ranking = ranking };

    buf_add(out, ranking->base.ledger.profile ? "<p><span class=\"key grew much\">grew</span> "
                                                "<span class=\"key shrank much\">shrank</span> "
                                                "<span class=\"key same\">within noise</span>"
                                              : "<p><span class=\"key own\">own code</span> "
                                                "<span class=\"key library\">library</span>");
    buf_add(out, " <span class=\"muted\">Callers are above and the heaviest on the left. "
                 "Click a box to zoom in, and again to zoom out.</span></p>\n");
    add_traces(&graph, &ranking->head, true);
    if (ranking->base.ledger.profile)
        add_traces(&graph, &ranking->base, false);
    if (graph.total > 0) {
        qsort(graph.traces, graph.trace_count, sizeof *graph.traces, compare_traces);
        draw_children(&graph, &(struct box){ .end = graph.trace_count }, 0, 0);
        buf_printf(out,
                   "<svg class=\"flame\" role=\"img\" aria-label=\"flame graph\" width=\"100%%\" "
                   "height=\"%zu\">\n%s</svg>\n",
                   graph.rows * ROW_HEIGHT, buf_text(&graph.boxes));
    }
    buf_release(&graph.boxes);
    arena_release(&graph.scratch);
}
