// The games of --exec, as the processes that borrow them from the keeper see them.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/os/crash_record.h"
#include "sim/os/files.h"
#include "sim/os/game_keeper.h"
#include "sim/os/isolation.h"
#include "sim/os/system.h"
#include "sim/support/give_up.h"

enum {
    PATIENCE_MS = 50,
    NAP_US = 200
};

static game_table *table; // shared
static pid_t keeper;
static int bell;
// What this process has open.
static game_place *place;
static uint32_t opened_start;
static int calls = -1, replies = -1;

static void require_keeper(int patience_ms) {
    if (poll(&(struct pollfd){.fd = bell}, 1, patience_ms) > 0) {
        give_up("the process that keeps the games was killed");
    }
}

static void ask_keeper(game_place *about, keeper_request request) {
    about->request = request;
    (void)send(bell, "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
    while (about->request != REQUEST_NONE) {
        require_keeper(0);
        isolation_progress();
        sleep_us(NAP_US);
    }
}

static bool take_place(game_place *wanted, bool is_running) {
    int nobody = 0;
    return wanted->is_running == is_running &&
           atomic_compare_exchange_strong(&wanted->borrower, &nobody, getpid());
}

// The one that this process had last if it can, since its pipes are open.
static game_place *find_place(void) {
    if (place != NULL && take_place(place, true)) {
        return place;
    }
    for (uint32_t i = 0; i < table->used; i++) {
        if (take_place(&table->places[i], true)) {
            return &table->places[i];
        }
    }
    for (uint32_t i = 0;; i = (i + 1) % MOST_GAMES) {
        for (uint32_t used = table->used;
             used <= i && !atomic_compare_exchange_weak(&table->used, &used, i + 1);) {
        }
        if (take_place(&table->places[i], false) || take_place(&table->places[i], true)) {
            return &table->places[i];
        }
    }
}

static void close_pipes(void) {
    close_once(&calls);
    close_once(&replies);
}

static int open_keepers(int descriptor, int flags) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)keeper, descriptor);
    int opened = open(path, flags | O_NONBLOCK | O_CLOEXEC);
    if (opened < 0) {
        require_keeper(PATIENCE_MS);
        system_refused("open a game's pipes through /proc");
    }
    return opened;
}

static bool borrow(bool fresh) {
    game_place *found = find_place();
    bool is_new = fresh || !found->is_running;
    found->cpu_ms = 0;
    if (is_new) {
        ask_keeper(found, REQUEST_START);
    }
    if (found != place || opened_start != found->starts) {
        close_pipes();
        place = found;
        opened_start = found->starts;
    }
    if (calls < 0 && found->replies >= 0) {
        // For reading too, so that writing to a game that has gone raises no signal.
        calls = open_keepers(found->calls, O_RDWR);
        replies = open_keepers(found->replies, O_RDONLY);
        (void)fcntl(replies, F_SETFL, 0);
    }
    return is_new;
}

static void give_back(bool is_in_step) {
    place->cpu_ms = 0;
    if (!is_in_step) {
        ask_keeper(place, REQUEST_END);
    }
    place->borrower = 0;
}

static void watch(uint32_t cpu_ms, uint32_t sleep_ms) {
    atomic_store_explicit(&place->sleep_ms, sleep_ms, memory_order_relaxed);
    atomic_store_explicit(&place->cpu_ms, cpu_ms, memory_order_release);
    place->beats++;
}

static void write_calls(const char *bytes, size_t size) {
    place->is_awaited = true;
    while (size > 0 && place->is_running) {
        ssize_t put = write(calls, bytes, size);
        if (put > 0) {
            bytes += put;
            size -= (size_t)put;
        } else {
            require_keeper(0);
            isolation_progress();
            (void)poll(&(struct pollfd){.fd = calls, .events = POLLOUT}, 1, PATIENCE_MS);
        }
    }
    place->is_awaited = false;
}

static size_t read_replies(char *bytes, size_t capacity) {
    bool was_expected = set_sleep_expected(true);
    ssize_t got = 0;
    place->is_awaited = true;
    do {
        got = read(replies, bytes, capacity);
    } while (got < 0 && errno == EINTR);
    place->is_awaited = false;
    (void)set_sleep_expected(was_expected);
    if (got <= 0 && place->is_running) { // only the keeper's own end can have ended them
        require_keeper(PATIENCE_MS);
    }
    return got > 0 ? (size_t)got : 0;
}

static game_ending how_ended(void) {
    return place->ending;
}

static void take_log(text *out) {
    ask_keeper(place, REQUEST_LOG);
    for (uint32_t i = 0; i < place->taken_size; i++) {
        text_append(out, place->taken_log[i] != '\0' ? &place->taken_log[i] : " ", 1);
    }
}

static void close_games(void) {
    close_pipes();
    (void)close(bell);
    while (waitpid(keeper, NULL, 0) < 0 && errno == EINTR) {
    }
    shared_free(table, sizeof *table);
    place = NULL;
}

const game_source *games_start(char *const *words, bool echo) {
    static const game_source source = {borrow,       give_back, watch,    write_calls,
                                       read_replies, how_ended, take_log, close_games};
    int ends[2];
    table = shared_alloc(sizeof *table);
    (void)fflush(NULL);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 || (keeper = fork()) < 0) {
        system_refused("start a process");
    }
    (void)close(ends[keeper == 0]);
    if (keeper == 0) {
        keep_games(table, ends[0], words, echo);
    }
    bell = ends[1];
    return &source;
}
