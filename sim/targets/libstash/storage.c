// Keeps save slots and checkpoints on the simulated disk, and checks what loads report.
#include <stdio.h>

#include "sim/support/mix.h"
#include "sim/targets/libstash/adapter.h"
#include "sim/targets/libstash/spoiling.h"

typedef struct file_name {
    char text[32];
} file_name;

static file_name slot_name(int64_t slot) {
    file_name name;
    (void)snprintf(name.text, sizeof name.text, "save%u", (unsigned)slot);
    return name;
}

stash_result adapter_save(stash_adapter *self, const stashsim_command *command) {
    stashsim_host *host = &self->host->base;
    stash_inventory handle = handle_of_holder(self, adapter_server(self), command->holder);
    size_t size = stash_save(adapter_server(self), handle, self->scratch.at, self->scratch.capacity);
    if (size == 0) {
        return STASH_INVALID_TARGET;
    }
    if (size > self->scratch.capacity) {
        ARRAY_RESERVE(self->scratch, (uint32_t)size);
        stash_save(adapter_server(self), handle, self->scratch.at, size);
    }
    return host->write_file(host, slot_name(command->value).text, self->scratch.at, size)
               ? STASH_SUCCESS
               : STASH_WRITE_FAILED;
}

static void require(stash_adapter *self, bool holds, const char *check, const char *message) {
    if (!holds && self->host->fail != NULL) {
        self->host->fail(self->host, ORACLE_DURABILITY, check, message);
    }
}

// It lasts until the next is made.
static span spoilt_copy(stash_adapter *self, span saved, int32_t flaw) {
    require(self, spoil_save(saved.bytes, saved.size, self->players, (uint32_t)flaw, &self->spoilt), "format",
            "libstash wrote a file that isn't in its stated format");
    return (span){(const uint8_t *)text_string(&self->spoilt), self->spoilt.length};
}

span adapter_read_save(stash_adapter *self, const stashsim_command *load) {
    span saved;
    saved.bytes = self->host->base.read_file(&self->host->base, slot_name(load->value).text, &saved.size);
    return saved.bytes != NULL && load->count != 0 && self->may_spoil ? spoilt_copy(self, saved, load->count)
                                                                      : saved;
}

static void note_skipped_stack(void *user, stash_load_note note, const char *name, int32_t count) {
    target_host *host = ((stash_adapter *)user)->host;
    if (host->import_fell_short != NULL && (note == STASH_LOAD_UNKNOWN_ITEM || note == STASH_LOAD_NO_ROOM)) {
        char how[STASH_MAX_NAME_BYTES + 64];
        (void)snprintf(how, sizeof how, "the import skipped %d of '%s', which %s", (int)count, name,
                       note == STASH_LOAD_NO_ROOM ? "found no room" : "isn't declared");
        host->import_fell_short(host, how);
    }
}

// The catalogue is the one that it was saved with, so only a key can have been taken.
static void note_own_stack(void *user, stash_load_note note, const char *name, int32_t count) {
    (void)name, (void)count;
    stash_adapter *self = user;
    require(self, note == STASH_LOAD_NEW_KEY || self->game_table != NULL, "report",
            "a load of libstash's own save reports a stack that didn't load as it was saved");
}

static stash_load_report report_for(stash_adapter *self, const stashsim_command *command) {
    stash_load_report report = stash_default_load_report();
    report.note = command->verb == STASHSIM_IMPORT ? note_skipped_stack
                  : command->count == 0            ? note_own_stack
                                                   : NULL;
    report.user = self;
    return report;
}

static void check_report(stash_adapter *self, const stash_load_report *report, stash_result result,
                         int64_t stacks) {
    require(self,
            report->loaded == stacks &&
                (report->skipped == 0 || (result == STASH_SUCCESS && report->note == note_skipped_stack)),
            "report", "the report of a load or a restart miscounts the stacks loaded or skipped");
    require(self,
            result == STASH_SUCCESS ? report->cause == NULL
                                    : report->cause != NULL || result != STASH_DAMAGED_SAVE,
            "report",
            "the report of a load or a restart has a cause for a success, or none for a damaged save");
}

stash_outcome adapter_load(stash_adapter *self, const stashsim_command *command, span bytes) {
    stash_world *world = adapter_server(self);
    stash_load_report report = report_for(self, command);
    stash_result result =
        stash_load(world, handle_of_holder(self, world, command->holder), bytes.bytes, bytes.size, &report);
    if (self->game_table == NULL) { // or its listeners may have loaded since
        check_report(self, &report, result, self->stacks_loaded);
    }
    if (command->verb == STASHSIM_IMPORT && self->host->import_fell_short != NULL && report.cause != NULL) {
        char how[160];
        (void)snprintf(how, sizeof how, "the save was refused: %s", report.cause);
        self->host->import_fell_short(self->host, how);
    }
    return (stash_outcome){.result = result, .count = report.loaded};
}

static const char *const places[] = {"checkpoint0", "checkpoint1"};

static const void *read_place(void *host, int place, size_t *size) {
    return ((stashsim_host *)host)->read_file(host, places[place], size);
}

static bool write_place(void *host, int place, const void *bytes, size_t size) {
    return ((stashsim_host *)host)->write_file(host, places[place], bytes, size);
}

static uint64_t hash_handles(const stash_world *world) {
    uint64_t hash = 0;
    for (stash_inventory each = 0; (each = stash_next_inventory(world, each)) != 0;) {
        hash = mix(hash, each);
    }
    return hash;
}

stash_result adapter_checkpoint(stash_adapter *self) {
    stash_result result =
        stash_checkpoint(adapter_server(self), &(stash_storage){read_place, write_place, self->host});
    self->saved_handles = result == STASH_SUCCESS ? hash_handles(adapter_server(self)) : self->saved_handles;
    return result;
}

static int64_t count_stacks(const stash_world *world) {
    int64_t count = 0;
    stash_view view;
    for (stash_inventory each = 0; stash_view_of(world, each = stash_next_inventory(world, each), &view);) {
        count += stash_summarize(&view).stack_count;
    }
    for (stash_stack each = {0}; stash_next_pickup(world, each.id, &each);) {
        count++;
    }
    return count;
}

static stash_result restore_from(stash_adapter *self, const stash_storage *storage,
                                 stash_load_report report) {
    stash_result result = stash_restore(adapter_server(self), storage, &report);
    check_report(self, &report, result, count_stacks(adapter_server(self)));
    return result;
}

static const void *read_copy(void *copy, int place, size_t *size) {
    *size = ((const span *)copy)->size;
    return place == 0 ? ((const span *)copy)->bytes : NULL;
}

// A restore that fails leaves the world new, so the true one can follow.
stash_result adapter_restore(stash_adapter *self, const stashsim_command *restart) {
    for (int place = 0; place < 2 && restart->count != 0 && self->may_spoil; place++) {
        span copy;
        copy.bytes = read_place(self->host, place, &copy.size);
        if (copy.bytes != NULL) {
            copy = spoilt_copy(self, copy, restart->count);
            if (restore_from(self, &(stash_storage){read_copy, NULL, &copy}, report_for(self, restart)) ==
                STASH_SUCCESS) {
                require(self, false, "damage-unnoticed",
                        "the server restarted from a spoilt copy of its checkpoint");
                return STASH_SUCCESS;
            }
        }
    }
    stash_result result =
        restore_from(self, &(stash_storage){read_place, write_place, self->host}, report_for(self, restart));
    require(self, result != STASH_SUCCESS || hash_handles(adapter_server(self)) == self->saved_handles,
            "restart", "after a restart, inventories have other handles than in the checkpoint");
    return result;
}
