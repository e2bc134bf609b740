#include "cli/command.h"
#include "cli/console.h"
#include "cli/judging/announce.h"
#include "cli/judging/judging.h"
#include "cli/judging/leads.h"
#include "cli/judging/record.h"

struct gate_options {
    const char *base;
    const char *format;
    bool all;
    bool strict;
    bool gives_up;
    struct announcement announcement;
};

static const struct gate_options defaults = { .format = "text",
                                              .announcement.context = "benchgate" };

static const struct option options[] = {
    TEXT_OPTION("base", struct gate_options, base, "REF", "the branch or commit to compare with"),
    CHOICE_OPTION("format", struct gate_options, format, "text|json|markdown", "default: text"),
    FLAG_OPTION("all", struct gate_options, all, "show every series and metric"),
    FLAG_OPTION("strict", struct gate_options, strict, "exit 4 on inconclusive or no-baseline"),
    FLAG_OPTION("post", struct gate_options, announcement.to_forge, "post a status and a comment"),
    FLAG_OPTION("try-post", struct gate_options, announcement.is_optional,
                "the same, but failing to post is only a note"),
    FLAG_OPTION("give-up", struct gate_options, gives_up,
                "judge nothing; post that the second measurement crashed"),
    FLAG_OPTION("check", struct gate_options, announcement.as_check_run,
                "post a check run in place of the status"),
    TEXT_OPTION("context", struct gate_options, announcement.context, "NAME",
                "names what is posted (default: benchgate)"),
    END_OF_OPTIONS,
};

static bool run(struct context *context, const void *data, struct error *err)
{
    const struct gate_options *given = data;
    struct judgement judgement;

    if (given->gives_up)
        return announce_giving_up(context, &given->announcement, err);
    memory_return_large_blocks();
    if (!judge_commit(context, given->base, &context->operands, &judgement, err))
        return false;
    leads_fill(context, &judgement);
    print_verdict(context, &judgement.verdict, given->format, given->all);

    bool ok = announce_verdict(context, &given->announcement, &judgement.verdict, err);

    exit_with_outcome(context, judgement.verdict.outcome, given->strict);
    ok = ok && context_flush(context, err);
    if (context->operands.count == 0)
        record_verdict(context, given->announcement.context, &judgement);
    return ok;
}

const struct command gate_command = {
    .name = "gate",
    .summary = "judge a commit against its stored baseline",
    .usage = "[OPTION...]\nPATH... [OPTION...]",
    .description =
        "Pools every stored run of the commit and compares it with up to 100 runs of its\n"
        "base on the same kind of host. With PATH, judges that harness output instead,\n"
        "and stores nothing. Exits 1 on \"fail\", and only then; in CI, exits 4 on an\n"
        "\"inconclusive\" that no posted status holds.\n"
        "--source, --runtime, --variant and --host choose among stored results.",
    .examples = "benchgate gate\n"
                "benchgate gate --base release-2 --format json\n"
                "benchgate gate --post --context benchmarks/node\n"
                "benchgate gate results.json",
    .takes = TAKES_DB | TAKES_CONFIG | TAKES_COMMIT | TAKES_RUN | TAKES_INPUT,
    .max_operands = ANY_NUMBER,
    .options = options,
    .defaults = &defaults,
    .defaults_size = sizeof defaults,
    .run = run,
};
