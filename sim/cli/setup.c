// Turns the flags that shape runs into a runner, a generator and the record's account of them.
#include "sim/cli/setup.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "reports/reports.h"
#include "sim/campaign/publish.h"
#include "sim/campaign/recording/recording.h"
#include "sim/campaign/scenario_files.h"
#include "sim/campaign/unchecked.h"
#include "sim/cli/defects.h"
#include "sim/cli/revision.h"
#include "sim/cli/skips.h"
#include "sim/engine/tracer.h"
#include "sim/language/language.h"
#include "sim/language/source_text.h"
#include "sim/language/tables/item_table.h"
#include "sim/oracles/all.h"
#include "sim/os/system.h"
#include "sim/search/generator/verb_list.h"
#include "sim/targets/library/install.h"

// The given flags among `chosen`, as shell words.
static const char *repeat_flags(record *owner, const command_line *line, uint64_t chosen) {
    text words = {0};
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        const flag_value *value = &line->flags[id];
        bool listed = flag_table[id].kind == VALUE_TEXTS;
        uint32_t uses = listed ? value->texts.count : value->given;
        for (uint32_t i = 0; has_flag(chosen, id) && i < uses; i++) {
            text_printf(&words, "%s--%s", words.length > 0 ? " " : "", flag_table[id].name);
            if (flag_table[id].kind != VALUE_NONE) {
                text_printf(&words, " %s", shell_quote(owner, listed ? value->texts.at[i] : value->text));
            }
        }
    }
    const char *kept = record_keep(owner, text_string(&words));
    text_free(&words);
    return kept;
}

static bool read_verbs(const command_line *line, flag_id id, verb_set *verbs) {
    text problem = {0};
    bool known = true;
    for (uint32_t i = 0; known && i < line->flags[id].texts.count; i++) {
        known = read_verb_list(line->flags[id].texts.at[i], verbs, &problem);
    }
    if (!known) {
        (void)complain("--%s has %s", flag_table[id].name, text_string(&problem));
    }
    text_free(&problem);
    return known;
}

// The digest is of what the file means, so that other line ends or comments don't count as a difference.
static void note_input(record *owner, flag_id id, const char *path, const scenario *contents) {
    scenario bare = *contents;
    bare.comment = NULL;
    text printed = {0};
    scenario_print(&printed, &bare);
    record_input input = {flag_table[id].name, path, XXH64(text_string(&printed), printed.length, 0)};
    *RECORD_ADD(owner, owner->inputs) = input;
    text_free(&printed);
}

// The first few are inputs of their own, so that --origin can name the one that changed. The rest make one.
static void note_files(record *owner, flag_id id, const char *const *paths, uint32_t count) {
    const uint32_t most_inputs = 5;
    for (uint32_t i = 0; i < count; i++) {
        if (i < most_inputs) {
            bool has_rest = i + 1 == most_inputs && count > most_inputs;
            const char *path = has_rest ? record_printf(owner, "%s (with %u more)", paths[i], count - i - 1)
                                        : record_keep(owner, paths[i]);
            *RECORD_ADD(owner, owner->inputs) = (record_input){flag_table[id].name, path, 0};
        }
        uint64_t *digest = &owner->inputs.at[owner->inputs.count - 1].digest;
        text bytes = {0};
        text unwanted = {0};
        if (kind_of_file(paths[i]) == FILE_REGULAR &&
            source_read(&bytes, paths[i], (size_t)1 << 30, &unwanted)) {
            *digest = XXH64(bytes.bytes, bytes.length, *digest);
        } else {
            record_add_string(
                owner, &owner->warnings,
                record_printf(owner, "--origin can't cover %s, which is no file that can be read", paths[i]));
        }
        text_free(&bytes);
        text_free(&unwanted);
    }
}

bool load_item_table(scenario *out, const char *path, const command_line *line) {
    const flag_value *mappings = &line->flags[FLAG_MAP];
    text notes = {0};
    text error = {0};
    bool loaded = item_table_load(out, path, mappings->texts.at, mappings->texts.count, &notes, &error);
    (void)fputs(text_string(&notes), stderr);
    if (!loaded) {
        (void)fprintf(stderr, "%s\n", text_string(&error));
    }
    text_free(&notes);
    text_free(&error);
    return loaded;
}

