/* classvet-serve. Each connection has a thread, and the main thread watches over them. */
#ifndef CVET_SERVE_SERVER_H
#define CVET_SERVE_SERVER_H

#include "classvet/store.h"
#include "serve/route.h"

#include <microhttpd.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

enum {
    CVET_MOST_CLIENTS = 512,
    CVET_TICKS_PER_SECOND = 10,
};

typedef struct {
    bool is_connected;
    atomic_bool is_waiting; /* for the server, so its time does not run */
    int socket;
    uint64_t moved;           /* bytes in both directions, at the last tick */
    _Atomic(int64_t) arrears; /* bytes behind the slowest rate allowed, since its last answer */
} cvet_client;

typedef struct {
    cvet_store store; /* each request has a copy */
    cvet_guard guard;
    unsigned timeout; /* in seconds */
    sem_t verifications;
    atomic_bool is_stopping;
    atomic_size_t requests; /* in flight */

    pthread_mutex_t lock; /* over the clients */
    cvet_client clients[CVET_MOST_CLIENTS];
} cvet_server;

/* libmicrohttpd's callbacks. Their first argument is the server. */
void cvet_track_client(void *context, struct MHD_Connection *connection, void **client,
                       enum MHD_ConnectionNotificationCode event);
enum MHD_Result cvet_handle_request(void *context, struct MHD_Connection *connection,
                                    const char *path, const char *method, const char *version,
                                    const char *body, size_t *body_size, void **state);
void cvet_end_request(void *context, struct MHD_Connection *connection, void **state,
                      enum MHD_RequestTerminationCode why);

/* Call it once a tick. */
void cvet_drop_slow_clients(cvet_server *server);

#endif
