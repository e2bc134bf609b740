/* tracelite's two kinds of measurement, which its manifests, histories and graph data lead to. */
#ifndef INGESTER_FORMATS_TRACELITE_H
#define INGESTER_FORMATS_TRACELITE_H

#include "ingester/measure.h"

/* Where a file and graph data made from it are both read, only the file counts. */
enum tracelite_rank { TRACELITE_EXPORTED, TRACELITE_ORIGINAL };

bool tracelite_read_workloads(struct reader *reader, const cJSON *summary, enum tracelite_rank rank,
                              struct error *err);
bool tracelite_read_comparison(struct reader *reader, const cJSON *comparison,
                               enum tracelite_rank rank, struct error *err);

/* The tables of one export of graph data, which are read together. */
bool tracelite_read_datasets(struct reader *reader, const cJSON *const *datasets, size_t count,
                             struct error *err);

#endif
