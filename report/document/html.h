/* For pages that share their styles, scripts and data, as those of a site do. */
#ifndef REPORT_DOCUMENT_HTML_H
#define REPORT_DOCUMENT_HTML_H

#include "base/map.h"
#include "report/document/document.h"

/* HTML content, or a quoted attribute value. */
void escape_html(struct buf *out, const char *text);

/* HTML that ends the head, and that goes around the document in the body. */
struct page_frame {
    const char *head;
    const char *before;
    const char *after;
};

/* Has no styles or scripts but the frame's. Each history must name its script. */
void write_framed_html(const struct node *root, const struct page_frame *frame, struct buf *out);

struct indexed_run {
    const struct row *row;
    const char *subject;
};

/* Charts refer by number to where each value was measured. Start with the arena. */
struct run_index {
    struct arena *arena;
    struct map numbers;
    struct indexed_run *items; /* one for each run and host */
    size_t count;
};

/* What the scripts draw from: a history or distributions, and the runs of all histories. */
const char *html_chart_json(struct arena *arena, const struct chart *chart, struct run_index *runs);
const char *html_runs_json(struct arena *arena, const struct document *document,
                           const struct run_index *runs);

#endif
