/* Dropping slow clients. libmicrohttpd's own timeout starts afresh with every byte, so it misses a
 * client that trickles; the kernel's byte counts cover headers, bodies and downloads alike. */
#include "serve/server.h"

#include <linux/tcp.h>
#include <netinet/in.h>

enum {
    LEAST_BYTES_PER_TICK = 16384 / CVET_TICKS_PER_SECOND
};

static cvet_client *add_client(cvet_server *server, int socket)
{
    for (cvet_client *client = server->clients; client < server->clients + CVET_MOST_CLIENTS;
         client++) {
        if (!client->is_connected) {
            *client = (cvet_client){.is_connected = true, .socket = socket};
            return client;
        }
    }
    return NULL;
}

void cvet_track_client(void *context, struct MHD_Connection *connection, void **client,
                       enum MHD_ConnectionNotificationCode event)
{
    cvet_server *server = context;
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    pthread_mutex_lock(&server->lock);
    if (event == MHD_CONNECTION_NOTIFY_STARTED && !(*client = add_client(server, socket)))
        shutdown(socket, SHUT_RDWR);
    else if (event == MHD_CONNECTION_NOTIFY_CLOSED && *client)
        ((cvet_client *)*client)->is_connected = false;
    pthread_mutex_unlock(&server->lock);
}

static void check_pace(const cvet_server *server, cvet_client *client)
{
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    if (client->is_waiting || getsockopt(client->socket, IPPROTO_TCP, TCP_INFO, &info, &size) != 0)
        return;
    uint64_t moved = info.tcpi_bytes_received + info.tcpi_bytes_acked;
    client->arrears += LEAST_BYTES_PER_TICK - (int64_t)(moved - client->moved);
    client->moved = moved;
    if (client->arrears < 0)
        client->arrears = 0;
    if (client->arrears > (int64_t)server->timeout * CVET_TICKS_PER_SECOND * LEAST_BYTES_PER_TICK)
        shutdown(client->socket, SHUT_RDWR);
}

void cvet_drop_slow_clients(cvet_server *server)
{
    pthread_mutex_lock(&server->lock);
    for (size_t i = 0; i < CVET_MOST_CLIENTS; i++)
        if (server->clients[i].is_connected)
            check_pace(server, &server->clients[i]);
    pthread_mutex_unlock(&server->lock);
}
