#ifndef INGESTER_FORMATS_JMH_H
#define INGESTER_FORMATS_JMH_H

#include "base/json.h"

/* "METHOD[/PARAMETER=VALUE...]/mode=MODE[/threads=N]". `parameters` may be NULL. */
const char *jmh_name(struct arena *arena, const char *method, const cJSON *parameters,
                     const char *mode, int64_t threads);

#endif
