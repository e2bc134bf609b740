/* Completing rows with the provenance and host that their input left out. */
#include <inttypes.h>
#include <string.h>

#include "base/map.h"
#include "base/row_fields.h"
#include "base/timestamp.h"
#include "ci/commit.h"
#include "ci/environment.h"
#include "ci/host.h"
#include "ci/machine.h"

#define REPEAT_MARK "-r"

enum { SHORTEST_SHA = 7 };

/* Many rows state the same host, or the same run, so each is completed once. */
struct memo {
    enum field_owner owner; /* IN_HOST or IN_RUN */
    struct arena arena;
    struct map places;
    struct buf key;
    const void **results;
    size_t count;
    const void *last_stated;
    size_t last_place;
};

/* Where the result for what the row states is kept; it holds NULL the first time. */
static const void **memo_slot(struct memo *memo, const struct row *row)
{
    const void *stated = memo->owner == IN_HOST ? (const void *)row->host : (const void *)row->run;

    if (memo->count == 0 || stated != memo->last_stated) {
        struct json_writer json = { .out = &memo->key };

        buf_set_length(&memo->key, 0);
        json_open_array(&json, NULL);
        for (size_t i = 0; i < ROW_FIELD_COUNT; i++)
            if (row_fields[i].owner == memo->owner)
                row_field_put(&json, NULL, row, &row_fields[i]);
        memo->last_stated = stated;
        memo->last_place = map_intern(&memo->arena, &memo->places, buf_text(&memo->key));
        if (memo->last_place == memo->count)
            *ARENA_PUSH(&memo->arena, memo->results, memo->count) = NULL;
    }
    return &memo->results[memo->last_place];
}

static void memo_release(struct memo *memo)
{
    buf_release(&memo->key);
    arena_release(&memo->arena);
}

static bool agree(const char *a, const char *b)
{
    return !a || !b || text_equal(a, b);
}

static void fill_host(struct host *host, const struct host *machine)
{
    host->os_type = text_or(host->os_type, machine->os_type);
    host->os_platform = text_or(host->os_platform, machine->os_platform);
    host->os_release = text_or(host->os_release, machine->os_release);
    host->os_version = text_or(host->os_version, machine->os_version);
    host->os_arch = text_or(host->os_arch, machine->os_arch);
    if (!host->cpu_logical_cores)
        host->cpu_logical_cores = machine->cpu_logical_cores;
    if (!host->total_memory_bytes)
        host->total_memory_bytes = machine->total_memory_bytes;
    host->runner_os = text_or(host->runner_os, machine->runner_os);
    host->runner_arch = text_or(host->runner_arch, machine->runner_arch);
    host->github_image_os = text_or(host->github_image_os, machine->github_image_os);
    host->github_image_version = text_or(host->github_image_version, machine->github_image_version);
}

/* Takes from this machine what a report left out, unless the report is of another machine. */
static void complete_host(struct arena *arena, struct host *host, const struct host *machine)
{
    const char *service = machine_hosting_service();
    const char *cpu_class = host_cpu_class(arena, host->cpu_model);
    bool same_kind =
        agree(host->os_platform, machine->os_platform) && agree(host->os_arch, machine->os_arch);
    struct host filled = *host;

    fill_host(&filled, machine);
    if (!cpu_class)
        filled.cpu_model = machine->cpu_model;
    if (same_kind && agree(cpu_class, host_cpu_class(arena, machine->cpu_model)) &&
        filled.cpu_logical_cores == machine->cpu_logical_cores) {
        *host = filled;
        host->label = host_label(arena, host);
    } else {
        host_settle(arena, host);
    }
    /* A report handed on by another job of the run may well be from another CPU of the pool. */
    if (service && same_kind)
        host->runner_label = host_runner_label(arena, service, &filled);
}

static const struct host *stamp_host(struct arena *arena, const struct host *stated,
                                     const char *label, const struct host *machine)
{
    struct host *host = arena_copy(arena, stated, 1, sizeof *stated);

    host_normalise(arena, host);
    if (label) {
        host->label = label;
        host->runner_label = NULL;
    } else if (host->label) {
        host_settle(arena, host);
    } else {
        complete_host(arena, host, machine);
    }
    return host;
}

void environment_stamp_hosts(struct arena *arena, const char *label, struct rows *rows)
{
    struct host machine = machine_describe(arena);
    struct memo memo = { .owner = IN_HOST };

    for (size_t i = 0; i < rows->count; i++) {
        const void **stamped = memo_slot(&memo, &rows->items[i]);

        if (!*stamped)
            *stamped = stamp_host(arena, rows->items[i].host, text_or(label, NULL), &machine);
        rows->items[i].host = *stamped;
    }
    memo_release(&memo);
}

struct stamping {
    struct arena *arena;
    struct environment *environment;
    const char *checksum;
    const char *host_label;
    int64_t now;
};

static bool names_commit(const char *stated, const char *sha)
{
    return text_equal(stated, sha) ||
           (stated && strlen(stated) >= SHORTEST_SHA && text_starts_with(sha, stated));
}

/* Whether the input was saved by an earlier run, or is history, and so is not of this run. */
static bool is_another_run(const struct provenance *stated, const struct provenance *here)
{
    if (stated->run_id && stated->repo && stated->run_at && stated->run_attempt)
        return true;
    if (!stated->sha)
        return false;
    if (!names_commit(stated->sha, here->sha) && !names_commit(stated->sha, here->head_sha))
        return true;
    return stated->run_id && !text_equal(stated->run_id, here->run_id) && !here->pr;
}