static bool load_inputs(setup *inputs, record *owner, const command_line *line) {
    const char *items = line->flags[FLAG_ITEMS].text;
    flag_id world_flag = line->flags[FLAG_FROM].given ? FLAG_FROM : FLAG_WORLD;
    const char *world = line->flags[world_flag].text;
    note_files(owner, FLAG_GAME, &line->flags[FLAG_GAME].text, line->flags[FLAG_GAME].given);
    note_files(owner, FLAG_EXEC, process_files().at, process_files().count);
    if (items != NULL) {
        if (!load_item_table(&inputs->items, items, line)) {
            return false;
        }
        inputs->generator.items = &inputs->items;
        note_input(owner, FLAG_ITEMS, items, &inputs->items);
        bool any_stacks = false;
        for (uint32_t i = 1; i < inputs->items.items.count; i++) {
            any_stacks |= inputs->items.items.at[i].max_stack > 1;
        }
        if (!any_stacks) {
            record_add_string(
                owner, &owner->warnings,
                record_printf(owner,
                              "nothing in %s stacks, so no merge or split of its items is tested; "
                              "if some should, name the column with --map stack=COLUMN",
                              items));
        }
    }
    if (world != NULL) {
        if (!load_scenario_file(&inputs->world, world)) {
            return false;
        }
        warn_if_found_in_game(owner, &inputs->world);
        inputs->generator.world = &inputs->world;
        inputs->generator.keep_steps = world_flag == FLAG_FROM;
        note_input(owner, world_flag, world, &inputs->world);
        if (items == NULL && inputs->world.items.count <= 1) {
            const char *warning = record_printf(
                owner, "%s declares no items, so every inventory stays empty; declare some, or pass --items",
                world);
            *RECORD_ADD(owner, owner->warnings) = warning;
        }
    }
    return true;
}

static const char *find_conflict(const command_line *line) {
    const flag_value *flags = line->flags;
    if (flags[FLAG_WORLD].given && flags[FLAG_FROM].given) {
        return "--world and --from each give the world; use one of them";
    }
    if (flags[FLAG_PLAYERS].given &&
        (flags[FLAG_WORLD].given || flags[FLAG_FROM].given || installed_target()->world != NULL)) {
        return "--players is for random worlds; this one declares its players";
    }
    if (flags[FLAG_MAP].given && !flags[FLAG_ITEMS].given) {
        return "--map needs --items";
    }
    if (flags[FLAG_PLANT].given && installed_target()->game != NULL && installed_target()->library != NULL) {
        return "--plant puts a bug into libstash, which is not the target";
    }
    if (flags[FLAG_REQUIRE_PROBES].given && !target_can(installed_target(), HAS_PROBES) &&
        game_probes().count == 0) {
        return "--require-probes needs a target that has probes, and this one has none";
    }
    return NULL;
}

// A debugger takes the trap first and never passes it on, so this runs only without one. The trap is
// raised by our own code, between library calls, so it is safe to print.
static void on_trap_without_debugger(int number) {
    (void)number;
    stashsim_dump();
    (void)complain(
        "--debug trapped here, but no debugger is attached; try `gdb -ex run --args stashsim ...`");
    trap_to_debugger();
}

static void begin_record(invocation *self, const command_line *line) {
    record *owner = &self->record;
    owner->revision = stashsim_revision;
    owner->target = installed_target()->name;
    owner->plant = line->flags[FLAG_PLANT].text;
    owner->options = repeat_flags(owner, line, GENERATOR_FLAGS | TARGET_FLAGS);
    self->target_flags = repeat_flags(owner, line, TARGET_FLAGS);
}

