#include "cli/judging/announce.h"

#include "ci/pending.h"
#include "ci/post.h"
#include "cli/console.h"
#include "cli/judging/offer.h"
#include "gate/next_step.h"
#include "report/verdict.h"

enum { TITLE_COLUMNS = 100, MOST_ANNOTATIONS = 20 };

static const char *markdown_within(const struct context *context, const struct verdict *verdict,
                                   size_t limit)
{
    struct arena scratch = { 0 };
    struct buf text = { 0 };

    write_markdown(document_with_offer(&scratch, context, verdict, false), limit, &text);
    arena_release(&scratch);
    return buf_finish(&text, context->arena);
}

static void annotate(struct arena *arena, struct post *post, bool is_error, const char *title,
                     const char *message)
{
    *ARENA_PUSH(arena, post->annotations, post->annotation_count) =
        (struct annotation){ is_error, title, message };
}

static void add_annotations(struct arena *arena, const struct verdict *verdict, struct post *post)
{
    struct label_fields fields = verdict_label_fields(verdict);

    for (size_t i = 0; i < verdict->absent_jobs.count; i++)
        annotate(arena, post, false, "absent job", verdict->absent_jobs.items[i]);
    if (verdict->outcome == OUTCOME_NO_BASELINE)
        annotate(arena, post, false, "no baseline", post->sentence);
    for (size_t i = 0; i < verdict->count && post->annotation_count < MOST_ANNOTATIONS; i++) {
        const struct result *result = &verdict->results[i];
        const char *title = arena_printf(arena, "%s: %s", status_name(result->finding.status),
                                         series_label(arena, result->row, &fields, TITLE_COLUMNS));

        if (result->finding.status <= STATUS_SUSPECT || result_is_uncompared(result))
            annotate(arena, post, result_fails(result), title, reason_text(arena, result));
    }
}

static void add_outputs(struct arena *arena, const struct verdict *verdict, struct post *post)
{
    struct strings *outputs = &post->outputs;

    strings_note(arena, outputs, "verdict=%s", post->verdict);
    strings_note(arena, outputs, "summary=%s", post->sentence);
    strings_note(arena, outputs, "regressed=%zu", verdict->by_status[STATUS_REGRESSED]);
    strings_note(arena, outputs, "suspect=%zu", verdict->by_status[STATUS_SUSPECT]);
    strings_note(arena, outputs, "compared=%zu", verdict->compared);
    strings_note(arena, outputs, "total=%zu", verdict->count);
}

bool announce_verdict(struct context *context, const struct announcement *how,
                      const struct verdict *verdict, struct error *err)
{
    struct arena *arena = context->arena;
    struct environment *environment;
    struct error runner_err = { 0 };
    struct strings notes = { 0 };
    bool is_for_forge = how->to_forge || how->as_check_run || how->is_optional;

    if (!context_environment(context, &environment, err))
        return false;
    if (!is_for_forge && !environment->in_ci)
        return true;

    struct post post = {
        .context = how->context,
        .as_check_run = how->as_check_run,
        .verdict = outcome_name(verdict->outcome),
        .sentence = arena_printf(arena, "%s%s", next_step_in_brief(verdict),
                                 verdict_sentence(arena, verdict)),
        .comment = markdown_within(context, verdict, POST_COMMENT_LIMIT),
        .summary = markdown_within(context, verdict, POST_SUMMARY_LIMIT),
    };

    add_annotations(arena, verdict, &post);
    add_outputs(arena, verdict, &post);

    bool is_posted = false;
    bool told_runner = post_to_runner(environment, &post, &runner_err);
    bool told_forge =
        !is_for_forge || post_to_forge(arena, environment, &post, &is_posted, &notes, err);
    bool is_pending = verdict->outcome == OUTCOME_INCONCLUSIVE;

    if (is_posted)
        pending_record(arena, environment, how->context, is_pending);
    context->status_is_pending =
        is_pending && (is_posted || pending_is_recorded(arena, environment, how->context));
    console_notes(&notes);
    if (!told_forge && how->is_optional) {
        console_note("%s%s%s", err->message, err->hint ? "; " : "", text_or(err->hint, ""));
        error_clear(err);
        told_forge = true;
    }
    if (!told_runner && told_forge) {
        *err = runner_err;
    } else if (!told_runner) {
        console_error(&runner_err);
        error_clear(&runner_err);
    }
    return told_runner && told_forge;
}

bool announce_giving_up(struct context *context, const struct announcement *how, struct error *err)
{
    const struct post post = {
        .context = how->context,
        .as_check_run = how->as_check_run,
        .verdict = POST_GAVE_UP,
        .sentence = "the measurement that was to settle this did not finish: re-run its job",
    };
    struct environment *environment;
    struct strings notes = { 0 };
    bool is_posted;
    bool ok = context_environment(context, &environment, err) &&
              post_to_forge(context->arena, environment, &post, &is_posted, &notes, err);

    console_notes(&notes);
    console_warning("%s", post.sentence);
    return ok;
}
