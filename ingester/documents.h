/* Finds the JSON documents in a text that may have a build's output before, between and after. */
#ifndef INGESTER_DOCUMENTS_H
#define INGESTER_DOCUMENTS_H

#include "base/buf.h"
#include "base/json_parse.h"
#include "ingester/input.h"

/* Start with the input, and the rest zeroed. */
struct documents {
    const struct input *in;
    size_t offset;
    size_t line_end;
    bool is_within_line;
};

struct document {
    const cJSON *root; /* as much as could be read; may be NULL after a fault */
    const char *start;
    struct json_cursor cursor; /* with a fault if the document is not whole */
    bool is_surely_json;       /* a fault in it is damage, and not some program's remark */
};

/* False at the end of the text. The whole walk takes linear time. */
bool documents_next(struct documents *documents, struct arena *arena, struct document *out);

/* The text outside chosen documents, with its lines numbered as in the file. Start with zeros. */
struct prose {
    struct buf text;
    size_t copied;  /* the input before this offset is accounted for in `text` */
    size_t resumes; /* where the last document ended */
};

/* Documents must come in order. */
void prose_leave_out(struct prose *prose, const struct input *in, const struct document *document);
/* Makes the input's text the prose, which must outlive its use. */
void prose_replace_input(struct prose *prose, struct input *in);

#endif
