#include "store/local_paths.h"

#include <errno.h>
#include <inttypes.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/map.h"

#define SOCKET_NAME "/.s.PGSQL." LOCAL_PORT

static const char *home_folder(struct arena *arena)
{
    const char *data = env_text("XDG_DATA_HOME");
    const char *home = env_text("HOME");

    if (env_text("BENCHGATE_HOME"))
        return env_text("BENCHGATE_HOME");
    if (data && data[0] == '/')
        return path_join(arena, data, "benchgate");
    if (!home) {
        const struct passwd *account = getpwuid(geteuid());

        home = account ? account->pw_dir : NULL;
    }
    return home ? path_join(arena, home, ".local/share/benchgate") : NULL;
}

static const char *absolute(struct arena *arena, const char *path)
{
    char *here = path[0] == '/' ? NULL : realpath(".", NULL);

    if (here)
        path = path_join(arena, here, path);
    free(here);
    return path;
}

/* A socket's path is short, and to libpq a comma separates hosts. */
static const char *socket_folder_for(struct arena *arena, const char *folder)
{
    if (strlen(folder) + sizeof SOCKET_NAME <= sizeof((struct sockaddr_un){ 0 }).sun_path &&
        !strchr(folder, ','))
        return folder;
    return arena_printf(arena, "/tmp/benchgate-%lu/%016" PRIx64, (unsigned long)geteuid(),
                        hash_text(folder));
}

bool local_locate(struct arena *arena, struct local_server *server, struct error *err)
{
    const char *home = home_folder(arena);
    struct buf url = { 0 };

    if (!home) {
        error_record(err, ERROR_CONFIG, "there is no home folder for the private database");
        return error_hint(err, "set BENCHGATE_HOME");
    }
    home = absolute(arena, home);
    server->description = arena_printf(arena, "the private database in %s", home);
    server->folder = path_join(arena, home, "postgres");
    server->server_folder = path_join(arena, server->folder, "server");
    server->socket_folder = socket_folder_for(arena, server->server_folder);
    buf_add(&url, "postgresql://postgres@/postgres?port=" LOCAL_PORT "&host=");
    escape_url(&url, server->socket_folder);
    server->url = buf_finish(&url, arena);
    return true;
}

/* The server trusts whoever reaches its socket, so this folder is all that keeps others out. */
static bool make_private_folder(const char *path, struct error *err)
{
    struct stat found;

    if (!folder_create(path, S_IRWXU, err))
        return false;
    if (lstat(path, &found) != 0 || !S_ISDIR(found.st_mode) || found.st_uid != geteuid()) {
        error_record(err, ERROR_SERVICE, "\"%s\" is not a folder of this user", path);
        return error_hint(err, "run as its owner, or set BENCHGATE_HOME to another folder");
    }
    if ((found.st_mode & (S_IRWXG | S_IRWXO)) && chmod(path, S_IRWXU) != 0)
        return error_set(err, ERROR_SERVICE, "could not make \"%s\" private: %s", path,
                         strerror(errno));
    return true;
}

bool local_make_folders(struct arena *arena, const struct local_server *server, struct error *err)
{
    if (!make_private_folder(server->folder, err) ||
        !folder_create(server->server_folder, S_IRWXU, err))
        return false;
    if (server->socket_folder == server->server_folder)
        return true;
    if (!make_private_folder(path_folder(arena, server->socket_folder), err))
        return false;
    return symlink(server->server_folder, server->socket_folder) == 0 || errno == EEXIST ||
           error_set(err, ERROR_SERVICE, "could not make the link \"%s\": %s",
                     server->socket_folder, strerror(errno));
}
