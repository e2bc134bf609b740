#include "store/local.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <libpq-fe.h>

#include "base/file.h"
#include "base/timestamp.h"
#include "store/local_paths.h"
#include "store/local_programs.h"

enum { SETTLE_SECONDS = 60 };
#define POLL_SECONDS 0.05

/*
 * The socket's folder is relative to the data, so that the home may be moved and be of any length.
 */
static const char settings[] = "listen_addresses = ''\n"
                               "port = " LOCAL_PORT "\n"
                               "unix_socket_directories = '..'\n"
                               "unix_socket_permissions = 0700\n"
                               "timezone = 'UTC'\n"
                               "log_checkpoints = off\n"
                               "log_min_error_statement = panic\n";

/* One command at a time looks after the server. */
struct turn {
    struct arena arena;
    const struct local_server *server;
    struct runner runner;
    int lock;
};

static const char *path_in(struct turn *turn, const char *name)
{
    return path_join(&turn->arena, turn->server->server_folder, name);
}

/* The same file as the server's programs must name it. */
static const char *their_path(struct turn *turn, const char *name)
{
    return path_join(&turn->arena, turn->runner.path, name);
}

static PGPing ping(const struct local_server *server)
{
    const char *const keywords[] = { "dbname", "connect_timeout", NULL };
    const char *const values[] = { server->url, "10", NULL };

    return PQpingParams(keywords, values, 1);
}

/* The lock is the kernel's and ends with its process, so a file that is left over means nothing. */
static bool take_turn(struct turn *turn, struct error *err)
{
    const char *path = path_join(&turn->arena, turn->server->folder, "lock");

    turn->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (turn->lock < 0 || flock(turn->lock, LOCK_EX) != 0)
        return error_set(err, ERROR_SERVICE, "could not lock \"%s\": %s", path, strerror(errno));
    return runner_open(&turn->arena, turn->server->server_folder, &turn->runner, err);
}

static void end_turn(struct turn *turn)
{
    arena_release(&turn->arena);
    if (turn->lock >= 0)
        close(turn->lock);
}

/*
 * Waits out a server that is starting or dying. Every process of one inherits the lock on its
 * folder, so getting that lock proves that none is left, whatever a pid file says.
 */
static bool settle(struct turn *turn, bool *running, struct error *err)
{
    double deadline = monotonic_seconds() + SETTLE_SECONDS;

    do {
        PGPing answer = ping(turn->server);

        *running = answer == PQPING_OK;
        if (*running ||
            (answer != PQPING_REJECT && flock(turn->runner.descriptor, LOCK_EX | LOCK_NB) == 0))
            return true;
        sleep_seconds(POLL_SECONDS);
    } while (monotonic_seconds() < deadline);
    error_record(err, ERROR_OUTAGE, "its server is running but does not answer");
    return error_hint(err, "see \"%s\"", path_in(turn, "log"));
}

static bool refuse_version(struct turn *turn, const char *version, struct error *err)
{
    error_record(err, ERROR_SERVICE, "its data is from PostgreSQL %s, which is not installed",
                 version);
    return error_hint(err,
                      "nothing was changed. To keep the data, install that version (package "
                      "postgresql-%s), or convert \"%s\" with pg_upgrade. To start afresh, move "
                      "that folder away or set BENCHGATE_HOME",
                      version, path_in(turn, "data"));
}

/* Those that fit the data, or the newest where there is none yet. */
static bool find_programs(struct turn *turn, const char **folder, struct error *err)
{
    struct bytes stamp;

    if (!path_exists(path_in(turn, "data"))) {
        *folder = postgres_program_folder(&turn->arena, 0);
        if (*folder)
            return true;
        error_record(err, ERROR_SERVICE,
                     "no PostgreSQL server of version 14 or later is installed");
        return error_hint(err, "install the package \"postgresql\", or name a database with --db");
    }
    if (!file_read(&turn->arena, path_in(turn, "data/PG_VERSION"), &stamp, err)) {
        err->kind = ERROR_SERVICE;
        return error_hint(err, "the data is damaged; to start afresh, move \"%s\" away",
                          path_in(turn, "data"));
    }

    long version = strtol(stamp.data, NULL, 10);

    *folder = version > 0 ? postgres_program_folder(&turn->arena, version) : NULL;
    return *folder || refuse_version(turn, text_trim(&turn->arena, stamp.data), err);
}

