// The keeper: a process that does nothing but start and end games, and hold their logs. Each game adopts the
// orphans among its descendants, and the keeper those of a game that has ended. So whatever a wrapper such as
// `npm run` starts, or a game detaches, is counted and ended with it.
#include "sim/os/game_keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/os/files.h"
#include "sim/os/game_watchdog.h"
#include "sim/os/isolation.h"
#include "sim/os/system.h"

enum {
    LOOK_MS = 25,
    LONGEST_LOOK_MS = 100, // more means that the machine was suspended
    FAREWELL_US = 500000,  // in which a game may end by itself, and write its coverage or profile
    BELL = STDERR_FILENO + 1,
    DESCRIPTORS_NEEDED = 6 * MOST_GAMES
};

typedef struct kept_game {
    pid_t pid;                  // 0 if there is none
    int calls, replies, output; // the game's ends of the first two, and ours of the last
    game_watchdog watchdog;
    uint64_t printed; // bytes since the log was taken, of which the ring has the last
    char log[GAME_LOG_BYTES];
} kept_game;

static game_table *table;
static kept_game games[MOST_GAMES];
static char *const *command;
static bool echoes, may_have_orphans;
static struct rlimit users_descriptors;
static process_list processes;

// The tables start out zeroed, and no pipe has a number up to the bell's.
static void close_pipe_end(int *descriptor) {
    (void)(*descriptor > BELL && close(*descriptor));
    *descriptor = -1;
}

// It reads no more than a pipe holds, so that a game which prints without end can't keep the keeper here.
static void drain_output(kept_game *game) {
    static char bytes[1 << 16];
    ssize_t got = game->output > BELL ? read(game->output, bytes, sizeof bytes) : -1;
    if (got == 0) {
        close_pipe_end(&game->output);
    } else if (got > 0) {
        size_t size = (size_t)got;
        for (size_t i = size > GAME_LOG_BYTES ? size - GAME_LOG_BYTES : 0; i < size; i++) {
            game->log[(game->printed + i) % GAME_LOG_BYTES] = bytes[i];
        }
        game->printed += size;
        game->watchdog.was_held_up |= size >= sizeof bytes / 2; // a full pipe may have half-empty pages
        (void)(echoes && write_all(STDERR_FILENO, bytes, size));
    }
}

static void hand_over_log(kept_game *game, game_place *place) {
    place->taken_size = game->printed < GAME_LOG_BYTES ? (uint32_t)game->printed : GAME_LOG_BYTES;
    for (uint32_t i = 0; i < place->taken_size; i++) {
        place->taken_log[i] = game->log[(game->printed - place->taken_size + i) % GAME_LOG_BYTES];
    }
    game->printed = 0;
}

// By their paths the pipes can be opened from under any wrapper, which may not pass descriptors on.
static void name_pipe(const char *variable, int descriptor) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getppid(), descriptor);
    (void)setenv(variable, path, 1);
}

static _Noreturn void become_game(const kept_game *game, game_place *place, int output) {
    (void)setpgid(0, 0);
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (int number = 1; number < NSIG; number++) {
        (void)signal(number, SIG_DFL);
    }
    (void)dup2(output, STDOUT_FILENO);
    (void)dup2(output, STDERR_FILENO);
    (void)setrlimit(RLIMIT_NOFILE, &users_descriptors);
    name_pipe("STASHSIM_CALLS", game->calls);
    name_pipe("STASHSIM_REPLIES", game->replies);
    (void)execvp(command[0], command);
    place->ending = (game_ending){GAME_NOT_STARTED, errno};
    _exit(127);
}

static bool open_pipe(int *from, int *to) {
    int ends[2] = {-1, -1};
    bool opened = pipe2(ends, O_CLOEXEC) == 0;
    *from = ends[0];
    *to = ends[1];
    return opened;
}

static void close_own_ends(kept_game *game) {
    close_pipe_end(&game->calls);
    close_pipe_end(&game->replies);
    close_pipe_end(&game->output);
}

static void start_game(kept_game *game, game_place *place) {
    int output = -1;
    close_pipe_end(&place->calls);
    close_pipe_end(&place->replies);
    place->ending = (game_ending){0};
    place->starts++;
    game->printed = 0;
    bool has_pipes = open_pipe(&game->calls, &place->calls) && open_pipe(&place->replies, &game->replies) &&
                     open_pipe(&game->output, &output) && fcntl(game->output, F_SETFL, O_NONBLOCK) == 0;
    pid_t pid = has_pipes ? fork() : -1;
    if (pid == 0) {
        become_game(game, place, output);
    }
    if (pid < 0) {
        place->ending = (game_ending){GAME_NOT_STARTED, errno};
        close_own_ends(game);
    }
    close_pipe_end(&output);
    game->pid = pid > 0 ? pid : 0;
    place->is_running = pid > 0;
}

// `why` is GAME_LIVES if its status is to say.
static void end_game(kept_game *game, game_place *place, game_ending why) {
    if (game->pid == 0) {
        return;
    }
    int status = 0;
    (void)kill(-game->pid, SIGKILL);
    (void)kill(game->pid, SIGKILL); // in case it has no group yet, or has left it
    (void)waitpid(game->pid, &status, 0);
    drain_output(game);
    if (place->ending.fate == GAME_LIVES) {
        place->ending = why.fate != GAME_LIVES ? why
                        : WIFEXITED(status)    ? (game_ending){GAME_EXITED, WEXITSTATUS(status)}
                                               : (game_ending){GAME_SIGNALLED, WTERMSIG(status)};
    }
    game->pid = 0;
    place->is_running = false;
    may_have_orphans = true;
    close_own_ends(game);
}

