/* The former name of context_read_history, until its last callers use cli/sources.h. */
#include "cli/sources.h"

#define lineage_read_history context_read_history
