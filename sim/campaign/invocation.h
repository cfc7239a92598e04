// What every command that runs something works with, and the things that it can run.
#ifndef SIM_CAMPAIGN_INVOCATION_H
#define SIM_CAMPAIGN_INVOCATION_H

#include "reports/record.h"
#include "sim/campaign/output.h"
#include "sim/engine/isolated_run.h"
#include "sim/search/generator/generator.h"

enum {
    STATUS_HELD = 0,
    STATUS_FAILED = 1,
    STATUS_BAD_USAGE = 2, // or bad input, or an output that can't be written
    STATUS_INTERRUPTED = 130
};

typedef struct invocation {
    record record;
    output output;
    const char *program;      // as printed commands name it
    const char *target_flags; // those of record.options that also shape a scenario file's run
    runner *run;
    generator *generator;
    bool json;
    bool json_lines; // standard output has one object a line
    bool debug;      // no child processes, and a trap at the failing check
    uint32_t break_line;
    uint32_t hang_ms;
    uint32_t workers; // 0 under --debug
    run_stats stats;  // of the runs that the record lacks
    uint64_t started_us;
    uint64_t published_us; // when reports were last written
} invocation;

typedef enum subject_kind {
    SUBJECT_SEED,
    SUBJECT_BYTES,
    SUBJECT_SCENARIO
} subject_kind;

typedef struct subject {
    subject_kind kind;
    uint64_t seed;    // for a scenario, how far its network seed has been moved from the file's
    const char *path; // NULL for a seed
    text bytes;
    scenario scenario;
} subject;

// Gives back the memory that the largest run so far has left in the runner.
void renew_runner(invocation *self);
// Starts the generator if the subject needs it. The job is valid until the next such start.
isolated_job subject_job(invocation *self, const subject *what);
// Runs it in a child, or here under --debug.
void run_job(const invocation *self, const isolated_job *job, run_result *result);
// "ORACLE-SEED" or "ORACLE-FILE", for naming files. Lives in the record.
const char *subject_stem(invocation *self, const subject *what, const char *oracle);
// The shell command that repeats the run, and unless `result` is NULL checks a seed's digest. Lives in the
// record.
const char *replay_command(invocation *self, const subject *what, const run_result *result);
// That command for a scenario that has been copied elsewhere. NULL if any of the three is.
const char *replay_of_copy(record *owner, const char *command, const char *path, const char *copy);
void subject_free(subject *what);

// The revision and the digests of the input files, as `--origin` takes them. Lives in the record.
const char *describe_origin(record *source);

// Prints "stashsim: …" on standard error, and returns STATUS_BAD_USAGE.
PRINTF_LIKE(1, 2) int complain(const char *format, ...);

#endif
