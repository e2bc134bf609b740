#include "cli/profiles.h"

#include "cli/console.h"
#include "explain/profile_json.h"

bool profiles_collect(struct context *context, const struct strings *paths,
                      const struct strings *assignments, const struct rows *rows,
                      struct attachments *out, struct error *err)
{
    struct arena *arena = context->arena;
    struct strings files = { 0 };

    *out = (struct attachments){ .encoding = context->shared.encoding };
    for (size_t i = 0; i < paths->count; i++)
        if (!find_profile_files(arena, paths->items[i], &files, err))
            return false;
    if (files.count == 0 && assignments->count == 0)
        return true;

    struct benchmarks benchmarks = benchmarks_gather(arena, rows);

    for (size_t i = 0; i < assignments->count; i++)
        if (!attach_named(arena, &benchmarks, assignments->items[i], out, err))
            return false;
    for (size_t i = 0; i < files.count; i++)
        attach_found(arena, &benchmarks, files.items[i], out);
    console_warnings(&out->warnings);
    return true;
}

void profiles_announce(struct arena *arena, const struct attachments *attachments)
{
    for (size_t i = 0; i < attachments->count; i++) {
        const struct attachment *attachment = &attachments->items[i];

        if (attachment->row)
            console_note("\"%s\" is the %s profile of %s", attachment->profile.name,
                         attachment->profile.kind, benchmark_label(arena, attachment->row));
        else
            console_note("\"%s\" is named after no one benchmark; to store it, pass --profile "
                         "SCENARIO=FILE",
                         attachment->profile.name);
    }
}

bool profiles_configure(struct context *context, struct ownership *ownership, struct error *err)
{
    const struct config *config;

    return context_config(context, &config, err) &&
           ownership_configure(context->arena, config, ownership, err);
}

bool profiles_restore(struct arena *arena, const struct ingested *input,
                      struct attachments *attachments, struct error *err)
{
    if (input->profile_count == 0)
        return true;

    struct benchmarks benchmarks = benchmarks_gather(arena, &input->rows);

    for (size_t i = 0; i < input->profile_count; i++)
        if (!attach_saved(arena, &benchmarks, &input->rows.items[input->profiles[i].row],
                          input->profiles[i].content, attachments, err))
            return false;
    return true;
}

bool profiles_pack(struct context *context, const struct attachments *attachments,
                   struct profile_uploads *out, struct error *err)
{
    struct arena *arena = context->arena;
    struct ownership ownership = { 0 };

    *out = (struct profile_uploads){ 0 };
    if (attachments->count && !profiles_configure(context, &ownership, err))
        return false;
    for (size_t i = 0; i < attachments->count; i++) {
        const struct attachment *attachment = &attachments->items[i];

        if (attachment->row)
            *ARENA_PUSH(arena, out->items, out->count) =
                (struct profile_upload){ attachment->row, attachment->profile.kind,
                                         profile_to_json(arena, &attachment->profile, &ownership) };
    }
    return true;
}
