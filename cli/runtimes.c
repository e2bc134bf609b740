#include "cli/runtimes.h"

#include "cli/console.h"
#include "report/gate/runtimes.h"

static bool find_runtime(struct arena *arena, const struct strings *known, const char *given,
                         const char **out, struct error *err)
{
    const char *name = text_trim(arena, given);

    *out = strings_contain(known, name) ? name : NULL;
    for (size_t i = 0; !*out && i < known->count; i++)
        if (text_equal_fold(known->items[i], name))
            *out = known->items[i];
    if (*out)
        return true;
    error_record(err, ERROR_INPUT, "there are no results for runtime \"%s\"", name);
    return error_hint(err, "the runtimes are: %s", strings_join(arena, known, ", "));
}

bool runtimes_weigh(struct context *context, const struct rows *rows, const char *pair,
                    struct runtime_comparison *out, struct error *err)
{
    struct arena *arena = context->arena;
    struct strings given = text_split(arena, pair, ',');
    struct strings known = runtimes_of(arena, rows);
    const char *base;
    const char *head;
    struct policy policy;

    if (given.count != 2) {
        error_record(err, ERROR_USAGE, "option --runtimes takes two runtimes, as A,B");
        return error_hint(err, "the runtimes are: %s", strings_join(arena, &known, ", "));
    }
    if (!find_runtime(arena, &known, given.items[0], &base, err) ||
        !find_runtime(arena, &known, given.items[1], &head, err) ||
        !context_policy(context, &policy, err))
        return false;
    if (text_equal(base, head))
        return error_set(err, ERROR_USAGE, "option --runtimes names \"%s\" twice", base);
    *out = runtimes_compare(arena, rows, base, head, &policy);
    if (out->count > 0)
        return true;
    error_record(err, ERROR_INPUT, "runtimes \"%s\" and \"%s\" have no measurement in common", base,
                 head);
    if (out->leftover_count > 0)
        error_advise(err, "for one, \"%s\": %s", out->leftovers->row->name, out->leftovers->reason);
    return false;
}

bool runtimes_show(struct context *context, const struct rows *rows, const char *pair,
                   const char *format, struct error *err)
{
    struct runtime_comparison comparison;

    if (!runtimes_weigh(context, rows, pair, &comparison, err))
        return false;
    if (text_equal(format, "json"))
        report_runtimes_json(&comparison, &context->out);
    else if (text_equal(format, "markdown"))
        report_runtimes_markdown(&comparison, &context->out);
    else
        report_runtimes_text(&comparison, console_has_colour(), &context->out);
    return true;
}
