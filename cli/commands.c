#include "cli/command.h"

extern const struct command init_command;
extern const struct command check_command;
extern const struct command ingest_command;
extern const struct command gate_command;
extern const struct command compare_command;
extern const struct command ab_command;
extern const struct command bisect_command;
extern const struct command backfill_command;
extern const struct command accept_command;
extern const struct command explain_command;
extern const struct command report_command;
extern const struct command history_command;
extern const struct command changes_command;
extern const struct command regressions_command;
extern const struct command diff_command;
extern const struct command site_command;
extern const struct command backtest_command;
extern const struct command query_command;
extern const struct command export_command;
extern const struct command import_command;
extern const struct command prune_command;
extern const struct command set_aside_command;
extern const struct command restore_command;
extern const struct command db_command;
extern const struct command formats_command;
extern const struct command doctor_command;

const struct command *const commands[] = {
    &init_command,      &check_command,       &ingest_command,
    &gate_command,      &compare_command,     &ab_command,
    &bisect_command,    &backfill_command,    &accept_command,
    &explain_command,   &report_command,      &history_command,
    &changes_command,   &regressions_command, &diff_command,
    &site_command,      &backtest_command,    &query_command,
    &export_command,    &import_command,      &prune_command,
    &set_aside_command, &restore_command,     &db_command,
    &formats_command,   &doctor_command,      NULL,
};
