#include "report/explain/cells.h"

#include "base/file.h"
#include "base/utf8.h"

enum { FUNCTION_COLUMNS = 60 };

const char lead_caveat[] = "A line named here is a lead, not proof of cause.";

struct cells heading_cells(const struct ranking *ranking)
{
    if (ranking->base.ledger.profile)
        return (struct cells){ { "share", "growth", "on the line", "function", "line", "theme" } };
    return (struct cells){ { "share", "cost", "self", "function", "line", "theme" } };
}

static const char *place_of(struct arena *arena, const struct frame *frame)
{
    const char *file = frame->file ? path_base_name(frame->file) : "";

    return frame->line ? arena_printf(arena, "%s:%d", file, frame->line) : text_or(file, "-");
}

struct cells target_cells(struct arena *arena, const struct ranking *ranking,
                          const struct target *target)
{
    bool is_growth = ranking->base.ledger.profile != NULL;
    const char *sign = is_growth ? "+" : "";

    return (struct cells){ {
        [COLUMN_SHARE] = arena_printf(arena, "%.0f%%", 100 * target->share),
        [COLUMN_COST] = arena_printf(arena, "%s%s", sign,
                                     ranking_amount(arena, ranking, target->head - target->base)),
        [COLUMN_DETAIL] = arena_printf(
            arena, "%s%s", sign,
            ranking_amount(arena, ranking, is_growth ? target->line_growth : target->self)),
        [COLUMN_FUNCTION] = utf8_shorten(arena, target->frame->function, FUNCTION_COLUMNS),
        [COLUMN_PLACE] = place_of(arena, target->frame),
        [COLUMN_THEME] = theme_name(target->theme),
    } };
}
