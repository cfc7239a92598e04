// Joins the outputs of a campaign's shards.
#include "sim/campaign/merge.h"

#include <inttypes.h>

#include "reports/reports.h"
#include "sim/campaign/cause.h"
#include "sim/language/file_limits.h"
#include "sim/language/source_text.h"

enum {
    MAX_MISSING_NAMED = 50
};

typedef struct shard {
    const char *folder;
    record summary;
    bool readable, joined;
} shard;

typedef struct merger {
    invocation *invocation;
    record *total;
    shard *shards;
    uint32_t count;
} merger;

static void add_problem(merger *self, const char *problem) {
    (void)complain("%s", problem);
    record_add_string(self->total, &self->total->problems, problem);
}

static void read_shard(merger *self, shard *out, const char *folder) {
    out->folder = folder;
    const char *error =
        report_read_json(&out->summary, record_printf(self->total, "%s/summary.json", folder));
    const char *command = out->summary.command != NULL ? out->summary.command : "?";
    if (error == NULL && (strcmp(command, "fuzz") != 0 || out->summary.revision == NULL)) {
        error =
            record_printf(self->total, "%s is the output of `%s`, not of a shard of `fuzz`", folder, command);
    }
    out->readable = error == NULL;
    if (error != NULL) {
        add_problem(self, error);
    }
}

static uint64_t shard_count(const record *summary) {
    return summary->shards > 0 ? summary->shards : 1;
}

static const char *or_none(const char *value) {
    return value != NULL && value[0] != '\0' ? value : "none";
}

// How `other` differs from `model` in what shards must share, or NULL.
static const char *find_mismatch(record *owner, record *model, record *other) {
    const char *const traits[][3] = {{"revision", model->revision, other->revision},
                                     {"target", model->target, other->target},
                                     {"flags", model->options, other->options},
                                     {"input files", describe_origin(model), describe_origin(other)},
                                     {"first seed", model->first_seed, other->first_seed},
                                     {"number of seeds", record_printf(owner, "%" PRIu64, model->seeds),
                                      record_printf(owner, "%" PRIu64, other->seeds)},
                                     {"number of shards",
                                      record_printf(owner, "%" PRIu64, shard_count(model)),
                                      record_printf(owner, "%" PRIu64, shard_count(other))}};
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        if (strcmp(or_none(traits[i][1]), or_none(traits[i][2])) != 0) {
            return record_printf(owner, "%s: %s, not %s", traits[i][0], or_none(traits[i][2]),
                                 or_none(traits[i][1]));
        }
    }
    return NULL;
}

// The shard that most others agree with, so that the odd one out gets the blame. NULL if none is readable.
static shard *choose_model(merger *self) {
    shard *model = NULL;
    uint32_t lead = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        shard *each = &self->shards[i];
        if (!each->readable) {
            continue;
        }
        if (lead == 0) {
            model = each;
        }
        lead = find_mismatch(self->total, &model->summary, &each->summary) == NULL ? lead + 1 : lead - 1;
    }
    return model;
}

static const shard *find_joined(const merger *self, uint64_t number) {
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->shards[i].joined && self->shards[i].summary.shard == number) {
            return &self->shards[i];
        }
    }
    return NULL;
}

static void admit(merger *self, shard *model, shard *each) {
    record *total = self->total;
    const char *name = record_printf(total, "shard %" PRIu64 "/%" PRIu64 " in %s", each->summary.shard,
                                     shard_count(&each->summary), each->folder);
    const char *mismatch = find_mismatch(total, &model->summary, &each->summary);
    const shard *twin = find_joined(self, each->summary.shard);
    if (mismatch != NULL) {
        add_problem(self,
                    record_printf(total, "%s is mismatched, and was left out: it differs from %s in its %s",
                                  name, model->folder, mismatch));
    } else if (twin != NULL) {
        add_problem(
            self, record_printf(total, "%s is doubled, and was left out: %s has it too", name, twin->folder));
    } else {
        each->joined = true;
        if (each->summary.interrupted) {
            add_problem(self, record_printf(total, "%s was interrupted", name));
        } else if (each->summary.problems.count > 0) {
            add_problem(self,
                        record_printf(total, "%s did not finish: %s", name, each->summary.problems.at[0]));
        }
    }
}

static void name_missing(merger *self, uint64_t shards) {
    uint32_t named = 0;
    for (uint64_t number = 0; number < shards; number++) {
        if (find_joined(self, number) != NULL) {
            continue;
        }
        if (named++ == MAX_MISSING_NAMED) {
            add_problem(self, "more shards are missing");
            return;
        }
        add_problem(self,
                    record_printf(self->total, "shard %" PRIu64 "/%" PRIu64 " is missing", number, shards));
    }
}

static void copy_strings(record *owner, record_strings *out, const record_strings *source) {
    out->count = 0;
    for (uint32_t i = 0; i < source->count; i++) {
        record_add_string(owner, out, source->at[i]);
    }
}

static void describe_campaign(record *total, const record *model) {
    total->revision = record_keep(total, model->revision);
    total->target = record_keep(total, model->target);
    total->plant = record_keep(total, model->plant);
    total->options = record_keep(total, model->options);
    total->first_seed = record_keep(total, model->first_seed);
    total->seeds = model->seeds;
    for (uint32_t i = 0; i < model->inputs.count; i++) {
        record_input input = model->inputs.at[i];
        input.role = record_keep(total, input.role);
        input.path = record_keep(total, input.path);
        *RECORD_ADD(total, total->inputs) = input;
    }
    copy_strings(total, &total->unchecked, &model->unchecked);
    copy_strings(total, &total->verbs_never_run, &model->verbs_never_run);
    copy_strings(total, &total->skipped_checks, &model->skipped_checks);
    copy_strings(total, &total->skipped_oracles, &model->skipped_oracles);
}

