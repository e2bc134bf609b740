/* The [naming] sections of the configuration, which rename what harnesses report. */
#ifndef INGESTER_NAMING_H
#define INGESTER_NAMING_H

#include "ingester/ingestion.h"

/* Applies every section in turn. Rows that came as rows have their names, and are left alone. */
bool naming_apply(struct ingestion *ingestion, struct error *err);

#endif
