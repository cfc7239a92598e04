// Finds and loads scenario files. Each function that returns false has said why on standard error.
#ifndef SIM_CAMPAIGN_SCENARIO_FILES_H
#define SIM_CAMPAIGN_SCENARIO_FILES_H

#include "reports/record.h"
#include "sim/spec/scenario.h"

// Appends `path` if it is a file or "-", and otherwise the .scn files in and below it, sorted by name.
bool find_scenario_files(record *owner, const char *path, record_strings *found);
bool load_scenario_file(scenario *out, const char *path);

// Ends the comment of a scenario that we write while testing a game.
#define FOUND_IN_A_GAME " (found in a game)"

// Without its flag libstash is tested in a game's place, and passes. These warn if a game seems to be meant.
void warn_if_folder_has_game(record *owner);
void warn_if_found_in_game(record *owner, const scenario *loaded);

#endif
