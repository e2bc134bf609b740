/* The machine that this process runs on. */
#ifndef CI_MACHINE_H
#define CI_MACHINE_H

#include "base/row.h"

/* Normalised, and without labels. Starts no process. */
struct host machine_describe(struct arena *arena);

/* "github", "gitlab" or "azure" on one of that service's hosted runners, else NULL. */
const char *machine_hosting_service(void);

#endif
