#include "report/bisection.h"

#include <math.h>

#include "report/json/json.h"

static const char *const outcomes[] = {
    [BISECTION_FOUND] = "found",           [BISECTION_SPREAD] = "spread",
    [BISECTION_UNDECIDED] = "undecided",   [BISECTION_NO_SLOWDOWN] = "no-slowdown",
    [BISECTION_UNCONFIRMED] = "undecided",
};

/* NULL gives nulls. */
static void put_slowdown(struct json_writer *json, const struct row *series,
                         const struct worsening *slowdown)
{
    json_put_number(json, "ratio", slowdown ? worsening_ratio(series, slowdown, 0) : NAN);
    json_put_number(json, "ci_low", slowdown ? worsening_ratio(series, slowdown, -1) : NAN);
    json_put_number(json, "ci_high", slowdown ? worsening_ratio(series, slowdown, 1) : NAN);
    json_put_number(json, "base", slowdown ? slowdown->base : NAN);
    json_put_number(json, "head", slowdown ? slowdown->head : NAN);
    json_put_integer(json, "rounds", slowdown ? (int64_t)slowdown->rounds : 0);
}

static void put_stretches(struct json_writer *json, const struct bisection *bisection)
{
    const struct authored_commit *commit = bisection->candidates;

    json_open_array(json, "slowdowns");
    for (size_t i = 0; i < bisection->stretch_count; i++) {
        const struct stretch *stretch = &bisection->stretches[i];

        json_open_object(json, NULL);
        json_put_string(json, "against", stretch->base);
        put_slowdown(json, bisection->series, &stretch->slowdown);
        json_open_array(json, "commits");
        for (size_t k = 0; k < stretch->commits.count; k++, commit++) {
            json_open_object(json, NULL);
            json_put_string(json, "sha", commit->sha);
            json_put_string(json, "subject", commit->subject);
            json_put_string(json, "author", commit->author);
            json_close_object(json);
        }
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_ends(struct json_writer *json, const struct bisection *bisection)
{
    json_open_object(json, "ends");
    json_put_string(json, "good", bisection->good);
    json_put_string(json, "bad", bisection->bad);
    put_slowdown(json, bisection->series, bisection->series ? &bisection->total : NULL);
    json_close_object(json);
    json_put_string(json, "suite", bisection->suite);
    if (!bisection->series) {
        json_put_null(json, "series");
        return;
    }
    json_open_object(json, "series");
    json_put_series(json, bisection->series);
    json_close_object(json);
}

void bisection_json(const struct bisection *bisection, struct buf *out)
{
    struct json_writer json = json_open_report(out);
    bool is_found = bisection->outcome == BISECTION_FOUND;
    struct authored_commit culprit =
        is_found ? bisection->candidates[0] : (struct authored_commit){ 0 };

    json_put_string(&json, "outcome", outcomes[bisection->outcome]);
    json_put_string(&json, "culprit", culprit.sha);
    json_put_string(&json, "subject", culprit.subject);
    json_put_string(&json, "author", culprit.author);
    put_slowdown(&json, bisection->series, is_found ? &bisection->stretches[0].slowdown : NULL);
    json_open_array(&json, "candidates");
    for (size_t i = 0; i < bisection->candidate_count; i++)
        json_put_string(&json, NULL, bisection->candidates[i].sha);
    json_close_array(&json);
    put_stretches(&json, bisection);
    put_ends(&json, bisection);
    json_open_array(&json, "skipped");
    for (size_t i = 0; i < bisection->broken_count; i++) {
        json_open_object(&json, NULL);
        json_put_string(&json, "sha", bisection->broken[i].sha);
        json_put_string(&json, "reason", bisection->broken[i].reason);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_put_integer(&json, "comparisons", (int64_t)bisection->comparisons);
    json_put_strings(&json, "leads", &bisection->leads);
    json_put_strings(&json, "notes", &bisection->notes);
    json_close_report(&json);
}
