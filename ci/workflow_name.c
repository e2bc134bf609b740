#include "ci/workflow_name.h"

#include <string.h>

#include "ci/git.h"

/* A YAML scalar on one line, without its quotes or comment. */
static const char *scalar(struct arena *arena, const char *text)
{
    const char *value = text_trim(arena, text);
    const char *end = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    const char *comment = strstr(value, " #");

    if (end)
        return arena_strndup(arena, value + 1, (size_t)(end - value - 1));
    return comment ? text_trim(arena, arena_strndup(arena, value, (size_t)(comment - value)))
                   : value;
}

/* GitHub calls a workflow that has no name by its path. */
static const char *name_in_file(struct arena *arena, const char *path, const char *text)
{
    struct strings lines = text_split(arena, text, '\n');

    for (size_t i = 0; i < lines.count; i++)
        if (text_starts_with(lines.items[i], "name:"))
            return text_or(scalar(arena, text_after(lines.items[i], "name:")), path);
    return path;
}

const char *workflow_name_of_trigger(struct arena *arena, const cJSON *payload)
{
    const cJSON *run = json_object(payload, "workflow_run");
    const cJSON *workflow = json_object(payload, "workflow");
    const char *name = json_string(run, "name");
    const char *path = text_or(json_string(run, "path"), json_string(workflow, "path"));

    if (!path)
        return text_or(json_string(workflow, "name"), name);
    /* A ref may follow the path. */
    path = arena_strndup(arena, path, strcspn(path, "@"));
    if (text_equal(json_string(workflow, "path"), path) && json_string(workflow, "name"))
        return json_string(workflow, "name");

    const char *text = git_file_at(arena, "HEAD", path);
    const char *title = json_string(run, "display_title");

    if (text)
        return name_in_file(arena, path, text);
    /* With `run-name`, the run's name is its title too. */
    return name && title && !text_equal(name, title) ? name : path;
}
