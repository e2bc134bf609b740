/* Telling which of this process's variables hold secrets. */
#ifndef MEASURE_SECRET_VARIABLES_H
#define MEASURE_SECRET_VARIABLES_H

#include "base/text.h"

/* The name of a variable that gives benchgate itself a database or a token here, or NULL. */
const char *own_secret_name(void);

/* Whether the variable is one that benchgate reads a secret from, or has a copy of its value. */
bool holds_own_secret(const char *name, const char *value);

bool looks_secret(struct arena *arena, const char *name, const char *value);

/* With "***" for the values of both kinds, and for passwords. A forge masks logs, not comments. */
const char *text_without_secrets(struct arena *arena, const char *text);

#endif
