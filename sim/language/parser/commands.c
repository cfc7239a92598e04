// Reads an operation, as verbs.c describes it.
#include "sim/language/language.h"
#include "sim/language/parser/parser.h"
#include "sim/spec/game_words.h"
#include "stashsim/game.h"

void read_stack_in_holder(parser *in, step *out) {
    if (accept_mark(in, "@")) {
        out->stack.by_cell = true;
        read_cell(in, &out->stack.x, &out->stack.y);
    } else if (accept_mark(in, ":")) {
        out->command.stack = (uint32_t)read_unsigned(in, 0, UINT32_MAX);
    } else {
        fail_expected(in, "'@X,Y' or ':ID' after the inventory, to name a stack");
    }
}

static void read_subject(parser *in, step *out) {
    out->command.holder = read_inventory(in);
    if (is_mark(peek(in, 0), "@") || is_mark(peek(in, 0), ":")) {
        out->command.flags |= STASHSIM_OF_STACK;
        read_stack_in_holder(in, out);
    }
}

static uint32_t read_pickup(parser *in) {
    if (!accept_word(in, "ground")) {
        fail_expected(in, "a pickup, such as ground:1");
    }
    require_mark(in, ":");
    return (uint32_t)read_unsigned(in, 0, UINT32_MAX);
}

static void read_amounts(parser *in, stashsim_command *out) {
    uint32_t count = 0;
    do {
        if (count == STASHSIM_MAX_AMOUNTS) {
            fail_at(in, here(in), "there are more than the limit of %d amounts", STASHSIM_MAX_AMOUNTS);
            return;
        }
        out->amounts[count].item = read_declared(in, NAME_ITEM);
        require_mark(in, "=");
        out->amounts[count++].count = (int32_t)read_integer(in, INT32_MIN, INT32_MAX);
    } while (is_mark(peek(in, 1), "=") && !is_word(peek(in, 0), "as"));
}

static void set_only_trait(parser *in, stashsim_command *out, uint16_t kind) {
    if (out->trait != TRAIT_NONE) {
        fail_at(in, last_place(in), "an add takes one trait; set more with 'trait'");
    }
    out->trait = kind;
}

static bool accept_trait_of_game(parser *in, stashsim_command *out, bool with_value) {
    bool of_stack = verb_takes(verb_in(out), ARG_NEW_TRAIT) || (out->flags & STASHSIM_OF_STACK);
    uint16_t kind = accept_game_trait(in, of_stack ? STASHSIM_ON_STACKS : STASHSIM_ON_INVENTORIES);
    if (kind == TRAIT_NONE) {
        return false;
    }
    set_only_trait(in, out, kind);
    out->value = with_value ? read_game_trait_value(in, kind) : 0;
    return true;
}

static void read_trait(parser *in, stashsim_command *out, bool with_value) {
    if (accept_trait_of_game(in, out, with_value)) {
        return;
    }
    place where = here(in);
    uint32_t seen = 0;
    int kind = with_value ? read_option(in, &trait_words, &seen) : read_keyword(in, &trait_words);
    if (kind < 0) {
        return;
    }
    bool of_stack = out->flags & STASHSIM_OF_STACK;
    if (of_stack ? kind > TRAIT_MARK : kind < TRAIT_MARK) {
        fail_at(in, where, "this is a trait of %s",
                of_stack ? "an inventory, not of a stack" : "a stack, not of an inventory");
    }
    out->trait = (uint16_t)kind;
    out->value = with_value ? read_trait_value(in, (trait_kind)kind) : 0;
}

static uint32_t read_saved_bytes(parser *in) {
    if (is_mark(peek(in, 1), "=") && accept_word(in, "hex")) {
        take(in);
        return read_hex_blob(in);
    }
    return read_file_blob(in);
}

static void read_forgery(parser *in, step *out) {
    static const char *const kinds[] = {"request", "packet"};
    static const word_list words = WORDS("kind of forgery", kinds);
    if (read_keyword(in, &words) == 1) {
        out->command.flags |= STASHSIM_WHOLE_PACKET;
    }
    out->blob = read_hex_blob(in);
}

