#include "ci/host.h"

#include <inttypes.h>
#include <string.h>

#include "base/platform.h"

#define DIGITS "0123456789"

static const char *known_slug(struct arena *arena, const char *text)
{
    const char *slug = text_slug(arena, text_or(text, ""));

    return text_starts_with(slug, "unknown") ? NULL : slug;
}

void host_normalise(struct arena *arena, struct host *host)
{
    const char *clues[] = { host->os_platform, host->os_type, host->os_version, host->os_release,
                            host->runner_os };
    const char *arch = text_or(host->os_arch, host->runner_arch);
    const char *platform = NULL;

    for (size_t i = 0; i < COUNT_OF(clues) && !platform; i++)
        platform = platform_named_in(arena, clues[i]);
    host->os_platform =
        text_or(platform, known_slug(arena, text_or(host->os_platform, host->os_type)));
    host->os_arch = text_or(architecture_named_in(arena, arch), known_slug(arena, arch));
}

static void blank_out(char *text, const char *unwanted)
{
    for (char *found; (found = strstr(text, unwanted));)
        memset(found, ' ', strlen(unwanted));
}

static void cut_at(char *text, const char *mark)
{
    char *found = strstr(text, mark);

    if (found)
        *found = '\0';
}

static bool is_clock_rate(const char *word)
{
    return text_ends_with(word, "ghz") || text_ends_with(word, "mhz");
}

static bool is_filler(const char *word)
{
    return text_is_empty(word) || text_equal(word, "cpu") || text_equal(word, "processor") ||
           text_equal(word, "0") || text_ends_with(word, "-core") || text_ends_with(word, "-cores");
}

const char *host_cpu_class(struct arena *arena, const char *cpu_model)
{
    static const char *const marks[] = { "(r)", "(tm)", "®", "™", "@", "\t" };
    static const char *const tails[] = { " with ", " w/ ", "(max", "," };
    char *name = text_lower(arena, text_or(cpu_model, ""));
    struct strings kept = { 0 };
    bool has_number = false;

    for (size_t i = 0; i < COUNT_OF(marks); i++)
        blank_out(name, marks[i]);
    for (size_t i = 0; i < COUNT_OF(tails); i++)
        cut_at(name, tails[i]);

    struct strings words = text_split(arena, name, ' ');

    /*
     * Harnesses add a code name and a measured clock rate, which must go. But a virtual Xeon has no
     * model number, and then they are all that tells one from another.
     */
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];

        if (has_number && word[0] == '(')
            break;
        if (is_filler(word) || (is_clock_rate(word) && (has_number || !strstr(name, "intel"))))
            continue;
        has_number = has_number || strpbrk(word, DIGITS);
        strings_add(arena, &kept, word);
    }
    return known_slug(arena, strings_join(arena, &kept, " "));
}

static const char *join_parts(struct arena *arena, const char *service, const struct host *host,
                              const char *cpu_class)
{
    const char *platform = text_equal(host->os_platform, "win32") ? "windows" : host->os_platform;
    const char *cores = host->cpu_logical_cores > 0
                            ? arena_printf(arena, "%" PRId64 "c", host->cpu_logical_cores)
                            : NULL;
    const char *parts[] = { service, platform, host->os_arch, cpu_class, cores };
    struct strings known = { 0 };

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            strings_add(arena, &known, parts[i]);
    return text_or(strings_join(arena, &known, "-"), "unknown");
}

const char *host_label(struct arena *arena, const struct host *host)
{
    return join_parts(arena, NULL, host, host_cpu_class(arena, host->cpu_model));
}

const char *host_runner_label(struct arena *arena, const char *service, const struct host *host)
{
    return join_parts(arena, service, host, NULL);
}

void host_settle(struct arena *arena, struct host *host)
{
    host_normalise(arena, host);

    const char *label = host_label(arena, host);

    host->label = text_or(host->label, label);
    /* Only GitHub's own images name themselves, and a label of the user's choice never widens. */
    if (!host->runner_label && host->runner_os && host->github_image_os &&
        text_equal(host->label, label))
        host->runner_label = host_runner_label(arena, "github", host);
}
