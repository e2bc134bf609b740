#include "store/rest.h"

#include "base/buf.h"
#include "store/rest_refusal.h"

enum {
    /* Supabase ends every request after a minute. */
    TIMEOUT_SECONDS = 65,
    /* Below the 1 MB that proxies commonly allow, and far below an 8 s statement's worth. */
    PART_BYTES = 768 * 1024,
    STATUS_OK = 200
};

struct rest {
    struct transport transport;
    struct rest_endpoint endpoint;
    /*
     * An operation is reached in its own schema or, as on a new Supabase project, through
     * public.benchgate_call. The likelier route is tried first, and the other one once.
     */
    bool via_public;
    bool has_switched;
};

static bool post(const struct rest *rest, struct arena *arena, const char *function,
                 const char *arguments, struct http_response *response, struct error *err)
{
    const struct rest_endpoint *endpoint = &rest->endpoint;
    struct http_request request = {
        .method = "POST",
        .url = arena_printf(arena, "%s/rpc/%s", endpoint->root,
                            rest->via_public ? "benchgate_call" : function),
        .body = arguments,
        .timeout_seconds = TIMEOUT_SECONDS,
    };
    struct buf wrapped = { 0 };

    for (size_t i = 0; i < endpoint->headers.count; i++)
        strings_add(arena, &request.headers, endpoint->headers.items[i]);
    strings_add(arena, &request.headers,
                rest->via_public ? "Content-Profile: public" : "Content-Profile: benchgate");
    if (rest->via_public) {
        buf_printf(&wrapped, "{\"operation\":\"%s\",\"arguments\":%s}", function, arguments);
        request.body = wrapped.data;
    }

    bool ok = http_send(arena, &request, response, err);

    buf_release(&wrapped);
    return ok;
}

static bool call(struct transport *transport, struct arena *arena, const char *function,
                 const char *arguments, struct bytes *reply, struct fault *fault, struct error *err)
{
    struct rest *rest = (struct rest *)transport;
    struct http_response response;

    if (!post(rest, arena, function, arguments, &response, err))
        return false;
    if (response.status == STATUS_OK) {
        *reply = response.body;
        return true;
    }

    struct refusal refusal = refusal_read(arena, &rest->endpoint, &response);

    if (rest->has_switched || !refusal_is_no_route(&refusal))
        return refusal_report(&rest->endpoint, &refusal, fault, err);
    rest->via_public = !rest->via_public;
    rest->has_switched = true;
    return call(transport, arena, function, arguments, reply, fault, err);
}

bool rest_open(struct arena *arena, const char *url, struct transport **out, struct error *err)
{
    struct rest *rest = ARENA_NEW(arena, struct rest);
    const struct rest_endpoint *endpoint = &rest->endpoint;

    if (!rest_endpoint_find(arena, url, &rest->endpoint, err))
        return false;
    rest->via_public = endpoint->is_supabase;
    rest->transport = (struct transport){
        .description = arena_printf(
            arena, "%s at %s with %s", endpoint->is_supabase ? "Supabase" : "PostgREST",
            endpoint->origin, endpoint->key ? endpoint->key_variable : "no token"),
        .part_bytes = PART_BYTES,
        .call = call,
    };
    *out = &rest->transport;
    return true;
}
