/* The transport over PostgREST's HTTP API, on Supabase or on a server of one's own. */
#ifndef STORE_REST_H
#define STORE_REST_H

#include "store/transport.h"

/* `url` is an http or https address, or NULL for SUPABASE_URL. Nothing is sent before a call. */
bool rest_open(struct arena *arena, const char *url, struct transport **out, struct error *err);

#endif
