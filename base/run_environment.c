#include "base/run_environment.h"

const char *environment_value(const struct row *row, enum environment_field field)
{
    const char *values[ENVIRONMENT_FIELD_COUNT] = {
        [ENVIRONMENT_HOST] = row->host->label,
        [ENVIRONMENT_CPU] = row->host->cpu_model,
        [ENVIRONMENT_IMAGE] = row->host->github_image_os,
        [ENVIRONMENT_IMAGE_VERSION] = row->host->github_image_version,
        [ENVIRONMENT_OS_RELEASE] = row->host->os_release,
        [ENVIRONMENT_RUNTIME_VERSION] = row->runtime_version,
    };

    return text_or(values[field], NULL);
}

bool environment_changed(enum environment_field field, const struct row *before,
                         const struct row *after, struct environment_change *out)
{
    static const char *const names[ENVIRONMENT_FIELD_COUNT][2] = {
        [ENVIRONMENT_HOST] = { "host", "host" },
        [ENVIRONMENT_CPU] = { "cpu_model", "processor" },
        [ENVIRONMENT_IMAGE] = { "github_image_os", "runner image" },
        [ENVIRONMENT_IMAGE_VERSION] = { "github_image_version", "runner image version" },
        [ENVIRONMENT_OS_RELEASE] = { "os_release", "system release" },
        [ENVIRONMENT_RUNTIME_VERSION] = { "runtime_version", "runtime version" },
    };

    *out = (struct environment_change){ names[field][0], names[field][1],
                                        environment_value(before, field),
                                        environment_value(after, field) };
    return out->before && out->after && !text_equal(out->before, out->after);
}
