// The game of --listen: one connection, which our processes inherit and use in turn.
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sim/os/files.h"
#include "sim/os/game_source.h"
#include "sim/os/isolation.h"
#include "sim/os/system.h"

enum {
    PATIENCE_US = 100000,
    BACKLOG = 16
};

typedef struct connection_state {
    bool is_borrowed, is_lost;
} connection_state;

static connection_state *shared;
static int listener = -1; // until a game has been met
static int connection = -1;
static uint64_t deadline_us; // 0 for none

static void accept_connection(void) {
    while ((connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) < 0) {
        if (errno != EINTR && errno != ECONNABORTED) {
            system_refused("accept a connection");
        }
    }
    struct timeval patience = {.tv_usec = PATIENCE_US};
    (void)setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    (void)setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    (void)setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
}

// If a borrower died in the middle of a run, there is no telling what comes next on the connection.
static bool borrow(bool fresh) {
    (void)fresh;
    if (listener >= 0) {
        accept_connection();
    }
    shared->is_lost |= shared->is_borrowed;
    shared->is_borrowed = true;
    return listener >= 0;
}

static void give_back(bool is_in_step) {
    if (listener >= 0) {
        close_once(is_in_step ? &listener : &connection);
    } else if (!is_in_step) {
        (void)shutdown(connection, SHUT_RDWR);
        shared->is_lost = true;
    }
    shared->is_borrowed = false;
}

// Only a stranger is timed, as a game may be standing at a breakpoint.
static void watch(uint32_t cpu_ms, uint32_t sleep_ms) {
    (void)cpu_ms;
    deadline_us = listener >= 0 && sleep_ms > 0 ? steady_clock_us() + sleep_ms * 1000ULL : 0;
}

static bool is_worth_waiting(void) {
    isolation_progress();
    return !shared->is_lost && !is_out_of_time(true) && (deadline_us == 0 || steady_clock_us() < deadline_us);
}

static void write_calls(const char *bytes, size_t size) {
    while (size > 0 && is_worth_waiting()) {
        ssize_t put = send(connection, bytes, size, MSG_NOSIGNAL);
        if (put > 0) {
            bytes += put;
            size -= (size_t)put;
        } else if (errno != EAGAIN && errno != EINTR) {
            break;
        }
    }
}

static size_t read_replies(char *bytes, size_t capacity) {
    while (is_worth_waiting()) {
        ssize_t got = recv(connection, bytes, capacity, 0);
        if (got >= 0 || (errno != EAGAIN && errno != EINTR)) {
            return got > 0 ? (size_t)got : 0;
        }
    }
    return 0;
}

static game_ending how_ended(void) {
    return (game_ending){shared->is_lost ? GAME_HUNG_UP : GAME_LIVES, 0};
}

static void close_all(void) {
    close_once(&listener);
    close_once(&connection);
    shared_free(shared, sizeof *shared);
}

const game_source *games_listen(uint16_t *port) {
    static const game_source source = {borrow,       give_back, watch, write_calls,
                                       read_replies, how_ended, NULL,  close_all};
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, BACKLOG) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        int cause = errno;
        close_once(&listener);
        errno = cause;
        return NULL;
    }
    *port = ntohs(address.sin_port);
    shared = shared_alloc(sizeof *shared);
    return &source;
}
