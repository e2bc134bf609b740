/*
 * Importing another tool's history. What it leaves unsaid is filled in so that the next gate finds
 * it: this repository, the base branch and this machine, but never the importing job's own run.
 */
#include "base/map.h"
#include "base/row_fields.h"
#include "ci/git.h"
#include "cli/console.h"
#include "cli/sources.h"
#include "cli/transfer/importer.h"

/* Our own rows, saved as CSV or by --dry-run, have all that they need. */
static bool is_foreign(const struct row *row)
{
    return !row->host->label;
}

static bool names_no_machine(const struct row *row)
{
    return is_foreign(row) && !row->host->cpu_model && !row->host->os_platform &&
           !row->host->os_type;
}

static const struct provenance *newest_baseline_run(const struct rows *rows)
{
    const struct provenance *newest = NULL;

    for (size_t i = 0; i < rows->count; i++) {
        const struct provenance *run = rows->items[i].run;

        if (is_foreign(&rows->items[i]) && run->sha && provenance_is_baseline(run) &&
            (!newest || run->run_at > newest->run_at))
            newest = run;
    }
    return newest;
}

/* A clone that has the history's commits is its repository, under whatever name it goes here. */
static const char *repo_for(struct context *context, const struct environment *environment,
                            const struct provenance *newest)
{
    const char *here = environment->run.repo;

    if (context->shared.overrides.repo || !newest || !newest->repo ||
        text_equal(newest->repo, here) || git_resolve(context->arena, newest->sha))
        return here;
    console_warning("the history is of repository \"%s\", and the gate here reads \"%s\"; "
                    "--repo chooses another name for either",
                    newest->repo, here);
    return newest->repo;
}

static bool complete_runs(struct importer *importer, const char *stated_repo, const char *repo,
                          const char *branch, struct rows *rows, struct error *err)
{
    const struct provenance *last = NULL;

    for (struct row *row = rows->items; row < rows->items + rows->count; row++) {
        struct provenance run = *row->run;

        if (!run.sha && !run.run_id) {
            error_record(err, ERROR_INPUT, "the input is no history: \"%s\" has no commit or run",
                         row->name);
            return error_hint(err, "\"benchgate ingest\" stores results as those of this commit");
        }
        if (!run.repo || (is_foreign(row) && text_equal(run.repo, stated_repo)))
            run.repo = repo;
        if (provenance_is_baseline(&run) && !text_equal(run.event, "release"))
            run.branch = text_or(importer->branch,
                                 is_foreign(row) ? text_or(run.branch, branch) : run.branch);
        row->run = last = provenance_keep(importer->context->arena, &run, last);
    }
    return true;
}

/* Runs that an earlier import put on another machine stay there, so that it can be repeated. */
static bool keep_stored_hosts(struct importer *importer, const char *repo, const bool *is_assumed,
                              struct rows *rows, struct error *err)
{
    struct arena *arena = importer->context->arena;
    struct strings run_ids = { 0 };
    struct map places = { 0 };
    const cJSON *labels;
    size_t place;

    for (size_t i = 0; i < rows->count; i++)
        if (is_assumed[i] &&
            map_intern(arena, &places, rows->items[i].run->run_id) == run_ids.count)
            strings_add(arena, &run_ids, rows->items[i].run->run_id);
    if (!importer->store || importer->replace || !run_ids.count)
        return true;
    if (!store_hosts_of_runs(importer->store, arena, repo, &run_ids, &labels, err))
        return false;

    struct host *stored = ARENA_ARRAY(arena, struct host, run_ids.count);

    JSON_EACH (label, labels)
        if (map_get(&places, label->string, &place))
            stored[place].label = cJSON_GetStringValue(label);
    for (size_t i = 0; i < rows->count; i++) {
        struct row *row = &rows->items[i];

        if (is_assumed[i] && map_get(&places, row->run->run_id, &place) && stored[place].label &&
            !text_equal(stored[place].label, row->host->label))
            row->host = &stored[place];
    }
    return true;
}

static bool stamp(struct importer *importer, const char *repo, struct ingested *history,
                  struct error *err)
{
    struct context *context = importer->context;
    struct environment nowhere = { .overrides = context->shared.overrides, .run.repo = repo };
    struct rows *rows = &history->rows;
    bool *is_assumed = ARENA_ARRAY(context->arena, bool, rows->count);
    const struct host *machine = importer_assumed_host(importer);
    size_t assumed = 0;

    for (size_t i = 0; i < rows->count; i++)
        is_assumed[i] = !nowhere.overrides.host && names_no_machine(&rows->items[i]);
    if (!environment_stamp(context->arena, &nowhere, history->checksum, rows, err) ||
        !keep_stored_hosts(importer, repo, is_assumed, rows, err))
        return false;
    for (size_t i = 0; i < rows->count; i++)
        assumed += is_assumed[i] && text_equal(rows->items[i].host->label, machine->label);
    importer_note_assumed_host(machine, assumed);
    return true;
}

bool history_import(struct importer *importer, struct ingested *history, struct error *err)
{
    const struct provenance *newest = newest_baseline_run(&history->rows);
    struct context *context = importer->context;
    struct environment *environment;
    const struct config *config;
    struct policy policy;

    if (!context_environment(context, &environment, err) ||
        !context_config(context, &config, err) ||
        !policy_read(context->arena, config, &policy, err))
        return false;

    const char *repo = repo_for(context, environment, newest);
    const char *branch = environment_base_branch(environment, &policy);

    return complete_runs(importer, newest ? newest->repo : NULL, repo, branch, &history->rows,
                         err) &&
           stamp(importer, repo, history, err) &&
           importer_upload(importer, &history->rows, NULL, history->commits, err) &&
           importer_link_commits(importer, repo, newest ? newest->sha : NULL, err);
}
