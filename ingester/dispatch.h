/* Hands one file or folder to the formats that recognise it. */
#ifndef INGESTER_DISPATCH_H
#define INGESTER_DISPATCH_H

#include "ingester/ingestion.h"

/* Each sets an error that names the input, unless the outcome is READ_DONE. */
enum read_outcome dispatch_file(struct ingestion *ingestion, const char *path, struct error *err);
enum read_outcome dispatch_bytes(struct ingestion *ingestion, struct input in, struct bytes bytes,
                                 struct error *err);
/* READ_NOT_RESULTS, with no error, when no format recognises the folder as a whole. */
enum read_outcome dispatch_whole_folder(struct ingestion *ingestion, const char *path,
                                        struct error *err);

#endif
