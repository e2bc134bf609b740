/* One name for one class of machine, however a harness or the system spells its parts. */
#ifndef CI_HOST_H
#define CI_HOST_H

#include "base/row.h"

/*
 * Gives `os_platform` and `os_arch` Node's spellings (linux, darwin, win32; x64, arm64), working
 * them out from the other fields where they are missing. `cpu_model` stays as it was reported.
 */
void host_normalise(struct arena *arena, struct host *host);

/* A CPU's name without trademarks, clock rate and core count: "amd-epyc-7763". NULL if unknown. */
const char *host_cpu_class(struct arena *arena, const char *cpu_model);

/*
 * "linux-x64-amd-epyc-7763-4c" for a normalised host, leaving out what is unknown; "unknown" if
 * all is. Stored series are matched by it, so its form must never change.
 */
const char *host_label(struct arena *arena, const struct host *host);

/* "github-linux-x64-4c": a service's hosted runners of this size, whatever their CPU. */
const char *host_runner_label(struct arena *arena, const char *service, const struct host *host);

/* Normalises a host and gives it the labels that it lacks, from its own fields alone. */
void host_settle(struct arena *arena, struct host *host);

#endif