static void read_argument(parser *in, const argument *wanted, step *out) {
    stashsim_command *command = &out->command;
    command->flags |= wanted->flags;
    if (wanted->may_be_too_high && accept_word(in, "too_high")) {
        command->value = wanted->max + 1;
        return;
    }
    switch (wanted->kind) {
    case ARG_END:
    case ARG_FLAG:
        break;
    case ARG_HOLDER:
        command->holder = read_inventory(in);
        break;
    case ARG_TARGET:
        command->target = read_inventory(in);
        break;
    case ARG_STACK:
        command->holder = read_inventory(in);
        read_stack_in_holder(in, out);
        break;
    case ARG_SUBJECT:
        read_subject(in, out);
        break;
    case ARG_PICKUP:
        command->stack = read_pickup(in);
        break;
    case ARG_ITEM:
        command->item = read_declared(in, NAME_ITEM);
        break;
    case ARG_PLAYER:
        command->player = read_player(in);
        break;
    case ARG_OWNER:
        command->player = read_player_or(in, "none");
        break;
    case ARG_COUNT:
        command->count = (int32_t)read_integer(in, INT32_MIN, INT32_MAX);
        break;
    case ARG_CELL:
        read_cell(in, &command->x, &command->y);
        break;
    case ARG_POSITION:
        read_position(in, &command->x, &command->y);
        break;
    case ARG_GRID:
    case ARG_SLOTS:
        read_size(in, wanted->kind == ARG_SLOTS, INT32_MIN, INT32_MAX, &command->x, &command->y);
        break;
    case ARG_NUMBER:
        command->value = read_integer(in, wanted->min, wanted->max);
        break;
    case ARG_THOUSANDTHS:
        command->value = read_thousandths(in, wanted->max);
        break;
    case ARG_SAVE_SLOT:
        command->value = read_save_slot(in);
        break;
    case ARG_PRESET:
        command->value = read_declared(in, NAME_PRESET);
        break;
    case ARG_TRIGGER:
        command->value = read_declared(in, NAME_TRIGGER);
        break;
    case ARG_ENDING:
        command->value = read_keyword(in, &ending_words);
        break;
    case ARG_RECIPE:
        command->value = read_declared(in, NAME_RECIPE);
        break;
    case ARG_NEW_NAME:
        command->target = read_container_name(in, out);
        break;
    case ARG_CHANCE:
        if (game_chances().count == 0) {
            fail_at(in, here(in), "the game has no `chances`; is --game or --exec missing?");
        }
        command->value =
            read_keyword(in, &(word_list){"chance of the game's", game_chances().at, game_chances().count});
        break;
    case ARG_TORN:
        command->count = (int32_t)read_percentage(in, 1, 999);
        break;
    case ARG_AMOUNTS:
    case ARG_CHANGES:
        read_amounts(in, command);
        break;
    case ARG_TRAIT:
    case ARG_TRAIT_KIND:
        read_trait(in, command, wanted->kind == ARG_TRAIT);
        break;
    case ARG_NEW_TRAIT:
        set_only_trait(in, command, (uint16_t)wanted->min);
        command->value = read_trait_value(in, (trait_kind)wanted->min);
        break;
    case ARG_SAVED_BYTES:
        out->blob = read_saved_bytes(in);
        break;
    case ARG_FORGERY:
        read_forgery(in, out);
        break;
    }
}

static void read_claim(parser *in, place where, stashsim_command *out) {
    if (out->who == STASHSIM_SERVER) {
        fail_at(in, where, "as= forges the sender of a player's request, and this is none");
    } else if (out->claims != 0) {
        fail_at(in, where, "'as=' is given twice");
    }
    out->claims = read_player(in);
}

static void check_option(parser *in, place where, const verb_info *verb, int number, uint32_t seen,
                         uint16_t who) {
    const argument *option = &verb->arguments[number];
    if (option->server_only && who != STASHSIM_SERVER) {
        fail_at(in, where, "only the server may give '%s'", option->keyword);
    }
    for (int i = 0; i < MAX_ARGUMENTS; i++) {
        const argument *other = &verb->arguments[i];
        if (i != number && (seen >> i & 1) && (other->flags & (option->flags | option->excludes))) {
            fail_at(in, where, "'%s' can't go with '%s'", option->keyword, other->keyword);
        }
    }
}

