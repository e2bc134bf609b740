#include "cli/runtimes.h"

#include "cli/print.h"
#include "gate/runtime_pairs.h"
#include "report/json/json.h"
#include "report/runtimes.h"

bool runtimes_show(struct context *context, const struct rows *rows, const char *pair,
                   const char *format, struct error *err)
{
    struct runtime_comparison comparison;
    struct node *root = document_new(context->arena, NULL);
    struct policy policy;

    if (!context_policy(context, &policy, err) ||
        !runtimes_compare_pair(context->arena, rows, pair, &policy, &comparison, err))
        return false;
    if (text_equal(format, "json")) {
        runtimes_json(&comparison, &context->out);
    } else {
        add_runtimes(root, &comparison);
        print_document(root, format, &context->out);
    }
    return true;
}
