/* A verdict as output and as an exit status. */
#include "cli/judging/judging.h"

#include "ci/post.h"
#include "cli/judging/offer.h"
#include "cli/print.h"
#include "report/json/json.h"
#include "report/verdict.h"

void print_verdict(struct context *context, const struct verdict *verdict, const char *format,
                   bool everything)
{
    struct arena scratch = { 0 };
    const struct node *root = document_with_offer(&scratch, context, verdict, everything);

    if (text_equal(format, "json"))
        verdict_json(with_refusals(context, verdict), &context->out);
    else if (text_equal(format, "markdown") && !everything)
        write_markdown(root, POST_COMMENT_LIMIT, &context->out);
    else
        print_document(root, format, &context->out);
    arena_release(&scratch);
}

void exit_with_outcome(struct context *context, enum outcome outcome, bool strict)
{
    if (outcome == OUTCOME_FAIL)
        context->status = EXIT_VERDICT_FAIL;
    else if ((outcome != OUTCOME_PASS && strict) ||
             (outcome == OUTCOME_INCONCLUSIVE && environment_is_ci() &&
              !context->status_is_pending))
        context->status = EXIT_UNDECIDED;
}
