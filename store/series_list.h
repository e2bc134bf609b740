/* Series as the schema's find_series takes them. */
#ifndef STORE_SERIES_LIST_H
#define STORE_SERIES_LIST_H

#include "base/json_writer.h"
#include "base/row.h"

/* A zeroed struct is empty. It keeps the rows' addresses. */
struct series_list {
    const struct row **rows;
    size_t count;
    size_t bytes; /* about what series_list_put will write */
};

/* Gives the place of the row's series, from 1. */
size_t series_list_add(struct arena *arena, struct series_list *list, const struct row *row);

void series_list_put(struct json_writer *json, const char *key, const struct series_list *list);

#endif
