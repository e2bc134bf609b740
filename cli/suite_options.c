#include "cli/suite_options.h"

#include "cli/checking/sides.h"

bool suite_options_check(const struct suite_options *given, struct error *err)
{
    const struct recipe *recipe = &given->recipe;

    if (!recipe->run && (recipe->build || recipe->only || recipe->output))
        return error_set(err, ERROR_USAGE, "--build, --only and --output need --run");
    if (recipe->run && given->names.count)
        return error_set(err, ERROR_USAGE,
                         "--run takes the place of the suites, so it cannot go with --suite");
    return true;
}

struct suite_configs suite_options_own_suite(struct arena *arena, const struct suite_options *given)
{
    struct suite_config suite = suite_config_start(NULL, NULL);

    suite.recipe = given->recipe;
    suite.recipe.folder = sides_current_folder(arena);
    return (struct suite_configs){ arena_copy(arena, &suite, 1, sizeof suite), 1 };
}

bool suite_options_refuse_none(const struct config *config, struct error *err)
{
    error_record(err, ERROR_CONFIG, "there is nothing to measure: %s has no [suite]",
                 text_or(config->path, CONFIG_FILE_NAME));
    return error_hint(err, "run \"benchgate init\", or give the commands with --build and --run");
}

bool suite_options_apply(const struct suite_options *given, struct suite_config *suite,
                         struct error *err)
{
    suite->time_limit = given->time_limit > 0 ? given->time_limit : suite->time_limit;
    if (given->measure)
        measure_parse(given->measure, &suite->measure);
    return suite_config_finish(suite, err);
}
