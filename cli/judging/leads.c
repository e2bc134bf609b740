#include "cli/judging/leads.h"

#include "cli/console.h"
#include "cli/profiles.h"
#include "explain/leads.h"

void leads_fill(struct context *context, struct judgement *judgement)
{
    struct verdict *verdict = &judgement->verdict;
    struct evidence evidence = { .slowdowns_only = true };
    struct error err = { 0 };

    if (verdict->by_status[STATUS_REGRESSED] + verdict->by_status[STATUS_SUSPECT] == 0)
        return;
    if (!gather_evidence(context, judgement, &context->operands, &evidence, &err) ||
        !profiles_configure(context, &evidence.source.ownership, &err)) {
        console_warning("the report goes without profiles: %s", err.message);
        error_clear(&err);
        evidence.head.count = 0;
    }

    struct explanation explanation = explain_evidence(context->arena, &evidence);
    struct leads leads = leads_of(context->arena, &explanation);

    for (size_t i = 0; i < verdict->count; i++)
        if (result_is_flagged(&verdict->results[i]))
            leads_take(&leads, verdict->results[i].row, &verdict->results[i].leads);
}