// Random runs go by neither the file's warnings nor its expectations, so it runs once as it is written.
static void rehearse(invocation *self, const scenario *opening) {
    record *owner = &self->record;
    scenario steps = {0};
    scenario_copy(&steps, opening);
    text warnings = {0};
    isolated_job job = {.run = self->run,
                        .world = &steps,
                        .options = {.warnings = &warnings, .more_follows = true},
                        .hang_ms = self->hang_ms};
    run_result result;
    isolated_run(&job, &result);
    const failure *how = &result.failure;
    if (how->failed && how->oracle == ORACLE_EXPECTATION) {
        text_printf(&warnings, "%s:%u: %s; --from goes on regardless\n", opening->path, how->line,
                    how->message);
    }
    add_new_lines(owner, &owner->warnings, &warnings);
    text_free(&warnings);
    scenario_free(&steps);
}

bool setup_begin(setup *inputs, invocation *self, const command_line *line) {
    const flag_value *flags = line->flags;
    const char *conflict = find_conflict(line);
    if (conflict != NULL) {
        (void)complain("%s", conflict);
        return false;
    }
    begin_record(self, line);
    if (strcmp(self->record.command, "merge") != 0) {
        warn_if_folder_has_game(&self->record);
    }
    publish_if_given_up(self);
    generator_options *options = &inputs->generator;
    *options = (generator_options){.players = (uint32_t)flags[FLAG_PLAYERS].number,
                                   .actions = (uint32_t)flags[FLAG_ACTIONS].number,
                                   .target = installed_target()};
    if (!plant_defects(flags[FLAG_PLANT].text) || !read_verbs(line, FLAG_FOCUS, &options->focus) ||
        !read_verbs(line, FLAG_WITHOUT, &options->without) || !load_inputs(inputs, &self->record, line)) {
        return false;
    }
    for (uint32_t verb = 0; generator_verb_name(verb) != NULL; verb++) {
        if (options->focus.has[verb] && options->without.has[verb]) {
            (void)complain("'%s' is in both --focus and --without", generator_verb_name(verb));
            return false;
        }
    }
    // If it can't be made, the results can still be printed.
    if (!inputs->spares_output && !output_open(&self->output) && self->output.busy) {
        return false;
    }
    self->break_line = (uint32_t)flags[FLAG_BREAK].number;
    self->debug = flags[FLAG_DEBUG].given || self->break_line > 0;
    self->hang_ms = (uint32_t)flags[FLAG_HANG_AFTER].number;
    self->workers = self->debug || installed_target()->runs_one_at_a_time ? 0
                    : flags[FLAG_JOBS].given                              ? (uint32_t)flags[FLAG_JOBS].number
                                                                          : count_cores();
    self->run = runner_create(installed_target(), all_oracles);
    self->generator = generator_create(options);
    if (!skip_checks(self->run, &self->record, flags[FLAG_SKIP].texts.at, flags[FLAG_SKIP].texts.count)) {
        return false;
    }
    const scenario *given = options->world != NULL ? options->world : installed_target()->world;
    if (given != NULL && !flags[FLAG_FROM].given && strcmp(self->record.command, "run") != 0 &&
        strcmp(self->record.command, "explore") != 0) {
        text warnings = {0};
        warn_of_unhonoured_rules(installed_target(), given, &warnings);
        add_new_lines(&self->record, &self->record.warnings, &warnings);
        text_free(&warnings);
    }
    describe_unchecked(&self->record, installed_target());
    record_skipped_oracles(&self->record, runner_skipped_oracles(self->run));
    if (self->debug) {
        on_untaken_trap(on_trap_without_debugger);
    } else {
        inputs->catching_interrupts = true;
        catch_interrupts(true);
        if (flags[FLAG_FROM].given) {
            rehearse(self, &inputs->world);
        }
    }
    return true;
}

void setup_end(setup *inputs, invocation *self) {
    publish_if_given_up(NULL);
    if (inputs->catching_interrupts) {
        catch_interrupts(false);
    }
    if (self->run != NULL) {
        generator_destroy(self->generator);
        runner_destroy(self->run);
    }
    (void)plant_defects(NULL);
    scenario_free(&inputs->items);
    scenario_free(&inputs->world);
    record_free(&self->record);
}
