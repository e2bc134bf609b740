/* What the JSON and the console output of Gungraun, once iai-callgrind, share. */
#ifndef INGESTER_FORMATS_GUNGRAUN_H
#define INGESTER_FORMATS_GUNGRAUN_H

#include "base/map.h"
#include "ingester/measure.h"

/* One benchmark's figures over all its tools. Start with zeros. */
struct gungraun_figures {
    struct gungraun_figure {
        const char *tool;
        struct measure measure;
    } * items;
    size_t count;
    struct map index;
};

/*
 * `label` is as the JSON or the console spells it, and `unit` may be NULL. A tool's figure replaces
 * its earlier one of that label, as a total follows the threads that it sums.
 */
void gungraun_add(struct arena *arena, struct gungraun_figures *figures, const char *tool,
                  const char *label, double value, const char *unit);

/* The module's path, then the id, which may be NULL. Arguments are left out: they get shortened. */
const char *gungraun_name(struct arena *arena, const char *module_path, const char *id);

void gungraun_write(struct reader *reader, const char *name,
                    const struct gungraun_figures *figures);

#endif