// The shard's folder may have moved since it was written, so its files are looked for by name.
static record_failure adopt_failure(record *total, const shard *from, record_failure report) {
    const char **strings[] = {&report.seed,   &report.oracle,   &report.signature,        &report.message,
                              &report.cause,  &report.player,   &report.inventory,        &report.item,
                              &report.file,   &report.scenario, &report.reproducer,       &report.replay,
                              &report.detail, &report.log,      &report.replay_reproducer};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        *strings[i] = record_keep(total, *strings[i]);
    }
    report.oracle = or_none(report.oracle);
    report.signature = or_none(report.signature);
    report.cause = report.cause != NULL ? report.cause : report.signature;
    const char **files[] = {&report.whole_run, &report.scenario};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (*files[i] != NULL) {
            *files[i] = record_printf(total, "%s/%s", from->folder, file_name(*files[i]));
        }
    }
    return report;
}

static void join_failure(record *total, record_failure report) {
    record_failure *group = find_group(total, report.cause);
    if (group == NULL) {
        *RECORD_ADD(total, total->failures) = report;
        return;
    }
    uint64_t count = group->count + report.count;
    if (is_better_reproducer(&report, group)) {
        *group = report;
    }
    group->count = count;
}

static void join_known(record *total, const record_known *known) {
    for (uint32_t i = 0; i < total->known.count; i++) {
        if (strcmp(or_none(total->known.at[i].scenario), or_none(known->scenario)) == 0) {
            total->known.at[i].runs += known->runs;
            return;
        }
    }
    record_known copy = {record_keep(total, known->scenario), record_keep(total, known->signature),
                         record_keep(total, known->reason), known->runs};
    *RECORD_ADD(total, total->known) = copy;
}

static void join(record *total, const shard *each) {
    const record *summary = &each->summary;
    record_add_totals(total, summary);
    total->digest += summary->digest;
    total->elapsed_ms = summary->elapsed_ms > total->elapsed_ms ? summary->elapsed_ms : total->elapsed_ms;
    for (uint32_t i = 0; i < summary->failures.count; i++) {
        join_failure(total, adopt_failure(total, each, summary->failures.at[i]));
    }
    for (uint32_t i = 0; i < summary->known.count; i++) {
        join_known(total, &summary->known.at[i]);
    }
    for (uint32_t i = 0; i < summary->warnings.count; i++) {
        const char *warning = record_printf(total, "%s: %s", each->folder, summary->warnings.at[i]);
        *RECORD_ADD(total, total->warnings) = warning;
    }
}

static const char *page_beside(record *owner, const char *path) {
    bool has_one = path != NULL && has_suffix(path, ".scn");
    return has_one ? record_printf(owner, "%.*s.html", (int)(strlen(path) - strlen(".scn")), path) : NULL;
}

// NULL if it can't be read.
static const char *contents_of(record *owner, const char *path) {
    text contents = {0};
    text error = {0};
    bool readable = path != NULL && source_read(&contents, path, MAX_FILE_BYTES, &error);
    const char *kept = readable ? record_keep(owner, text_string(&contents)) : NULL;
    text_free(&contents);
    text_free(&error);
    return kept;
}

// The shard's page comes too, since without the game a merge can't make one that shows the run.
static void copy_files(invocation *self, record_failure *report) {
    record scratch = {0};
    const char *stem =
        record_printf(&scratch, "%s-%s", file_name(report->oracle), file_name(or_none(report->seed)));
    const char *page = contents_of(&scratch, page_beside(&scratch, report->scenario));
    const char *whole = contents_of(&scratch, report->whole_run);
    if (report->reproducer != NULL) {
        const char *in_shard = report->scenario;
        report->scenario = output_keep(&self->output, stem, ".scn", report->reproducer);
        report->replay_reproducer =
            replay_of_copy(&self->record, report->replay_reproducer, in_shard, report->scenario);
        report->file = report->scenario;
    }
    if (page != NULL && report->scenario != NULL) {
        (void)output_replace(&self->output, file_name(page_beside(&scratch, report->scenario)), page,
                             strlen(page));
    }
    report->whole_run = whole != NULL ? output_keep(&self->output, stem, ".whole.scn", whole) : NULL;
    record_free(&scratch);
}

bool merge_shards(invocation *self, char *const *folders, uint32_t count) {
    merger state = {self, &self->record, must_calloc(count, sizeof(shard)), count};
    for (uint32_t i = 0; i < count; i++) {
        read_shard(&state, &state.shards[i], folders[i]);
    }
    shard *model = choose_model(&state);
    if (model != NULL) {
        describe_campaign(state.total, &model->summary);
        for (uint32_t i = 0; i < count; i++) {
            if (state.shards[i].readable) {
                admit(&state, model, &state.shards[i]);
            }
            if (state.shards[i].joined) {
                join(state.total, &state.shards[i]);
            }
        }
        name_missing(&state, shard_count(&model->summary));
    }
    for (uint32_t i = 0; i < state.total->failures.count; i++) {
        copy_files(self, &state.total->failures.at[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        record_free(&state.shards[i].summary);
    }
    free(state.shards);
    return model != NULL;
}