static void fill_run(struct provenance *run, const struct provenance *here)
{
    if (!run->sha || names_commit(run->sha, here->sha)) {
        run->sha = here->sha;
        run->head_sha = text_or(run->head_sha, here->head_sha);
    }
    run->run_id = text_or(run->run_id, here->run_id);
    run->run_attempt = run->run_attempt ? run->run_attempt : here->run_attempt;
    run->workflow = text_or(run->workflow, here->workflow);
    run->event = provenance_is_baseline(here) ? text_or(run->event, here->event)
                                              : text_or(here->event, run->event);
    run->branch = text_or(run->branch, here->branch);
    run->dirty = run->dirty || here->dirty;
    run->pr = run->pr ? run->pr : here->pr;
    run->run_url = text_or(run->run_url, here->run_url);
}

static const char *with_repeat(struct arena *arena, const char *run_id, int repeat)
{
    const char *suffix = arena_printf(arena, REPEAT_MARK "%d", repeat);

    return !repeat || text_ends_with(run_id, suffix) ? run_id
                                                     : arena_printf(arena, "%s%s", run_id, suffix);
}

/* Of all that an untrusted file says, only its place within the event's own run is kept. */
static struct provenance from_event_alone(struct stamping *stamping,
                                          const struct provenance *stated)
{
    struct environment *environment = stamping->environment;
    struct provenance run = environment->run;

    run.variant = stated->variant;
    if (run.run_id && !environment->overrides.repeat) {
        const char *repeat = text_after(text_after(stated->run_id, run.run_id), REPEAT_MARK);

        run.run_id = with_repeat(stamping->arena, run.run_id, leading_number(repeat));
    }
    if (stated->head_sha && text_equal(stated->head_sha, run.sha))
        strings_note(stamping->arena, &environment->notes,
                     "the results are of a test merge that the event does not name, so they are "
                     "compared with the merge base; measure the pull request's head instead");
    return run;
}

/* The environment has the flags' values already, with --sha resolved. */
static void apply_flags(struct provenance *run, const struct environment *environment)
{
    const struct overrides *flags = &environment->overrides;

    if (flags->sha && !text_equal(run->sha, environment->run.sha)) {
        run->sha = environment->run.sha;
        run->head_sha = environment->run.head_sha;
    }
    run->repo = text_or(flags->repo, text_or(run->repo, environment->run.repo));
    run->run_id = text_or(flags->run_id, run->run_id);
    run->run_attempt = flags->run_attempt ? flags->run_attempt : run->run_attempt;
    run->branch = text_or(flags->branch, run->branch);
    run->pr = flags->pr ? flags->pr : run->pr;
    run->variant = text_or(flags->variant, run->variant);
}

/* The same input in the same circumstances gets the same id, so uploading it again adds nothing. */
static const char *derived_run_id(const struct stamping *stamping, const struct provenance *run)
{
    const char *facts =
        arena_printf(stamping->arena, "%s\n%s\n%s\n%s\n%d\n%d", text_or(stamping->checksum, ""),
                     text_or(stamping->host_label, ""), text_or(run->sha, ""),
                     text_or(run->branch, ""), run->pr, run->dirty);

    return arena_printf(stamping->arena, "local-%.7s%s%016" PRIx64, text_or(run->sha, ""),
                        run->sha ? "-" : "", hash_text(facts));
}

static const struct provenance *stamp_run(struct stamping *stamping,
                                          const struct provenance *stated)
{
    const struct environment *environment = stamping->environment;
    struct provenance *run = arena_copy(stamping->arena, stated, 1, sizeof *stated);

    if (environment->untrusted_input)
        *run = from_event_alone(stamping, stated);
    else if (!is_another_run(stated, &environment->run))
        fill_run(run, &environment->run);
    apply_flags(run, environment);
    if (!run->run_id)
        run->run_id = derived_run_id(stamping, run);
    run->run_id = with_repeat(stamping->arena, run->run_id, environment->overrides.repeat);
    run->run_attempt = run->run_attempt ? run->run_attempt : 1;
    run->run_at = run->run_at ? run->run_at : stamping->now;
    return run;
}

/* The first in byte order, which does not depend on the order of the input's files. */
static const char *first_host_label(const struct rows *rows)
{
    const char *first = NULL;

    for (size_t i = 0; i < rows->count; i++) {
        const char *label = rows->items[i].host->label;

        if (!first || (label != first && text_compare(label, first) < 0))
            first = label;
    }
    return first;
}

bool environment_stamp(struct arena *arena, struct environment *environment, const char *checksum,
                       struct rows *rows, struct error *err)
{
    if (environment->untrusted_input && !environment->run.sha) {
        error_record(err, ERROR_CONFIG, "the workflow_run event does not name the measured commit");
        return error_hint(err, "give it with --sha");
    }
    environment_stamp_hosts(arena, environment->overrides.host, rows);

    struct stamping stamping = { arena, environment, checksum, first_host_label(rows),
                                 timestamp_now() };
    struct memo memo = { .owner = IN_RUN };

    for (size_t i = 0; i < rows->count; i++) {
        const void **stamped = memo_slot(&memo, &rows->items[i]);

        if (!*stamped)
            *stamped = stamp_run(&stamping, rows->items[i].run);
        rows->items[i].run = *stamped;
    }
    memo_release(&memo);
    return true;
}
