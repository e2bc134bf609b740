/* The version of a dependency, as a project file declares it. */
#ifndef INGESTER_PROJECT_FILE_H
#define INGESTER_PROJECT_FILE_H

#include "base/error.h"

/* Reads MSBuild's XML (.csproj, Directory.Packages.props) and npm's package.json. */
bool project_file_version(struct arena *arena, const char *path, const char *package,
                          const char **version, struct error *err);

#endif
