#include "store/transfer/history.h"

#include "base/map.h"
#include "base/metric.h"
#include "base/row_fields.h"
#include "store/request.h"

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
static const char *repo_for(const struct importer *importer, const char *here,
                            const struct provenance *newest)
{
    if (importer->repo || !newest || !newest->repo || text_equal(newest->repo, here) ||
        importer->services->resolve_commit(importer->arena, newest->sha))
        return here;
    importer->services->warning(
        "the history is of repository \"%s\", and the gate here reads \"%s\"; "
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
        row->run = last = provenance_keep(importer->arena, &run, last);
    }
    return true;
}

/* Runs that an earlier import put on another machine stay there, so that it can be repeated. */
static bool keep_stored_hosts(struct importer *importer, const char *repo, const bool *is_assumed,
                              struct rows *rows, struct error *err)
{
    struct arena *arena = importer->arena;
    struct strings run_ids = { 0 };
    struct map places = { 0 };
    const cJSON *reply;
    size_t place;

    for (size_t i = 0; i < rows->count; i++)
        if (is_assumed[i] &&
            map_intern(arena, &places, rows->items[i].run->run_id) == run_ids.count)
            strings_add(arena, &run_ids, rows->items[i].run->run_id);
    if (!importer->store || importer->replace || !run_ids.count)
        return true;

    struct json_writer *request = request_start(arena, repo);

    json_put_strings(request, "run_ids", &run_ids);
    if (!request_send(importer->store, arena, "hosts_of_runs", request, "hosts", &reply, err))
        return false;

    struct host *stored = ARENA_ARRAY(arena, struct host, run_ids.count);

    JSON_EACH (label, json_object(reply, "hosts"))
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

/* Stamping describes this machine where a row says nothing, of which only the class may stay. */
static void keep_stated_facts(struct importer *importer, const struct host *const *stated,
                              struct rows *rows)
{
    const struct host *stamped = NULL;
    struct host *kept = NULL;

    for (size_t i = 0; i < rows->count; i++) {
        struct row *row = &rows->items[i];

        if (!kept || row->host != stamped) {
            stamped = row->host;
            kept = arena_copy(importer->arena, stated[i], 1, sizeof *kept);
            importer->services->settle_host(importer->arena, kept);
            kept->label = stamped->label;
            kept->runner_label = stamped->runner_label;
        }
        row->host = kept;
    }
}

static bool stamp(struct importer *importer, const char *repo, struct foreign_history *history,
                  struct error *err)
{
    struct rows *rows = &history->rows;
    bool *is_assumed = ARENA_ARRAY(importer->arena, bool, rows->count);
    const struct host **stated = ARENA_ARRAY(importer->arena, const struct host *, rows->count);
    size_t assumed = 0;

    for (size_t i = 0; i < rows->count; i++) {
        is_assumed[i] = !importer->host && names_no_machine(&rows->items[i]);
        stated[i] = rows->items[i].host;
    }
    if (!history->stamp(history->self, repo, rows, err))
        return false;
    keep_stated_facts(importer, stated, rows);
    if (!keep_stored_hosts(importer, repo, is_assumed, rows, err))
        return false;
    for (size_t i = 0; i < rows->count; i++)
        assumed +=
            is_assumed[i] && text_equal(rows->items[i].host->label, importer->machine->label);
    importer_note_assumed_host(importer, assumed);
    return true;
}

bool history_import(struct importer *importer, struct foreign_history *history, struct error *err)
{
    const struct provenance *newest = newest_baseline_run(&history->rows);
    const char *repo = repo_for(importer, history->gated_repo, newest);

    return complete_runs(importer, newest ? newest->repo : NULL, repo, history->base_branch,
                         &history->rows, err) &&
           stamp(importer, repo, history, err) &&
           importer_upload(importer, &history->rows, NULL, history->commits, err) &&
           importer_link_commits(importer, repo, newest ? newest->sha : NULL, err);
}

/* A harness that gives times and rates together has no one direction to overrule. */
void history_overrule_direction(const struct importer *importer, struct rows *rows,
                                enum better better)
{
    struct strings sources[BETTER_HIGHER + 1] = { { 0 } };
    struct strings spared = { 0 };

    for (struct row *row = rows->items; row < rows->items + rows->count; row++)
        if (!strings_contain(&sources[row->better], row->source))
            strings_add(importer->arena, &sources[row->better], row->source);
    for (size_t i = 0; i < sources[BETTER_LOWER].count; i++) {
        const char *source = sources[BETTER_LOWER].items[i];

        if (source_is_free_form(source) || !strings_contain(&sources[BETTER_HIGHER], source))
            continue;
        strings_add(importer->arena, &spared, source);
        importer->services->warning(
            "--better leaves the results of %s alone, which have metrics of both directions",
            source);
    }
    for (struct row *row = rows->items; row < rows->items + rows->count; row++)
        if (row->better != BETTER_NONE && !strings_contain(&spared, row->source))
            row->better = better;
}
