#include "base/timestamp.h"
#include "ci/comment.h"
#include "ci/post.h"
#include "ci/webhook.h"
#include "cli/console.h"
#include "cli/regressions/regressions.h"
#include "report/regressions.h"
#include "store/regressions.h"
#include "trends/regressions/listing.h"

/* `all` has what the message is about, and `due` those of them that this job claimed. */
struct announcement {
    enum channel channel;
    struct regressions all;
    struct regressions due;
};

/* A pull request has one comment, which a later regression of its own rewrites. */
static bool comment_on(struct context *context, const struct regressions *brought,
                       struct error *err)
{
    struct environment environment = *context->environment;
    struct buf markdown = { 0 };

    environment.run.pr = (int)brought->items[0].pr;

    struct api api = api_open(context->arena, &environment);

    write_markdown(regressions_comment(context->arena, brought, timestamp_now()),
                   POST_COMMENT_LIMIT, &markdown);
    return comment_put(&api, "regressions", buf_finish(&markdown, context->arena), err) ||
           error_wrap(err, "could not comment on pull request %d", environment.run.pr);
}

static bool deliver(struct context *context, struct announcement *announcement, struct error *err)
{
    const char *repo = context->environment->run.repo;
    enum channel channel = announcement->channel;
    struct regressions *due = &announcement->due;
    struct error later = { 0 };

    if (due->count && !store_claim_announcements(context->store, repo, channel, due, err))
        return false;
    if (due->count == 0)
        return true;

    struct strings lines = regressions_message(context->arena, due, repo);
    bool is_delivered = channel == CHANNEL_COMMENT ? comment_on(context, &announcement->all, err)
                                                   : webhook_send(&lines, err);
    bool is_settled = store_settle_announcements(context->store, repo, channel, due, is_delivered,
                                                 is_delivered ? err : &later);

    error_clear(&later);
    if (is_delivered)
        console_note("announced %zu regression%s %s", due->count, text_plural(due->count),
                     channel == CHANNEL_WEBHOOK ? "to the webhook"
                                                : arena_printf(context->arena, "on pull request %d",
                                                               (int)due->items[0].pr));
    return is_delivered && is_settled;
}

/* Keeps the last error, and prints those before it. */
static bool try_to_deliver(struct context *context, enum channel channel,
                           const struct regressions *about, struct error *err)
{
    struct announcement announcement = {
        channel, *about, regressions_unannounced(context->arena, about, channel == CHANNEL_COMMENT)
    };
    struct error failure = { 0 };

    if (deliver(context, &announcement, &failure))
        return true;
    if (err->message)
        console_warning("%s", err->message);
    error_clear(err);
    *err = failure;
    return false;
}

bool announce_regressions(struct context *context, const struct regressions *open,
                          struct error *err)
{
    struct arena *arena = context->arena;
    struct api api = api_open(arena, context->environment);
    struct regressions requests = regressions_first_of_each_request(arena, open);
    bool can_comment = context->environment->forge != FORGE_NONE && api.root && api.token;
    bool ok = true;

    if (!can_comment &&
        (!webhook_is_set() || regressions_unannounced(arena, &requests, true).count))
        console_note("nothing is posted to pull requests without %s and %s%s", api.root_variable,
                     api.token_variable,
                     webhook_is_set() ? "" : ", nor to a chat without " WEBHOOK_VARIABLE);
    for (size_t i = 0; can_comment && i < requests.count; i++) {
        struct regressions brought = regressions_brought_by(arena, open, requests.items[i].pr);

        ok &= try_to_deliver(context, CHANNEL_COMMENT, &brought, err);
    }
    if (webhook_is_set())
        ok &= try_to_deliver(context, CHANNEL_WEBHOOK, open, err);
    return ok || error_hint(err, "the next \"regressions --post\" sends what is still unsent");
}