static bool is_game(pid_t pid) {
    uint32_t at = 0;
    while (at < MOST_GAMES && games[at].pid != pid) {
        at++;
    }
    return at < MOST_GAMES;
}

// This is far quicker than a list of all processes.
static bool has_children(void) {
    siginfo_t info;
    return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

// Each that ends leaves the keeper its own children.
static void end_orphans(void) {
    while (may_have_orphans && has_children()) {
        may_have_orphans = false;
        list_processes(&processes);
        for (uint32_t i = 0; i < processes.count; i++) {
            pid_t pid = processes.at[i].pid;
            if (processes.at[i].parent == getpid() && !is_game(pid) && kill(pid, SIGKILL) == 0) {
                may_have_orphans |= waitpid(pid, NULL, 0) > 0;
            }
        }
    }
}

static bool has_exited(pid_t pid) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// The exchange fails if the borrower gave the game back before it ended, and another may have it by now.
static void reclaim_if_abandoned(kept_game *game, game_place *place) {
    int borrower = place->borrower;
    if (borrower != 0 && kill(borrower, 0) != 0 &&
        atomic_compare_exchange_strong(&place->borrower, &borrower, getpid())) {
        end_game(game, place, (game_ending){0});
        place->request = REQUEST_NONE;
        place->borrower = 0;
    }
}

static void look_after(kept_game *game, game_place *place, uint64_t elapsed_ms) {
    reclaim_if_abandoned(game, place);
    keeper_request request = place->request;
    drain_output(game);
    if (request == REQUEST_START || request == REQUEST_END || (game->pid != 0 && has_exited(game->pid))) {
        end_game(game, place, (game_ending){0});
    } else if (game->pid != 0 && elapsed_ms > 0) {
        game_ending hang = watch_game(&game->watchdog, place, game->pid, elapsed_ms, &processes);
        if (hang.fate != GAME_LIVES) {
            end_game(game, place, hang);
        }
    }
    if (request == REQUEST_START) {
        end_orphans(); // which may hold a port or a lock
        start_game(game, place);
    } else if (request == REQUEST_LOG) {
        hand_over_log(game, place);
    }
    if (request != REQUEST_NONE) {
        place->request = REQUEST_NONE;
    }
}

static void end_everything(void) {
    for (uint32_t i = 0; i < table->used; i++) {
        close_pipe_end(&table->places[i].calls);
    }
    uint64_t deadline_us = steady_clock_us() + FAREWELL_US;
    for (uint32_t i = 0; i < table->used; i++) {
        while (games[i].pid != 0 && table->places[i].borrower == 0 && !has_exited(games[i].pid) &&
               steady_clock_us() < deadline_us) {
            drain_output(&games[i]);
            sleep_us(1000);
        }
        end_game(&games[i], &table->places[i], (game_ending){0});
    }
    end_orphans();
}

static void note_child_ended(int number) {
    (void)number; // it is enough that `poll` returns
}

static void detach(int bell) {
    (void)setsid(); // so that what ends the command's process group leaves the keeper to clear up
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1);
    (void)prctl(PR_SET_NAME, "game-keeper");
    const int ignored[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(ignored); i++) {
        (void)signal(ignored[i], SIG_IGN);
    }
    struct sigaction waking = {.sa_handler = note_child_ended, .sa_flags = SA_RESTART};
    (void)sigaction(SIGCHLD, &waking, NULL);
    (void)getrlimit(RLIMIT_NOFILE, &users_descriptors);
    if (users_descriptors.rlim_cur < DESCRIPTORS_NEEDED) {
        (void)setrlimit(RLIMIT_NOFILE,
                        &(struct rlimit){users_descriptors.rlim_max, users_descriptors.rlim_max});
    }
    (void)dup3(bell, BELL, O_CLOEXEC);
    closefrom(BELL + 1);
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int descriptor = 0; descriptor <= (echoes ? STDOUT_FILENO : STDERR_FILENO); descriptor++) {
        (void)dup2(nothing, descriptor);
    }
}

// False when the bell has no other end.
static bool await_news(void) {
    static struct pollfd waiting[MOST_GAMES + 1] = {{.fd = BELL, .events = POLLIN}};
    uint32_t used = table->used;
    for (uint32_t i = 0; i < used; i++) {
        waiting[i + 1] = (struct pollfd){.fd = games[i].pid != 0 ? games[i].output : -1, .events = POLLIN};
    }
    char rings[256];
    return poll(waiting, used + 1, LOOK_MS) <= 0 || waiting[0].revents == 0 ||
           read(BELL, rings, sizeof rings) > 0;
}

void keep_games(game_table *shared, int bell, char *const *words, bool echo) {
    table = shared;
    command = words;
    echoes = echo;
    detach(bell);
    for (uint64_t looked_ms = steady_clock_us() / 1000, due_ms = 0; await_news();) {
        uint64_t now_ms = steady_clock_us() / 1000;
        uint64_t elapsed_ms = now_ms >= due_ms ? now_ms - looked_ms : 0;
        looked_ms += elapsed_ms;
        processes.count = 0;
        for (uint32_t i = 0; i < table->used; i++) {
            look_after(&games[i], &table->places[i],
                       elapsed_ms < LONGEST_LOOK_MS ? elapsed_ms : LONGEST_LOOK_MS);
        }
        end_orphans();
        // From the end of this look, so that slow ones leave time to read the logs.
        due_ms = elapsed_ms > 0 ? steady_clock_us() / 1000 + LOOK_MS : due_ms;
    }
    end_everything();
    end_child();
}
