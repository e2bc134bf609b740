/* For the caller that has yet to move to report/labels.h. */
#include "report/labels.h"

#define phrase_sha short_sha
#define phrase_ratio ratio_text
