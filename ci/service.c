#include "ci/service.h"

#include "ci/commit.h"

const char *branch_of_ref(const char *ref)
{
    return text_starts_with(ref, "refs/") ? text_after(ref, "refs/heads/") : text_or(ref, NULL);
}

int env_number(const char *name)
{
    return leading_number(env_text(name));
}

bool env_is_true(const char *name)
{
    const char *value = env_text(name);

    return value && !text_equal_fold(value, "false") && !text_equal(value, "0");
}
