#include "explain/insights/inspection.h"

#include <math.h>

#include "base/number.h"

void inspection_report(struct inspection *inspection, enum insight_kind kind, double strength,
                       const struct fact *facts, const char *format, ...)
{
    struct insights *insights = inspection->insights;
    size_t fact_count = 0;
    va_list args;

    while (facts && facts[fact_count].name)
        fact_count++;
    va_start(args, format);
    *ARENA_PUSH(inspection->arena, insights->items, insights->count) = (struct insight){
        .kind = kind,
        .row = benchmark_main_row(inspection->head),
        .evidence = arena_vprintf(inspection->arena, format, args),
        .facts = facts ? arena_copy(inspection->arena, facts, fact_count + 1, sizeof *facts) : NULL,
        .strength = isnan(strength) ? 0 : strength,
    };
    va_end(args);
}

const char *inspection_amount(struct inspection *inspection, double value, const char *unit)
{
    return number_with_unit(&inspection->scratch, value, unit);
}
