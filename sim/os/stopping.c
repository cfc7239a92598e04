#include "sim/os/stopping.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "sim/os/files.h"
#include "sim/os/isolation.h"
#include "sim/os/system.h"
#include "sim/support/array.h"

enum {
    SAME_KEYSTROKE_US = 100000, // `timeout` signals the process and then its group
    CHILDREN_END_US = 700000,
    KEYSTROKE_ENDS_US = 1800000,
    ALL_ENDS_US = 4800000, // nobody is waiting at a keyboard, so reports get longer
    STATUS_OF_INTERRUPT = 130
};

typedef struct shared_reasons {
    _Atomic uint64_t interrupted_us; // 0 if it hasn't been
    _Atomic bool mishap_claimed, mishap_written;
    char mishap[200];
} shared_reasons;

// Not shared, since a game in a worker may have its own use for the signal.
static volatile sig_atomic_t time_is_up;
static shared_reasons unshared;
static shared_reasons *reasons = &unshared;

void stopping_reset(void) {
    if (reasons == &unshared) {
        reasons = shared_alloc(sizeof *reasons);
    }
    memset(reasons, 0, sizeof *reasons);
    time_is_up = 0;
}

static void quit(int number) {
    (void)number;
    _exit(STATUS_OF_INTERRUPT);
}

static void set_deadline(long us) {
    (void)setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {us / 1000000, us % 1000000}}, NULL);
}

static void on_interrupt(int number) {
    static const char news[] = "\nstashsim: interrupted; reporting what has run\n";
    if (number == SIGUSR1) {
        time_is_up = 1;
        return;
    }
    int saved = errno;
    uint64_t now = steady_clock_us();
    if (reasons->interrupted_us == 0) {
        reasons->interrupted_us = now;
        size_t skipped = isatty(STDERR_FILENO) ? 0 : 1;
        (void)sigaction(SIGALRM, &(struct sigaction){.sa_handler = quit}, NULL);
        set_deadline(number == SIGINT ? KEYSTROKE_ENDS_US : ALL_ENDS_US);
        (void)write_all(STDERR_FILENO, news + skipped, sizeof news - 1 - skipped);
    } else if (number == SIGINT && now - reasons->interrupted_us > SAME_KEYSTROKE_US) {
        quit(number);
    }
    errno = saved;
}

void catch_interrupts(bool on) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1};
    static struct sigaction before[COUNT_OF(numbers)];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        (void)sigaction(numbers[i], on ? NULL : &before[i], on ? &before[i] : NULL);
        bool under_nohup = numbers[i] == SIGHUP && before[i].sa_handler == SIG_IGN;
        bool is_the_games = numbers[i] == SIGUSR1 && before[i].sa_handler != SIG_DFL;
        if (on && !under_nohup && !is_the_games) {
            int flags = numbers[i] == SIGUSR1 ? SA_RESTART : 0;
            (void)sigaction(numbers[i], &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = flags},
                            NULL);
        }
    }
    if (!on && was_interrupted()) {
        (void)fflush(stdout); // which may block
        set_deadline(0);
    }
}

bool was_interrupted(void) {
    return reasons->interrupted_us != 0;
}

bool was_told_time_is_up(void) {
    return time_is_up != 0;
}

void note_mishap(const char *what) {
    if (!atomic_exchange(&reasons->mishap_claimed, true)) {
        memcpy(reasons->mishap, what, strnlen(what, sizeof reasons->mishap - 1));
        reasons->mishap_written = true;
    }
}

const char *first_mishap(void) {
    return reasons->mishap_written ? reasons->mishap : NULL;
}

bool is_out_of_time(bool started_while_stopping) {
    if (!started_while_stopping) {
        return is_stopping();
    }
    return was_interrupted() && steady_clock_us() - reasons->interrupted_us > CHILDREN_END_US;
}
