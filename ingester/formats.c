#include "ingester/format.h"

extern const struct format rows_csv_format;
extern const struct format rows_json_format;

/* Rows in JSON come last, because they ask the least of a document. */
const struct format *const formats[] = {
    &rows_csv_format,
    &rows_json_format,
    NULL,
};
