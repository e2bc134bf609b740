/* Help text, made from the table of commands. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

void help_overview(struct buf *out);
void help_command(const struct command *command, struct buf *out);

/* The command of that name; else an ERROR_USAGE that suggests the nearest. */
bool command_find(const char *name, const struct command **out, struct error *err);

#endif
