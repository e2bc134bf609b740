/* A message to a chat, through an incoming webhook as Slack has them. */
#ifndef CI_WEBHOOK_H
#define CI_WEBHOOK_H

#include "base/error.h"
#include "base/text.h"

#define WEBHOOK_VARIABLE "BENCHGATE_WEBHOOK_URL"

bool webhook_is_set(void);

/* The lines are plain text, and mention nobody. No error holds any part of the URL. */
bool webhook_send(const struct strings *lines, struct error *err);

#endif
