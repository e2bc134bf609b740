#include "cli/retried_job.h"

#include "store/job_tries.h"

bool is_attempt_unknown(const struct context *context)
{
    return context->environment->job_id && !context->environment->overrides.run_attempt;
}

bool number_retried_job(struct context *context, const struct rows *rows, struct error *err)
{
    const struct environment *environment = context->environment;
    int attempt = 0;

    if (!is_attempt_unknown(context))
        return true;
    for (size_t i = 0; i < rows->count; i++) {
        struct provenance *run = (struct provenance *)rows->items[i].run;
        const char *repeat = text_after(run->run_id, text_or(environment->run.run_id, ""));

        if (!repeat || (*repeat && *repeat != '-') || run->run_attempt != 1)
            continue;
        if (!attempt &&
            !store_job_attempt(context->store, context->arena, run, environment->job_name,
                               environment->job_id, &attempt, err))
            return false;
        run->run_attempt = attempt;
    }
    return true;
}
