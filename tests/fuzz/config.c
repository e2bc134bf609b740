/* benchgate.ini, as the gate and the naming rules read it. */
#include <string.h>

#include "gate/policy.h"
#include "ingester/ingester.h"
#include "tests/fuzz/fuzz.h"

static const char results[] = "scenario,metric,value,unit\nsort/n=10,median_ns,5,ns\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = { 0 };
    struct config config = { 0 };
    struct policy policy = { 0 };
    struct ingested out = { 0 };
    struct error err = { 0 };
    const char *text = arena_strndup(&arena, (const char *)data, size);

    if (config_parse(&arena, CONFIG_FILE_NAME, text, size, &config, &err) &&
        policy_read(&arena, &config, &policy, &err) &&
        ingest_bytes(&arena, "results.csv", results, strlen(results),
                     &(struct ingest_options){ .config = &config }, &out, &err))
        assert(policy_treatment(&arena, &policy, out.rows.items, true).rule);
    else
        assert(err.message);
    error_clear(&err);
    arena_release(&arena);
    return 0;
}
