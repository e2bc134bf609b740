/* The ways back from a row to its raw report: --artifact and --keep-report. */
#ifndef CLI_REPORTS_H
#define CLI_REPORTS_H

#include "cli/context.h"
#include "store/reports.h"

/* Sets meta.artifact of every row. */
void rows_name_artifact(struct arena *arena, struct rows *rows, const char *artifact);

struct packed_reports {
    struct packed_report *items;
    size_t count;
};

/* Those that the stamped rows name, of an input that was read with `keeps_reports`. */
bool reports_pack(struct arena *arena, const struct ingested *input, struct packed_reports *out,
                  struct error *err);

/* Call it once the rows are stored. */
bool reports_keep(struct context *context, const struct packed_reports *reports, struct error *err);

#endif
