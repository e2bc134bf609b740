/* A libpq connection string, checked and taken apart so that its secrets are never printed. */
#ifndef STORE_ADDRESS_H
#define STORE_ADDRESS_H

#include "base/error.h"
#include "base/text.h"

struct address {
    /* libpq's options, in step. */
    struct strings keywords;
    struct strings values;
    const char *public_url;  /* all of them but the passwords */
    const char *description; /* database "d" on h:5432 as "u" */
};

/*
 * A URL or "keyword=value" pairs. An error never quotes the text, in which anything may be secret.
 */
bool address_parse(struct arena *arena, const char *text, struct address *out, struct error *err);

/* An option's value, or NULL when the address does not give it. */
const char *address_value(const struct address *address, const char *keyword);

#endif
