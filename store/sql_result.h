/* What a statement gave, as text. */
#ifndef STORE_SQL_RESULT_H
#define STORE_SQL_RESULT_H

#include "base/text.h"

struct sql_result {
    struct strings columns;
    const unsigned *types; /* each column's type OID */
    size_t row_count;
    const char **cells; /* row after row; NULL for null */
};

#endif
