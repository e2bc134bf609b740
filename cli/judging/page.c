#include "cli/judging/page.h"

#include "base/file.h"
#include "cli/branch.h"
#include "cli/console.h"
#include "report/verdict_page.h"

bool write_verdict_page(struct context *context, const struct judgement *judgement,
                        const char *path, const char *runtime_pair, const char *commit_url,
                        struct error *err)
{
    struct arena *arena = context->arena;
    struct policy policy;
    struct runtime_comparison asked;
    struct runtime_comparisons runtimes = { &asked, 1 };
    bool to_stdout = text_equal(path, "-");
    struct buf page = { 0 };

    if (!policy_read(arena, judgement->config, &policy, err))
        return false;
    if (!runtime_pair)
        runtimes = runtimes_compare_all(arena, &judgement->head, &policy);
    else if (!runtimes_compare_pair(arena, &judgement->head, runtime_pair, &policy, &asked, err))
        return false;

    struct baseline_trends trends =
        baseline_trends_of(arena, &judgement->verdict, &judgement->base, &policy);
    const struct rows *sides[] = { &judgement->head, &judgement->base };
    struct commit_log log;

    if (!context_describe_commits(context, sides, COUNT_OF(sides), &log, err))
        return false;
    trends_describe(arena, &trends.found, &log);
    write_html(verdict_page(arena, &judgement->verdict, &trends, &runtimes, commit_url),
               to_stdout ? &context->out : &page);
    if (to_stdout)
        return true;

    bool ok = file_write(path, page.data, page.length, err);

    buf_release(&page);
    if (ok)
        console_note("wrote %s", path);
    return ok;
}
