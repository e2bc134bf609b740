#include "ingester/exports.h"

#include <string.h>

#include "base/key.h"

void reader_export(struct reader *reader, const char *key, int rank)
{
    struct parser *parser = reader->parser;
    struct ingestion *ingestion = parser->ingestion;

    parser_end_benchmark(parser);
    if (ingestion->spans.count &&
        ingestion->spans.items[ingestion->spans.count - 1].document >= parser->document)
        parser->document = ingestion->document_count++;
    if (!key)
        return;
    key = ARENA_KEY(&ingestion->scratch, parser->format->source, key);
    *ARENA_PUSH(&ingestion->scratch, ingestion->claims, ingestion->claim_count) =
        (struct export_claim){ key, rank, parser->document };
}

static bool *find_superseded(struct ingestion *ingestion)
{
    bool *is_superseded = ARENA_ARRAY(&ingestion->scratch, bool, ingestion->document_count);
    const struct export_claim *claims = ingestion->claims;
    struct map best = { 0 };
    size_t winner;

    for (size_t i = 0; i < ingestion->claim_count; i++)
        if (!map_get(&best, claims[i].key, &winner) || claims[i].rank > claims[winner].rank)
            map_put(&ingestion->scratch, &best, claims[i].key, i);
    for (size_t i = 0; i < ingestion->claim_count; i++)
        if (map_get(&best, claims[i].key, &winner) && claims[winner].document != claims[i].document)
            is_superseded[claims[i].document] = true;
    return is_superseded;
}

void exports_choose(struct ingestion *ingestion)
{
    struct rows *rows = &ingestion->out->rows;
    struct spans all = ingestion->spans;

    if (!ingestion->claim_count || !all.count)
        return;

    const bool *is_superseded = find_superseded(ingestion);

    rows->count = all.items[0].first;
    ingestion->spans.count = 0;
    for (size_t i = 0; i < all.count; i++) {
        struct span span = all.items[i];

        if (is_superseded[span.document])
            continue;
        memmove(rows->items + rows->count, rows->items + span.first,
                span.count * sizeof *rows->items);
        span.first = rows->count;
        rows->count += span.count;
        all.items[ingestion->spans.count++] = span;
    }
}
