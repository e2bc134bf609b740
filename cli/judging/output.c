/* A verdict as output and as an exit status. */
#include "cli/judging/judging.h"

#include "ci/post.h"
#include "cli/console.h"
#include "report/gate/report.h"

void print_verdict(struct context *context, const struct verdict *verdict, const char *format,
                   bool everything)
{
    if (text_equal(format, "json"))
        report_json(verdict, &context->out);
    else if (text_equal(format, "markdown"))
        report_markdown(verdict, everything ? SIZE_MAX / 2 : POST_COMMENT_LIMIT, &context->out);
    else
        report_text(verdict, console_has_colour(), everything, &context->out);
}

void exit_with_outcome(struct context *context, enum outcome outcome, bool strict)
{
    if (outcome == OUTCOME_FAIL)
        context->status = EXIT_VERDICT_FAIL;
    else if (outcome != OUTCOME_PASS && strict)
        context->status = EXIT_UNDECIDED;
}
