/* What a row says of where it was measured. A change there can explain a change in its value. */
#ifndef BASE_RUN_ENVIRONMENT_H
#define BASE_RUN_ENVIRONMENT_H

#include "base/row.h"

enum environment_field {
    ENVIRONMENT_HOST,
    ENVIRONMENT_CPU,
    ENVIRONMENT_IMAGE,
    ENVIRONMENT_IMAGE_VERSION,
    ENVIRONMENT_OS_RELEASE,
    ENVIRONMENT_RUNTIME_VERSION,
    ENVIRONMENT_FIELD_COUNT
};

struct environment_change {
    const char *field; /* as the rows format names it */
    const char *title; /* for a sentence */
    const char *before;
    const char *after;
};

/* NULL where the row does not say. */
const char *environment_value(const struct row *row, enum environment_field field);

/* Whether both rows state the field, and differently. Fills `out` either way. */
bool environment_changed(enum environment_field field, const struct row *before,
                         const struct row *after, struct environment_change *out);

#endif
