#include "explain/ownership.h"

#include <string.h>

#include "base/map.h"
#include "explain/libraries.h"
#include "explain/symbols.h"

bool ownership_configure(struct arena *arena, const struct config *config,
                         struct ownership *ownership, struct error *err)
{
    static const char *const keys[] = { "own", "library", NULL };

    for (size_t i = 0; i < config->count; i++) {
        const struct config_section *section = &config->sections[i];

        if (!text_equal(section->kind, "profiles"))
            continue;
        if (!config_check_keys(config, section, keys, err))
            return false;
        for (size_t j = 0; j < section->count; j++) {
            const struct config_entry *entry = &section->entries[j];
            struct strings patterns = text_split(arena, entry->value, ',');

            for (size_t k = 0; k < patterns.count; k++)
                strings_add(arena,
                            text_equal(entry->key, "own") ? &ownership->own : &ownership->library,
                            text_trim(arena, patterns.items[k]));
        }
    }
    return true;
}

static bool pattern_matches(const char *pattern, const char *text)
{
    return text && *pattern && (strstr(text, pattern) || text_matches(pattern, text));
}

static bool frame_matches(const struct strings *patterns, const struct frame *frame)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (pattern_matches(patterns->items[i], frame->function) ||
            pattern_matches(patterns->items[i], frame->file) ||
            pattern_matches(patterns->items[i], frame->module))
            return true;
    return false;
}

/* Where the project is written in a scripting language, a frame with no file is a built-in. */
static void exclude_built_ins(const struct profile *profile, enum origin *origins)
{
    bool has_scripts = false;

    for (size_t i = 0; i < profile->frame_count; i++)
        has_scripts |= origins[i] == ORIGIN_OWN && frame_is_script(&profile->frames[i]);
    for (size_t i = 0; has_scripts && i < profile->frame_count; i++)
        if (origins[i] == ORIGIN_OWN && !profile->frames[i].file)
            origins[i] = ORIGIN_LIBRARY;
}

/* perf gives some inlined frames no module, but other frames show whose their file is. */
static void exclude_library_files(const struct profile *profile, enum origin *origins)
{
    struct arena scratch = { 0 };
    struct map files = { 0 };

    for (size_t i = 0; i < profile->frame_count; i++)
        if (profile->frames[i].file && profile->frames[i].module &&
            module_is_library(&profile->frames[i]))
            map_put(&scratch, &files, profile->frames[i].file, i);
    for (size_t i = 0; i < profile->frame_count; i++)
        if (origins[i] == ORIGIN_OWN && profile->frames[i].file && !profile->frames[i].module &&
            map_get(&files, profile->frames[i].file, NULL))
            origins[i] = ORIGIN_LIBRARY;
    arena_release(&scratch);
}

/*
 * A constructor or destructor that is all on one line was written by the compiler. The line
 * to blame is the one that made the copy.
 */
static void exclude_generated_members(const struct profile *profile, enum origin *origins)
{
    struct arena scratch = { 0 };
    struct map lines = { 0 };
    struct map longer = { 0 };
    size_t line;

    for (size_t i = 0; i < profile->frame_count; i++) {
        const struct frame *frame = &profile->frames[i];

        if (!frame->line)
            continue;
        if (map_get(&lines, frame->function, &line) && line != (size_t)frame->line)
            map_put(&scratch, &longer, frame->function, 0);
        map_put(&scratch, &lines, frame->function, (size_t)frame->line);
    }
    for (size_t i = 0; i < profile->frame_count; i++)
        if (origins[i] == ORIGIN_OWN && !map_get(&longer, profile->frames[i].function, NULL) &&
            symbol_is_special_member(&scratch, profile->frames[i].function))
            origins[i] = ORIGIN_LIBRARY;
    arena_release(&scratch);
}

/* Stacks folded from perf begin with the name of the process, which is no function. */
static void exclude_process_names(const struct profile *profile, enum origin *origins)
{
    for (size_t i = 0; i < profile->stack_count; i++) {
        const struct stack *stack = &profile->stacks[i];
        uint32_t root = stack->frames[stack->depth - 1];

        if (stack->depth > 1 && origins[root] == ORIGIN_OWN &&
            is_entry_point(profile->frames[stack->frames[stack->depth - 2]].function))
            origins[root] = ORIGIN_LIBRARY;
    }
}

/* Rust's compiler writes a `main` that only starts the runtime. */
static void exclude_rust_shim(const struct profile *profile, enum origin *origins)
{
    bool is_rust = false;

    for (size_t i = 0; i < profile->frame_count; i++)
        is_rust |= text_starts_with(profile->frames[i].function, "std::rt::lang_start");
    for (size_t i = 0; is_rust && i < profile->frame_count; i++)
        if (!profile->frames[i].line && text_equal(profile->frames[i].function, "main"))
            origins[i] = ORIGIN_LIBRARY;
}

/* The length of "domain/owner" in a Go function's name, or 0 when it has no such import path. */
static size_t go_owner_length(const char *function)
{
    size_t domain = strspn(function, "abcdefghijklmnopqrstuvwxyz0123456789.-");

    if (function[domain] != '/' || !memchr(function, '.', domain))
        return 0;
    return domain + 1 + strcspn(function + domain + 1, "/.");
}

/* With no files to go by, Go code is a dependency unless it shares the benchmarks' owner. */
static void exclude_go_dependencies(const struct profile *profile, enum origin *origins)
{
    const char *benchmark = NULL;

    for (size_t i = 0; !benchmark && i < profile->frame_count; i++)
        if (go_owner_length(profile->frames[i].function) &&
            strstr(profile->frames[i].function, ".Benchmark"))
            benchmark = profile->frames[i].function;
    for (size_t i = 0; benchmark && i < profile->frame_count; i++) {
        const struct frame *frame = &profile->frames[i];
        size_t length = go_owner_length(frame->function);

        if (length && !frame->file && origins[i] == ORIGIN_OWN &&
            strncmp(frame->function, benchmark, length) != 0)
            origins[i] = ORIGIN_LIBRARY;
    }
}

enum origin *origins_of(struct arena *arena, const struct profile *profile,
                        const struct ownership *ownership)
{
    enum origin *origins = ARENA_ARRAY(arena, enum origin, profile->frame_count);
    struct arena scratch = { 0 };

    for (size_t i = 0; i < profile->frame_count; i++)
        origins[i] = known_origin(&scratch, &profile->frames[i]);
    arena_release(&scratch);
    exclude_library_files(profile, origins);
    exclude_generated_members(profile, origins);
    exclude_built_ins(profile, origins);
    exclude_process_names(profile, origins);
    exclude_rust_shim(profile, origins);
    exclude_go_dependencies(profile, origins);
    for (size_t i = 0; i < profile->frame_count; i++) {
        if (ownership->own.count)
            origins[i] =
                frame_matches(&ownership->own, &profile->frames[i]) ? ORIGIN_OWN : ORIGIN_LIBRARY;
        if (origins[i] == ORIGIN_OWN && frame_matches(&ownership->library, &profile->frames[i]))
            origins[i] = ORIGIN_LIBRARY;
    }
    return origins;
}
