#include "base/json.h"

static void delete_tree(void *root)
{
    cJSON_Delete(root);
}

bool json_parse(struct arena *arena, const char *text, size_t length, const cJSON **root,
                struct error *err)
{
    const char *end = text;
    cJSON *tree = cJSON_ParseWithLengthOpts(text, length, &end, false);

    if (!tree)
        return error_set(err, ERROR_INPUT, "invalid JSON at byte %td", end - text);
    arena_defer(arena, delete_tree, tree);
    *root = tree;
    return true;
}
