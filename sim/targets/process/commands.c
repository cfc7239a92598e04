// Commands and results as words.
#include "sim/language/words.h"
#include "sim/targets/process/session.h"

// By the bit of stashsim_command.flags.
static const char *const flag_words[] = {"placed",      "rotated",     "swap",      "dry",         "thrown",
                                         "single_cell", "upright",     "torn",      "failed",      NULL,
                                         "of_stack",    "server_only", "transient", "whole_packet"};

static int64_t holder_as_said(const session *self, uint16_t holder) {
    stashsim_host *host = &self->host->base;
    uint64_t key = holder > self->world->inventory_count ? host->container_key(host, holder) : 0;
    return key != 0 ? -(int64_t)key : holder;
}

uint16_t hear_holder(const session *self, uint32_t most) {
    stashsim_host *host = &self->host->base;
    int64_t heard = hear_number(introduced.target.features & STASHSIM_HAS_CONTAINERS ? -INT64_MAX : 0, most);
    return heard >= 0 ? (uint16_t)heard : host->container_holder(host, (uint64_t)-heard);
}

void say_command(const session *self, const stashsim_command *command) {
    int64_t holder = holder_as_said(self, command->holder);
    int64_t target = holder_as_said(self, command->target);
    const int64_t numbers[] = {command->who,   holder,     target,     command->stack,  command->item,
                               command->count, command->x, command->y, command->player, command->value};
    say_word(verb_in(command)->name);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        say_number(numbers[i]);
    }
    for (size_t bit = 0; command->flags != 0 && bit < COUNT_OF(flag_words); bit++) {
        say_flag(flag_words[bit], flag_words[bit] != NULL && (command->flags >> bit & 1));
    }
    say_flag("marked", command->trait == STASHSIM_MARK);
    if (command->claims != 0) {
        say_setting("claims", command->claims);
    }
    for (size_t i = 0; i < STASHSIM_MAX_AMOUNTS && command->amounts[i].item != 0; i++) {
        say_word("amount");
        say_number(command->amounts[i].item);
        say_number(command->amounts[i].count);
    }
    if (command->data != NULL) {
        say_word("bytes");
        say_bytes(command->data, command->data_size);
    }
}

uint16_t hear_verb(void) {
    const char *names[VERB_LIMIT];
    for (uint32_t verb = 0; verb < VERB_LIMIT; verb++) {
        names[verb] = verb_numbered(verb)->traits & ARMS_FAULT ? NULL : verb_name(verb);
    }
    return (uint16_t)hear_one_of("verb", names, VERB_LIMIT);
}

// As a target reports one, it has only what a request can state.
void hear_command(const session *self, stashsim_command *out) {
    out->verb = hear_verb();
    out->who = (uint16_t)hear_number(0, UINT16_MAX);
    out->holder = hear_holder(self, UINT16_MAX);
    out->target = hear_holder(self, UINT16_MAX);
    out->stack = (uint32_t)hear_number(0, UINT32_MAX);
    out->item = (uint32_t)hear_number(0, UINT32_MAX);
    out->count = (int32_t)hear_number(INT32_MIN, INT32_MAX);
    out->x = (int32_t)hear_number(INT32_MIN, INT32_MAX);
    out->y = (int32_t)hear_number(INT32_MIN, INT32_MAX);
    out->player = (uint16_t)hear_number(0, self->world->player_count);
    out->value = hear_number(-INT64_MAX, INT64_MAX);
    while (line_has_more()) {
        out->flags |= (uint16_t)(1U << hear_one_of("flag of a command", flag_words, COUNT_OF(flag_words)));
    }
}

stashsim_result hear_result(void) {
    return (stashsim_result)hear_one_of("result", result_words()->at, RESULT_COUNT);
}
