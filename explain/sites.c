#include "explain/sites.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/key.h"
#include "explain/line_matching.h"
#include "explain/symbols.h"

#define NO_FUNCTION UINT32_MAX
#define NO_LINE SIZE_MAX

/* So many functions on one line of a script are not one inlined line, but minified code. */
enum { MINIFIED_FUNCTIONS = 8 };

/* A line of a function on one side, which may be several of its profile's frames. */
struct place {
    const struct frame *frame;
    bool is_own;
    uint32_t function;
    double value;
    uint32_t callee;
    double callee_lead; /* over all other callees, as in Boyer and Moore's majority vote */
    size_t last_stack;
    uint32_t site;
};

struct places {
    struct place *items;
    size_t count;
    uint32_t *of_frames;
};

struct source_line {
    struct place *costliest; /* in the head */
    size_t place_count;
};

struct site_finder {
    struct arena *arena;
    struct arena scratch;
    struct buf key;
    bool have_files; /* all sides do, so that they can tell functions apart */
    bool have_lines;
    struct map functions;
    struct places places[SIDES];
    struct map line_indexes;
    struct source_line *lines;
    size_t line_count;
    struct sites sites;
};

static void check_detail(struct site_finder *finder, const struct profile *profile)
{
    bool has_files = false;
    bool has_lines = false;

    for (size_t i = 0; i < profile->frame_count; i++) {
        has_files |= profile->frames[i].file != NULL;
        has_lines |= profile->frames[i].line != 0;
    }
    finder->have_files &= has_files || profile->frame_count == 0;
    finder->have_lines &= has_lines || profile->frame_count == 0;
}

/* Checkouts lie in different folders, so only a file's name is compared across sides. */
static uint32_t function_of(struct site_finder *finder, const struct frame *frame, bool is_own)
{
    struct arena *scratch = &finder->scratch;

    if (!is_own || !frame->file || !finder->have_files)
        return (uint32_t)KEY_INTERN(scratch, &finder->functions,
                                    symbol_stable(scratch, frame->function));
    return (uint32_t)KEY_INTERN(scratch, &finder->functions, symbol_bare(scratch, frame->function),
                                path_base_name(frame->file));
}

static struct places find_places(struct site_finder *finder, const struct profile *profile,
                                 const enum origin *origins)
{
    struct arena *scratch = &finder->scratch;
    struct places places = { .of_frames = ARENA_ARRAY(scratch, uint32_t, profile->frame_count) };
    struct map indexes = { 0 };

    for (size_t i = 0; i < profile->frame_count; i++) {
        const struct frame *frame = &profile->frames[i];
        bool is_own = origins[i] == ORIGIN_OWN;
        uint32_t function = function_of(finder, frame, is_own);

        KEY_OF(&finder->key, is_own && finder->have_files ? frame->file : NULL);
        key_add_number(&finder->key, !is_own ? -1 : finder->have_lines ? frame->line : 0);
        places.of_frames[i] =
            (uint32_t)map_intern(scratch, &indexes, key_add_number(&finder->key, function));
        if (places.of_frames[i] == places.count)
            *ARENA_PUSH(scratch, places.items, places.count) =
                (struct place){ frame, is_own, function, .callee = NO_FUNCTION, .site = NO_SITE };
    }
    return places;
}

static void weigh_places(struct places *places, const struct profile_side *side)
{
    for (size_t i = 0; i < side->profile->stack_count; i++) {
        const struct stack *stack = &side->profile->stacks[i];
        double value = fabs(stack->value) * side->scale;
        uint32_t callee = NO_FUNCTION;

        for (size_t at = 0; at < stack->depth; at++) {
            struct place *place = &places->items[places->of_frames[stack->frames[at]]];

            if (place->last_stack != i + 1) {
                place->value += value;
                place->callee_lead += place->callee == callee ? value : -value;
                place->callee = place->callee_lead < 0 ? callee : place->callee;
                place->callee_lead = fabs(place->callee_lead);
            }
            place->last_stack = i + 1;
            callee = place->function;
        }
    }
}

