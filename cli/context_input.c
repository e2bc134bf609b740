#include "base/decode.h"
#include "cli/console.h"
#include "cli/sources.h"

bool context_ingest_options(struct context *context, struct ingest_options *out, struct error *err)
{
    const struct shared_options *shared = &context->shared;

    *out = (struct ingest_options){
        .source = shared->source,
        .encoding = shared->encoding,
        .runtime = shared->runtime,
        .benchmark_version = shared->benchmark_version,
        .variant = shared->overrides.variant,
    };
    better_parse(shared->better, &out->better);
    return encoding_check(out->encoding, err) && context_naming(context, &out->config, err);
}

bool context_read(struct context *context, const struct strings *paths, struct ingested *out,
                  struct error *err)
{
    struct ingest_options options;

    *out = (struct ingested){ 0 };
    if (!context_ingest_options(context, &options, err) ||
        !ingest_paths(context->arena, paths, &options, out, err))
        return false;
    console_warnings(&out->warnings);
    return true;
}
