/* Which of GitHub's workflows triggered a workflow_run event. */
#ifndef CI_WORKFLOW_NAME_H
#define CI_WORKFLOW_NAME_H

#include "base/json.h"

/*
 * The workflow at the run's path, by the name that its own jobs have in GITHUB_WORKFLOW and that
 * histories are stored under. The run's own name will not do: `run-name` makes it differ each time.
 */
const char *workflow_name_of_trigger(struct arena *arena, const cJSON *payload);

#endif