// Appends how the verb is written, such as "remove STACK [count=N] [dry]".
static void put_verb_form(text *out, const verb_info *verb) {
    // clang-format off
    static const char *const forms[ARG_FORGERY + 1] = {
        [ARG_FLAG] = "", [ARG_HOLDER] = "INV", [ARG_TARGET] = "INV", [ARG_STACK] = "INV@X,Y",
        [ARG_SUBJECT] = "INV[@X,Y]", [ARG_PICKUP] = "ground:N", [ARG_ITEM] = "ITEM", [ARG_PLAYER] = "PLAYER",
        [ARG_OWNER] = "PLAYER|none", [ARG_CELL] = "X,Y", [ARG_POSITION] = "X,Y", [ARG_GRID] = "WxH",
        [ARG_SAVE_SLOT] = "SLOT", [ARG_PRESET] = "PRESET", [ARG_TRIGGER] = "TRIGGER", [ARG_ENDING] = "REASON",
        [ARG_RECIPE] = "RECIPE", [ARG_NEW_NAME] = "NAME", [ARG_CHANCE] = "NAME", [ARG_TORN] = "N%",
        [ARG_AMOUNTS] = "ITEM=N...", [ARG_CHANGES] = "ITEM=+N...", [ARG_TRAIT] = "TRAIT[=VALUE]",
        [ARG_TRAIT_KIND] = "TRAIT", [ARG_SAVED_BYTES] = "FILE", [ARG_FORGERY] = "request|packet HEX"};
    // clang-format on
    text_put(out, verb_spelling(verb));
    for (const argument *each = verb->arguments; each->kind != ARG_END; each++) {
        const char *keyword = each->keyword != NULL ? each->keyword : "";
        bool has_value = each->keyword == NULL || strchr(keyword, '=') != NULL;
        const char *form = !has_value ? "" : forms[each->kind] != NULL ? forms[each->kind] : "N";
        bool is_optional = each->kind != ARG_PLAYER && (each->keyword != NULL || each->flags != 0);
        text_printf(out, is_optional ? " [%s%s]" : " %s%s", keyword, form);
    }
}

// A number has no keyword to be near, so the whole form of the verb is the answer.
static void refuse_number(parser *in, const verb_info *verb) {
    text form = {0};
    put_verb_form(&form, verb);
    fail_at(in, here(in), "'%s' takes no number here; it is written `%s`", verb_spelling(verb),
            text_string(&form));
    text_free(&form);
}

static void read_options(parser *in, const verb_info *verb, step *out) {
    const char *keywords[MAX_ARGUMENTS + 1] = {[MAX_ARGUMENTS] = "as="};
    for (uint32_t i = 0; i < MAX_ARGUMENTS; i++) {
        keywords[i] = verb->arguments[i].keyword;
    }
    const word_list words = WORDS("option", keywords);
    uint32_t seen = 0;
    while (!at_end(in) && !is_mark(peek(in, 0), "->")) {
        if (verb_takes(verb_in(&out->command), ARG_NEW_TRAIT) &&
            accept_trait_of_game(in, &out->command, true)) {
            continue;
        }
        place where = here(in);
        if (find_keyword(&words, peek(in, 0)->text) < 0 && peek(in, 0)->kind == TOKEN_WORD &&
            find_keyword(result_words(), peek(in, 0)->text) >= 0) {
            fail_expected(in, "'->' before the result");
        }
        if (at_number(in)) {
            refuse_number(in, verb);
        }
        int number = read_option(in, &words, &seen);
        if (number == MAX_ARGUMENTS) {
            read_claim(in, where, &out->command);
        } else if (number >= 0) {
            check_option(in, where, verb, number, seen, out->command.who);
            read_argument(in, &verb->arguments[number], out);
        }
    }
}

static void read_verdict(parser *in, step *out) {
    enum {
        VERDICT_ADDED,
        VERDICT_COUNT,
        VERDICT_AS
    };
    static const char *const options[] = {"added=", "count=", "as="};
    static const word_list words = WORDS("option", options);
    out->verdict.checked = true;
    out->verdict.result = (stashsim_result)read_keyword(in, result_words());
    uint32_t seen = 0;
    while (!at_end(in)) {
        place where = here(in);
        if (read_option(in, &words, &seen) == VERDICT_AS) {
            read_claim(in, where, &out->command);
        } else if (out->verdict.has_count) {
            fail_at(in, where, "give added= or count=, not both");
        } else {
            out->verdict.has_count = true;
            out->verdict.count = read_integer(in, 0, INT64_MAX);
        }
    }
}

