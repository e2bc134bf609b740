#include "cli/judging/record.h"

#include "cli/console.h"
#include "report/json/json.h"
#include "store/verdicts.h"

void record_verdict(struct context *context, const char *name, const struct judgement *judgement)
{
    struct buf report = { 0 };
    struct error err = { 0 };
    bool kept;

    verdict_json(&judgement->verdict, &report);
    if (!store_keep_verdict(context->store, context->environment->run.repo, name, &report,
                            judgement->config->text, &kept, &err))
        console_warning("the verdict was not stored: %s", err.message);
    error_clear(&err);
    buf_release(&report);
}
