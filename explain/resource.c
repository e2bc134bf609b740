#include "explain/resource.h"

#include "base/metric.h"
#include "base/row_key.h"
#include "explain/symbols.h"

enum resource row_resource(const struct row *row)
{
    enum unit_kind kind = unit_lookup(row->unit).kind;

    if (kind == UNIT_TIME || kind == UNIT_RATE)
        return RESOURCE_TIME;
    if (words_include_part_of("alloc heap mem rss collections gc_count", row->metric))
        return RESOURCE_MEMORY;
    if (words_include_part_of("instructions cycles", row->metric) ||
        words_include_part_of("instructions cycles", text_or(row->unit, "")))
        return RESOURCE_TIME;
    return kind == UNIT_SIZE ? RESOURCE_MEMORY : RESOURCE_OTHER;
}

enum resource profile_resource(const struct profile *profile)
{
    return text_equal(profile->unit, "bytes") || text_equal(profile->kind, "allocs") ||
                   text_starts_with(profile->kind, "inuse")
               ? RESOURCE_MEMORY
               : RESOURCE_TIME;
}

bool insight_bears_on(enum insight_kind kind, enum resource resource)
{
    switch (kind) {
    case INSIGHT_FAILED:
    case INSIGHT_NOT_COMPARABLE:
    case INSIGHT_DEBUG_BUILD:
    case INSIGHT_RUNTIME_CHANGED:
    case INSIGHT_IMAGE_CHANGED:
    case INSIGHT_SLOWER:
        return true;
    case INSIGHT_MEMORY_GREW:
    case INSIGHT_MEMORY_HEAVY:
    case INSIGHT_WAL_GROWTH:
        return resource != RESOURCE_OTHER;
    default:
        return resource == RESOURCE_TIME;
    }
}

const char *resource_key(struct arena *arena, const struct row *row, enum resource resource)
{
    struct buf key = { 0 };

    row_key(&key, row, KEY_BENCHMARK);
    key_add_number(&key, resource);
    return buf_finish(&key, arena);
}
