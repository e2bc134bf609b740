#include "ci/webhook.h"

#include <string.h>

#include "base/escape.h"
#include "base/http.h"
#include "base/json_writer.h"
#include "base/retry.h"

enum { TOO_MANY_REQUESTS = 429 };

bool webhook_is_set(void)
{
    return env_text(WEBHOOK_VARIABLE) != NULL;
}

/* Slack reads links and mentions between angle brackets, and its imitators read a bare "@all". */
static void escape_chat(struct buf *out, const char *text)
{
    static const char special[] = "&<>@";
    static const char *const escapes[] = { "&amp;", "&lt;", "&gt;", "@\u200B" };

    for (; *text; text++) {
        const char *found = strchr(special, *text);

        if (found)
            buf_add(out, escapes[found - special]);
        else
            buf_add_char(out, *text);
    }
}

static const char *body_of(struct arena *arena, const struct strings *lines)
{
    struct buf text = { 0 };
    struct buf body = { 0 };
    struct json_writer json = { .out = &body };

    for (size_t i = 0; i < lines->count; i++) {
        buf_add(&text, i ? "\n" : "");
        escape_chat(&text, terminal_text(arena, lines->items[i]));
    }
    json_open_object(&json, NULL);
    json_put_string(&json, "text", buf_finish(&text, arena));
    json_put_bool(&json, "mrkdwn", false);
    json_put_bool(&json, "unfurl_links", false);
    json_close_object(&json);
    return buf_finish(&body, arena);
}

/* The host's name can be part of the secret, so only the cause is kept of what went wrong. */
static bool refuse_unsent(struct arena *arena, struct error *err)
{
    enum error_kind kind = err->kind;
    const char *cause = arena_strdup(arena, strstr(err->message, ": "));

    error_clear(err);
    if (kind == ERROR_CONFIG)
        return error_set(err, kind, WEBHOOK_VARIABLE " is not a valid http or https URL");
    return error_set(err, kind, "could not reach the webhook%s", text_or(cause, ""));
}

/* Only a refusal for haste is tried again here: after any other fault it may have arrived. */
static bool send_body(struct arena *arena, const char *body, struct error *err)
{
    struct http_request request = { .method = "POST",
                                    .url = text_trim(arena, env_text(WEBHOOK_VARIABLE)),
                                    .body = body };
    struct retry retry = retry_start();
    struct http_response response;

    do {
        if (!http_send(arena, &request, &response, err))
            return refuse_unsent(arena, err);
    } while (response.status == TOO_MANY_REQUESTS && retry_wait(&retry, 0));
    return response.status / 100 == 2 ||
           error_set(err, ERROR_SERVICE, "the webhook answered with status %ld", response.status);
}

bool webhook_send(const struct strings *lines, struct error *err)
{
    struct arena scratch = { 0 };
    bool ok = send_body(&scratch, body_of(&scratch, lines), err);

    arena_release(&scratch);
    return ok;
}