static uint32_t add_site(struct site_finder *finder, const struct place *place)
{
    const struct frame *frame = place->frame;

    if (frame && !place->is_own)
        frame = arena_copy(finder->arena,
                           &(struct frame){ frame->function, frame->file, 0, frame->module }, 1,
                           sizeof *frame);
    *ARENA_PUSH(finder->arena, finder->sites.items, finder->sites.count) =
        (struct site){ frame, place->function, place->is_own, false, false };
    return (uint32_t)finder->sites.count - 1;
}

/* The index of the place's line in its file, or NO_LINE if it has none that it could share. */
static size_t line_of(struct site_finder *finder, const struct place *place, const char *file)
{
    if (!place->is_own || !file || !place->frame->line)
        return NO_LINE;
    KEY_OF(&finder->key, file);

    size_t index = map_intern(&finder->scratch, &finder->line_indexes,
                              key_add_number(&finder->key, place->frame->line));

    if (index == finder->line_count)
        *ARENA_PUSH(&finder->scratch, finder->lines, finder->line_count) =
            (struct source_line){ 0 };
    return index;
}

/* An inlined line goes by several functions' names, of which the costliest is kept. */
static void add_head_sites(struct site_finder *finder)
{
    const struct places *places = &finder->places[HEAD];
    size_t *indexes = ARENA_ARRAY(&finder->scratch, size_t, places->count);

    for (size_t i = 0; i < places->count; i++) {
        struct place *place = &places->items[i];

        indexes[i] = line_of(finder, place, place->frame->file);
        if (indexes[i] == NO_LINE)
            continue;

        struct source_line *line = &finder->lines[indexes[i]];

        line->place_count++;
        /* Of a function and a closure on its line, the function has the shorter name. */
        if (!line->costliest || place->value > line->costliest->value ||
            (place->value == line->costliest->value &&
             strlen(place->frame->function) < strlen(line->costliest->frame->function)))
            line->costliest = place;
    }
    for (size_t i = 0; i < places->count; i++) {
        struct place *place = &places->items[i];
        struct place *owner = place;

        if (indexes[i] != NO_LINE && (finder->lines[indexes[i]].place_count < MINIFIED_FUNCTIONS ||
                                      !frame_is_script(place->frame)))
            owner = finder->lines[indexes[i]].costliest;
        if (owner->site == NO_SITE)
            owner->site = add_site(finder, owner);
        place->site = owner->site;
    }
}

/* A line that the two sides inlined into different functions is known by its number alone. */
static void match_by_number(struct site_finder *finder)
{
    for (size_t side = SIDES; side-- > 0;) {
        for (size_t i = 0; i < finder->places[side].count; i++) {
            struct place *place = &finder->places[side].items[i];
            const char *file = place->frame->file;
            size_t index = line_of(finder, place, file ? path_base_name(file) : NULL);

            if (index != NO_LINE && side == HEAD)
                finder->lines[index].costliest = place;
            else if (index != NO_LINE && place->site == NO_SITE && finder->lines[index].costliest)
                place->site = finder->lines[index].costliest->site;
        }
    }
}

static void add_base_sites(struct site_finder *finder)
{
    struct arena *scratch = &finder->scratch;
    struct sampled_lines *lines[SIDES];
    struct place *base = finder->places[BASE].items;

    for (size_t side = 0; side < SIDES; side++) {
        lines[side] = ARENA_ARRAY(scratch, struct sampled_lines, finder->functions.count);
        for (uint32_t i = 0; i < finder->places[side].count; i++) {
            const struct place *place = &finder->places[side].items[i];
            struct sampled_lines *list = &lines[side][place->function];

            *ARENA_PUSH(scratch, list->items, list->count) =
                (struct sampled_line){ place->is_own && finder->have_lines ? place->frame->line : 0,
                                       place->value, place->callee, i };
        }
    }
    for (size_t function = 0; function < finder->functions.count; function++) {
        struct sampled_lines *head = &lines[HEAD][function];
        const struct sampled_line **matches = match_lines(scratch, &lines[BASE][function], head);

        for (size_t i = 0; i < head->count; i++)
            if (matches[i])
                base[matches[i]->id].site = finder->places[HEAD].items[head->items[i].id].site;
    }
    match_by_number(finder);
    for (size_t i = 0; i < finder->places[BASE].count; i++)
        if (base[i].site == NO_SITE)
            base[i].site = add_site(finder, &base[i]);
}

