#include "report/regressions.h"

#include <math.h>

#include "base/metric.h"
#include "base/number.h"
#include "base/timestamp.h"
#include "report/trends.h"

enum { MOST_NAMED_MEMBERS = 4, MOST_MESSAGE_LINES = 20, NAME_COLUMNS = 100 };

/* Less of a gain than this is within the uncertainty of most sizes. */
#define NOTABLE_SHARE_LEFT 0.75

/* Its benchmark's name, or "whole suite: 20 of 23 series". */
static const char *regression_name(struct arena *arena, const struct regression *regression)
{
    size_t count = regression->members.count;

    if (regression->name)
        return regression->name;
    return arena_printf(arena, "%s%zu of %lld %s",
                        2 * (int64_t)count > regression->suite_size ? "whole suite: " : "", count,
                        (long long)regression->suite_size,
                        regression_is_slowdown(regression) ? "series" : "benchmarks");
}

static const struct provenance *run_of(struct arena *arena, const struct regression *regression)
{
    struct provenance *run = ARENA_NEW(arena, struct provenance);

    *run = (struct provenance){ .sha = regression->sha,
                                .run_id = regression->run_id,
                                .run_url = regression->run_url };
    return run;
}

/* A row for each, for its label. One that names no metric poses as a failure, which shows none. */
static const struct row *subjects_of(struct arena *arena, const struct regressions *listed,
                                     struct label_fields *fields)
{
    struct row *rows = ARENA_ARRAY(arena, struct row, listed->count);

    for (size_t i = 0; i < listed->count; i++) {
        const struct regression *one = &listed->items[i];
        struct host *host = ARENA_NEW(arena, struct host);

        host->label = one->host;
        rows[i] = (struct row){ .run = run_of(arena, one),
                                .host = host,
                                .source = one->source,
                                .name = regression_name(arena, one),
                                .runtime = one->runtime,
                                .metric = text_or(one->metric, METRIC_ERROR),
                                .value = 1 };
        label_fields_add(fields, &rows[i]);
    }
    return rows;
}

static const char *age_text(struct arena *arena, int64_t since, int64_t now)
{
    size_t hours = now > since ? (size_t)((now - since) / MICROSECONDS_PER_SECOND / 3600) : 0;

    if (!since)
        return "-";
    return hours < 48 ? arena_printf(arena, "%zu hour%s", hours, text_plural(hours))
                      : arena_printf(arena, "%zu days", hours / 24);
}

static const char *size_text(struct arena *arena, const struct regression *one)
{
    if (isfinite(one->ratio) || !isfinite(one->before))
        return ratio_text(arena, one->ratio);
    return arena_printf(arena, "%s → %s", number_with_unit(arena, one->before, one->unit),
                        number_with_unit(arena, one->after, one->unit));
}

/* The commit's subject, with its pull request unless that names it already. May be NULL. */
static const char *subject_text(struct arena *arena, const struct regression *one)
{
    const char *number = arena_printf(arena, "#%lld", (long long)one->pr);

    if (!one->pr || text_matches(arena_printf(arena, "*%s)", number), text_or(one->subject, "")) ||
        text_matches(arena_printf(arena, "*%s *", number), text_or(one->subject, "")))
        return one->subject;
    return one->subject ? arena_printf(arena, "%s (%s)", one->subject, number) : number;
}

static const char *cause_text(struct arena *arena, const struct regression *one)
{
    size_t count = (size_t)one->commits;

    if (one->kind == REGRESSION_DRIFT && !one->bisected_at)
        return arena_printf(arena, "over %zu commits", count);
    return arena_printf(arena, "%s%s", one_of_commits(arena, count),
                        one->bisected_at ? ", bisected" : "");
}

static const char *members_text(struct arena *arena, const struct regression *one)
{
    struct strings named = one->members;

    if (named.count <= MOST_NAMED_MEMBERS)
        return strings_join(arena, &named, ", ");
    named.count = MOST_NAMED_MEMBERS - 1;
    return arena_printf(arena, "%s and %zu more", strings_join(arena, &named, ", "),
                        one->members.count - named.count);
}

static void add_remarks(struct node *row, const struct regression *one)
{
    struct arena *arena = row->document->arena;
    const char *subject = subject_text(arena, one);

    if (one->commits > 1 && one->from_sha && one->to_sha && !one->bisected_at)
        add_sentence(row, "%s..%s%s%s", short_sha(arena, one->from_sha),
                     short_sha(arena, one->to_sha), subject ? ", first seen with: " : "",
                     text_or(subject, ""));
    else if (one->commits > 1 && one->bisected_at && subject)
        add_sentence(row, "the last of them: %s", subject);
    else
        add_fact(row, NULL, subject);
    if (!one->name && !regression_is_slowdown(one))
        add_fact(row, NULL, members_text(arena, one));
    add_fact(row, NULL, one->note);
    if (one->bisection && !one->bisected_at)
        add_sentence(row, "bisect %s",
                     text_equal(one->bisection, "spread") ? "found it spread over several commits"
                     : text_equal(one->bisection, "undecided")
                         ? "could not tell the ends apart"
                         : "found no slowdown between the ends");
    if (one->state != REGRESSION_FIXED && one->share_left < NOTABLE_SHARE_LEFT &&
        isfinite(one->ratio))
        add_sentence(row, "later gains have left %s",
                     ratio_text(arena, pow(one->ratio, one->share_left)));
    if (one->state == REGRESSION_FIXED && one->fixed_sha)
        add_sentence(row, "it ended with %s", short_sha(arena, one->fixed_sha));
    if (one->state_by)
        add_sentence(row, "marked %s by %s on %.10s%s%s", regression_state_name(one->state),
                     one->state_by, text_or(timestamp_text(arena, one->state_at), "-"),
                     one->reason ? ": " : "", text_or(one->reason, ""));
}