static const char *sayable_name(uint32_t verb) {
    bool is_sayable = verb_numbered(verb)->speaker != BY_TARGET && verb_name(verb) != NULL;
    return is_sayable ? verb_spelling(verb_numbered(verb)) : NULL;
}

// The first from that number on, or 0.
static uint32_t verb_spelt(const token *word, uint32_t first) {
    int initial = word->text[0] | ' ';
    for (uint32_t verb = first; verb < VERB_LIMIT; verb++) {
        const char *spelling = verb_spelling(verb_numbered(verb));
        if (spelling != NULL && (spelling[0] | ' ') == initial && sayable_name(verb) != NULL &&
            is_word(word, spelling)) {
            return verb;
        }
    }
    return 0;
}

// Of two with one spelling, the later is the server's.
static int read_verb(parser *in, uint16_t who) {
    const token *word = peek(in, 0);
    uint32_t found = verb_spelt(word, 1);
    if (found != 0) {
        bool is_players = who == STASHSIM_SERVER && verb_numbered(found)->speaker == BY_PLAYER;
        uint32_t servers = is_players ? verb_spelt(word, found + 1) : 0;
        take(in);
        return (int)(servers != 0 ? servers : found);
    }
    // No command has the number 0, so it stands for the one verb that is none.
    const char *names[VERB_LIMIT] = {"stall"};
    for (uint32_t verb = 1; verb < VERB_LIMIT; verb++) {
        names[verb] = verb_numbered(verb)->spelling == NULL ? sayable_name(verb) : NULL;
    }
    const word_list words = WORDS("verb", names);
    return read_keyword(in, &words);
}

static void refuse_in_hook(parser *in, const char *name) {
    text allowed = {0};
    for (uint32_t verb = 1; verb < VERB_LIMIT; verb++) {
        if (verb_name(verb) != NULL && (verb_numbered(verb)->traits & IN_HOOKS)) {
            text_printf(&allowed, "%s%s", allowed.length > 0 ? ", " : "", verb_name(verb));
        }
    }
    fail_at(in, last_place(in), "a hook can't run '%s', only %s", name, text_string(&allowed));
    text_free(&allowed);
}

static void check_speaker(parser *in, const verb_info *verb, uint16_t who, bool in_hook) {
    if (in_hook && (verb == NULL || (verb->traits & IN_HOOKS) == 0)) {
        refuse_in_hook(in, verb != NULL ? verb_spelling(verb) : "stall");
    } else if (verb == NULL || verb->speaker == BY_EITHER || verb->speaker == BY_AUTHORITY) {
        return;
    } else if (verb->speaker == BY_SERVER && who != STASHSIM_SERVER) {
        fail_at(in, last_place(in), "only the server can '%s'", verb->name);
    } else if (verb->speaker != BY_SERVER && who == STASHSIM_SERVER) {
        fail_at(in, last_place(in), "only a player can '%s'", verb->name);
    }
}

static void read_arguments(parser *in, const verb_info *verb, step *out) {
    for (const argument *next = verb->arguments; next->kind != ARG_END && next->keyword == NULL; next++) {
        if (next->flags == 0 || at_number(in)) {
            read_argument(in, next, out);
        }
    }
    read_options(in, verb, out);
    const argument *player = verb_argument(verb, ARG_PLAYER);
    if (player != NULL && player->keyword != NULL && out->command.player == 0) {
        fail_at(in, here(in), "the server's '%s' needs %sPLAYER", verb_spelling(verb), player->keyword);
    }
}

void read_command(parser *in, uint16_t who, step *out) {
    int number = read_verb(in, who);
    const verb_info *verb = number > 0 ? verb_numbered((uint32_t)number) : NULL;
    check_speaker(in, verb, who, out->kind == STEP_HOOK);
    if (verb == NULL) {
        out->kind = STEP_STALL;
        out->player = who;
        out->ticks = (uint32_t)read_unsigned(in, 0, MAX_TICKS);
        return;
    }
    out->command.verb = (uint16_t)number;
    *(verb->speaker == ABOUT_PLAYER ? &out->command.player : &out->command.who) = who;
    read_arguments(in, verb, out);
    if (out->kind == STEP_COMMAND && accept_mark(in, "->")) {
        read_verdict(in, out);
    }
}
