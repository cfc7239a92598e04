// `stashsim merge`.
#include "sim/campaign/merge.h"
#include "sim/campaign/illustration.h"

#include "sim/campaign/campaign.h"
#include "sim/campaign/publish.h"
#include "sim/cli/commands.h"
#include "sim/cli/defects.h"
#include "sim/cli/revision.h"
#include "sim/cli/skips.h"

bool merge_spares_its_input(const invocation *self, const command_line *line) {
    for (uint32_t i = 0; i < line->operand_count; i++) {
        if (is_same_file(line->operands[i], self->output.folder)) {
            (void)complain("merging would overwrite the reports in %s; choose another --out",
                           line->operands[i]);
            return false;
        }
    }
    return true;
}

int command_merge(invocation *self, const command_line *line) {
    const char *own_target = self->record.target;
    if (!merge_shards(self, line->operands, line->operand_count)) {
        return STATUS_BAD_USAGE;
    }
    const record *total = &self->record;
    if (line->flags[FLAG_REQUIRE_PROBES].given && total->problems.count == 0) {
        if (total->probes.count == 0 && total->failures.count == 0) {
            (void)complain("--require-probes needs shards that counted probes, and these counted none");
            return STATUS_BAD_USAGE;
        }
        require_probes(&self->record);
    }
    // Timelines are made by running the reproducers, which takes the code that the shards ran.
    bool same_code = strcmp(total->revision, stashsim_revision) == 0 && total->target != NULL &&
                     strcmp(total->target, own_target) == 0;
    record scratch = {0};
    if (same_code && plant_defects(total->plant) &&
        skip_checks(self->run, &scratch, total->skipped_checks.at, total->skipped_checks.count)) {
        illustrate_merged_reproducers(self);
    }
    record_free(&scratch);
    return publish(self);
}
