#include "ci/machine.h"

#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "ci/host.h"

/* The value of the first "key : value" line. */
static const char *cpu_fact(struct arena *arena, const struct strings *lines, const char *key)
{
    for (size_t i = 0; i < lines->count; i++) {
        const char *rest = text_after(lines->items[i], key);

        if (rest && rest[strspn(rest, " \t")] == ':')
            return text_or(text_trim(arena, strchr(rest, ':') + 1), NULL);
    }
    return NULL;
}

/* Linux gives ARM processors numbers only. These are the names that harnesses print for them. */
static const char *arm_model(struct arena *arena, const char *maker, const char *part)
{
    static const char *const names[][2] = {
        { "0xd03", "Cortex-A53" },  { "0xd08", "Cortex-A72" },  { "0xd0b", "Cortex-A76" },
        { "0xd0c", "Neoverse-N1" }, { "0xd40", "Neoverse-V1" }, { "0xd49", "Neoverse-N2" },
        { "0xd4f", "Neoverse-V2" }, { "0xd84", "Neoverse-V3" }, { "0xd8e", "Neoverse-N3" },
    };

    if (!maker || !part)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equal(maker, "0x41") && text_equal(part, names[i][0]))
            return names[i][1];
    return arena_printf(arena, "ARM %s %s", maker, part);
}

static const char *cpu_model(struct arena *arena)
{
    struct arena scratch = { 0 };
    struct error ignored = { 0 };
    struct bytes text;
    const char *model = NULL;

    if (file_read(&scratch, "/proc/cpuinfo", &text, &ignored)) {
        struct strings lines = text_split(&scratch, text.data, '\n');

        model = arm_model(&scratch, cpu_fact(&scratch, &lines, "CPU implementer"),
                          cpu_fact(&scratch, &lines, "CPU part"));
        model = text_or(model, cpu_fact(&scratch, &lines, "model name"));
        model = arena_strdup(arena, text_or(model, cpu_fact(&scratch, &lines, "cpu")));
    }
    error_clear(&ignored);
    arena_release(&scratch);
    return model;
}

static int64_t system_count(int name)
{
    long count = sysconf(name);

    return count > 0 ? count : 0;
}

struct host machine_describe(struct arena *arena)
{
    struct utsname system;
    struct host host = {
        .cpu_model = cpu_model(arena),
        .cpu_logical_cores = system_count(_SC_NPROCESSORS_ONLN),
        .total_memory_bytes = system_count(_SC_PHYS_PAGES) * system_count(_SC_PAGESIZE),
        .runner_os = env_text("RUNNER_OS"),
        .runner_arch = env_text("RUNNER_ARCH"),
        .github_image_os = env_text("ImageOS"),
        .github_image_version = env_text("ImageVersion"),
    };

    if (uname(&system) >= 0) {
        host.os_type = arena_strdup(arena, system.sysname);
        host.os_release = arena_strdup(arena, system.release);
        host.os_version = arena_strdup(arena, system.version);
        host.os_arch = arena_strdup(arena, system.machine);
    }
    host_normalise(arena, &host);
    return host;
}

const char *machine_hosting_service(void)
{
    const char *kind = env_text("RUNNER_ENVIRONMENT");

    if (kind ? text_equal(kind, "github-hosted") : env_text("RUNNER_OS") && env_text("ImageOS"))
        return "github";
    if (strstr(text_or(env_text("CI_RUNNER_TAGS"), ""), "saas-"))
        return "gitlab";
    return text_equal(env_text("AGENT_ISSELFHOSTED"), "0") ? "azure" : NULL;
}
