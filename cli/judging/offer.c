#include "cli/judging/offer.h"

#include "ci/comment_acceptances.h"
#include "gate/accept_lines.h"

const struct verdict *with_refusals(const struct context *context, const struct verdict *verdict)
{
    struct arena *arena = context->arena;
    struct verdict *copy = arena_copy(arena, verdict, 1, sizeof *verdict);

    copy->notes = (struct strings){ 0 };
    for (size_t i = 0; i < context->refused_acceptances.count; i++)
        strings_add(arena, &copy->notes, context->refused_acceptances.items[i]);
    for (size_t i = 0; i < verdict->notes.count; i++)
        strings_add(arena, &copy->notes, verdict->notes.items[i]);
    return copy;
}

struct node *document_with_offer(struct arena *arena, const struct context *context,
                                 const struct verdict *verdict, bool everything)
{
    struct offer offer = { 0 };

    if (context->reads_comments)
        offer = (struct offer){ verdict_accept_lines(arena, verdict),
                                comment_acceptances_advice(arena, context->environment) };
    return verdict_document(arena, with_refusals(context, verdict), everything, offer);
}