static void add_chains(struct site_finder *finder, struct profile_side *side,
                       const struct attribution *attribution)
{
    size_t *last_stacks = ARENA_ARRAY(&finder->scratch, size_t, finder->sites.count);
    uint32_t sites[STACK_DEPTH_LIMIT];

    side->chains.items = ARENA_ARRAY(finder->arena, struct chain, side->profile->stack_count);
    for (size_t i = 0; i < side->profile->stack_count; i++) {
        const struct stack *stack = &side->profile->stacks[i];
        size_t charged = attribution->charged[i];
        uint32_t end = side->frame_sites[stack->frames[charged]];
        size_t depth = 0;

        if (attribution->charges[i] == CHARGE_IDLE)
            continue;
        last_stacks[end] = i + 1;
        for (size_t at = stack->depth; at-- > charged;) {
            uint32_t site = side->frame_sites[stack->frames[at]];

            if (attribution->origins[stack->frames[at]] == ORIGIN_OWN && last_stacks[site] != i + 1)
                sites[depth++] = site;
            last_stacks[site] = i + 1;
        }
        sites[depth++] = attribution->charges[i] == CHARGE_CUT ? CUT_SITE : end;
        side->chains.items[side->chains.count++] = (struct chain){
            .sites = arena_copy(finder->arena, sites, depth, sizeof *sites),
            .depth = depth,
            .value = stack->value * side->scale,
            .variance = stack->variance * side->scale * side->scale,
            .stack = stack,
            .charged = charged,
        };
    }
}

static void mark_drivers(struct site_finder *finder, const struct chains *chains)
{
    double *leads = ARENA_ARRAY(&finder->scratch, double, finder->sites.count);

    EACH_CHAIN (chain, chains) {
        for (size_t at = 0; at < chain->depth; at++)
            leads[chain->sites[at]] += at == 0 ? chain->value : -chain->value;
    }
    for (size_t i = 0; i < finder->sites.count; i++) {
        struct site *site = &finder->sites.items[i];
        const char *name = site->is_own ? symbol_bare(&finder->scratch, site->frame->function) : "";

        site->is_driver =
            leads[i] > 0 || text_equal(name, "main") || text_ends_with(name, "::main");
    }
}

struct sites sites_find(struct arena *arena, struct profile_side *sides,
                        const struct ownership *ownership, const struct changed_lines *changed)
{
    struct site_finder finder = { .arena = arena, .have_files = true, .have_lines = true };
    struct attribution attributions[SIDES];
    size_t first = sides[BASE].profile ? BASE : HEAD;

    add_site(&finder, &(struct place){ .function = (uint32_t)map_intern(&finder.scratch,
                                                                        &finder.functions, "") });
    for (size_t side = first; side < SIDES; side++)
        check_detail(&finder, sides[side].profile);
    for (size_t side = first; side < SIDES; side++) {
        attributions[side] = attribution_of(&finder.scratch, sides[side].profile, ownership);
        finder.places[side] = find_places(&finder, sides[side].profile, attributions[side].origins);
        weigh_places(&finder.places[side], &sides[side]);
    }
    add_head_sites(&finder);
    for (struct site *site = finder.sites.items; site < finder.sites.items + finder.sites.count;
         site++)
        site->is_changed = site->is_own && changed_lines_include(changed, site->frame);
    add_base_sites(&finder);
    finder.sites.function_count = finder.functions.count;
    for (size_t side = first; side < SIDES; side++) {
        const struct places *places = &finder.places[side];

        sides[side].frame_sites = ARENA_ARRAY(arena, uint32_t, sides[side].profile->frame_count);
        for (size_t i = 0; i < sides[side].profile->frame_count; i++)
            sides[side].frame_sites[i] = places->items[places->of_frames[i]].site;
        add_chains(&finder, &sides[side], &attributions[side]);
    }
    mark_drivers(&finder, &sides[HEAD].chains);
    buf_release(&finder.key);
    arena_release(&finder.scratch);
    return finder.sites;
}

size_t chain_find(const struct chain *chain, uint32_t site)
{
    size_t at = 0;

    while (at < chain->depth && chain->sites[at] != site)
        at++;
    return at;
}

bool chain_has(const struct chain *chain, uint32_t site)
{
    return chain_find(chain, site) < chain->depth;
}

uint32_t chain_end(const struct chain *chain)
{
    return chain->sites[chain->depth - 1];
}