/* Under another name until it is whole, so that an interrupted attempt is never taken for data. */
static bool create_data(struct turn *turn, const char *programs, struct error *err)
{
    const char *unfinished = their_path(turn, "unfinished");
    const char *clear[] = { "rm", "-rf", unfinished, NULL };
    const char *initdb[] = { path_join(&turn->arena, programs, "initdb"),
                             "--auth=trust",
                             "--username=postgres",
                             "--encoding=UTF8",
                             "--locale=C",
                             unfinished,
                             NULL };

    if (!runner_run(&turn->arena, &turn->runner, clear, err) ||
        !runner_run(&turn->arena, &turn->runner, initdb, err) ||
        !file_append(path_in(turn, "unfinished/postgresql.conf"), settings, strlen(settings), err))
        return false;
    return rename(path_in(turn, "unfinished"), path_in(turn, "data")) == 0 ||
           error_set(err, ERROR_SERVICE, "could not create \"%s\": %s", path_in(turn, "data"),
                     strerror(errno));
}

static bool control(struct turn *turn, const char *programs, const char *action, struct error *err)
{
    const char *argv[] = { path_join(&turn->arena, programs, "pg_ctl"),
                           "--silent",
                           "--wait",
                           "--pgdata",
                           their_path(turn, "data"),
                           "--log",
                           their_path(turn, "log"),
                           action,
                           NULL };

    return runner_run(&turn->arena, &turn->runner, argv, err) ||
           error_hint(err, "see \"%s\"", path_in(turn, "log"));
}

static bool start(struct turn *turn, struct error *err)
{
    const char *programs;
    bool running;

    if (!take_turn(turn, err) || !settle(turn, &running, err))
        return false;
    if (running)
        return true;
    if (!find_programs(turn, &programs, err) ||
        (!path_exists(path_in(turn, "data")) && !create_data(turn, programs, err)))
        return false;
    /* Postgres would believe these if their process id has since gone to another program. */
    unlink(path_in(turn, "data/postmaster.pid"));
    unlink(path_in(turn, ".s.PGSQL." LOCAL_PORT ".lock"));
    return control(turn, programs, "start", err);
}

bool local_start(struct arena *arena, const struct local_server *server, struct error *err)
{
    struct turn turn = { .server = server, .lock = -1 };
    bool ok =
        local_make_folders(arena, server, err) && (ping(server) == PQPING_OK || start(&turn, err));

    end_turn(&turn);
    return ok || error_wrap(err, "could not start %s", server->description);
}

bool local_is_running(struct arena *arena, const struct local_server *server)
{
    struct error ignored = { 0 };
    bool running = path_exists(server->server_folder) &&
                   local_make_folders(arena, server, &ignored) && ping(server) == PQPING_OK;

    error_clear(&ignored);
    return running;
}

static bool stop(struct turn *turn, bool *was_running, struct error *err)
{
    const char *programs;

    if (!take_turn(turn, err) || !settle(turn, was_running, err))
        return false;
    return !*was_running ||
           (find_programs(turn, &programs, err) && control(turn, programs, "stop", err));
}

bool local_stop(struct arena *arena, const struct local_server *server, bool *was_running,
                struct error *err)
{
    struct turn turn = { .server = server, .lock = -1 };

    *was_running = false;
    if (!path_exists(server->server_folder))
        return true;

    bool ok = local_make_folders(arena, server, err) && stop(&turn, was_running, err);

    if (ok && server->socket_folder != server->server_folder)
        unlink(server->socket_folder);
    end_turn(&turn);
    return ok || error_wrap(err, "could not stop %s", server->description);
}
