/* A document in the format that the user chose. */
#ifndef CLI_PRINT_H
#define CLI_PRINT_H

#include "report/document/document.h"

/* "markdown" or "html"; anything else, NULL too, is text that suits standard output. */
void print_document(const struct node *root, const char *format, struct buf *out);

#endif