void add_regressions_table(struct node *parent, const struct regressions *listed, int64_t now)
{
    static const struct table_column columns[] = {
        { "id", .is_number = true },
        { .heading = "state" },
        { .heading = "kind" },
        { "ratio", .is_number = true },
        { "interval", .is_number = true },
        { "age", .is_number = true },
        { .heading = "commit" },
        { .heading = "cause" },
        { "name", .names_row = true },
    };
    struct arena *arena = parent->document->arena;
    struct node *table = add_table(parent, columns, COUNT_OF(columns));
    struct label_fields fields = { 0 };
    const struct row *subjects = subjects_of(arena, listed, &fields);

    for (size_t i = 0; i < listed->count; i++) {
        const struct regression *one = &listed->items[i];
        struct node *row = add_row(table);

        add_cell(row, arena_printf(arena, "%lld", (long long)one->id));
        add_cell(row, regression_state_name(one->state))->tone =
            one->state == REGRESSION_OPEN ? TONE_BAD : TONE_MUTED;
        add_cell(row, regression_kind_name(one->kind));
        add_cell(row, size_text(arena, one));
        add_cell(row, interval_text(arena, one->ci_low, one->ci_high, true));
        add_cell(row, age_text(arena, one->began_at, now));
        link_commit(add_cell(row, NULL), subjects[i].run);
        add_cell(row, cause_text(arena, one));
        add_series_cell(row, &subjects[i], &fields);
        add_remarks(row, one);
    }
}

static struct node *start_document(struct arena *arena, const struct regressions *listed)
{
    struct node *root = document_new(arena, "Regressions");

    for (size_t i = 0; i < listed->count && !root->document->commit_url; i++)
        root->document->commit_url = commit_url_of(arena, run_of(arena, &listed->items[i]));
    return root;
}

struct node *regressions_document(struct arena *arena, const struct regressions *listed,
                                  const char *branch, int64_t now)
{
    struct node *root = start_document(arena, listed);
    size_t open = 0;

    for (size_t i = 0; i < listed->count; i++)
        open += listed->items[i].state == REGRESSION_OPEN;
    add_sentence(
        root, "%s open regression%s%s%s%s", open ? arena_printf(arena, "%zu", open) : "no",
        text_plural(open), branch ? " on " : "", text_or(branch, ""),
        open < listed->count ? arena_printf(arena, ", and %zu closed", listed->count - open) : "");
    if (listed->count)
        add_regressions_table(root, listed, now);
    return root;
}

struct node *regressions_comment(struct arena *arena, const struct regressions *brought,
                                 int64_t now)
{
    struct node *root = start_document(arena, brought);
    long long id = brought->items[0].id;

    add_headline(root, NULL, TONE_BAD,
                 arena_printf(arena, "%zu lasting regression%s on %s began with this change",
                              brought->count, text_plural(brought->count),
                              brought->items[0].branch));
    add_regressions_table(root, brought, now);
    add_sentence(root, "A fix is noticed by itself. To confirm the cause, or if it is intended:");
    add_code(root, arena_printf(arena,
                                "benchgate bisect %lld\n"
                                "benchgate regressions set %lld accepted --reason \"...\"",
                                id, id));
    return root;
}

static const char *message_line(struct arena *arena, const struct regression *one, const char *name,
                                const char *link)
{
    const char *subject = subject_text(arena, one);
    struct buf line = { 0 };

    buf_printf(&line, "%lld. %s: %s", (long long)one->id, name, regression_kind_name(one->kind));
    if (regression_is_slowdown(one))
        buf_printf(&line, " %s", size_text(arena, one));
    if (isfinite(one->ci_low))
        buf_printf(&line, " (%s)", interval_text(arena, one->ci_low, one->ci_high, true));
    buf_printf(&line, " since %s", commit_label(arena, run_of(arena, one)));
    if (subject)
        buf_printf(&line, " %s", subject);
    if (one->commits > 1)
        buf_printf(&line, ", %s", cause_text(arena, one));
    if (link)
        buf_printf(&line, " %s", link);
    return buf_finish(&line, arena);
}

struct strings regressions_message(struct arena *arena, const struct regressions *found,
                                   const char *repo)
{
    const struct document *document = start_document(arena, found)->document;
    struct label_fields fields = { 0 };
    const struct row *subjects = subjects_of(arena, found, &fields);
    struct strings lines = { 0 };

    strings_note(arena, &lines, "%s: %zu new regression%s on %s", repo, found->count,
                 text_plural(found->count), found->items[0].branch);
    for (size_t i = 0; i < found->count && i < MOST_MESSAGE_LINES; i++)
        strings_add(arena, &lines,
                    message_line(arena, &found->items[i],
                                 series_label(arena, &subjects[i], &fields, NAME_COLUMNS),
                                 commit_link(document, subjects[i].run)));
    if (found->count > MOST_MESSAGE_LINES)
        strings_note(arena, &lines, "and %zu more, which \"benchgate regressions\" lists",
                     found->count - MOST_MESSAGE_LINES);
    return lines;
}
