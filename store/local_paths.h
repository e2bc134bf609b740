/* The folders of the private server. */
#ifndef STORE_LOCAL_PATHS_H
#define STORE_LOCAL_PATHS_H

#include "store/local.h"

/* The port only names the socket. */
#define LOCAL_PORT "5432"

/* Makes the folders that are missing, and refuses any that another user could enter. */
bool local_make_folders(struct arena *arena, const struct local_server *server, struct error *err);

#endif
