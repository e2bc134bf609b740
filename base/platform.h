/* Operating systems and architectures, from anyone's words to Node's and uname's. */
#ifndef BASE_PLATFORM_H
#define BASE_PLATFORM_H

#include "base/arena.h"

/* Each takes any text that may name one, or NULL, and gives NULL where it names none. */
const char *platform_named_in(struct arena *scratch, const char *text);     /* "win32" */
const char *system_named_in(struct arena *scratch, const char *text);       /* "Windows_NT" */
const char *architecture_named_in(struct arena *scratch, const char *text); /* "x64" */

#endif
