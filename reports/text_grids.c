// Draws one holder's grids, the server's and a client's, side by side.
#include <inttypes.h>

#include "reports/phrases.h"
#include "reports/terminal.h"

enum {
    MAX_ROWS = 12,
    MAX_GRID_WIDTH = 50, // in characters
    MAX_LISTED = 10,
    MAX_LETTERS = 26
};

// Two views of one holder, and the window of cells that is drawn.
typedef struct drawing {
    const terminal *to;
    const timeline *source;
    const timeline_frame *server;
    const timeline_frame *client; // NULL if no client has it
    int32_t left, top, columns, rows;
    int indent, label_width;
    uint32_t lettered[MAX_LETTERS]; // items, in order of appearance
} drawing;

const timeline_frame *last_frame(const timeline *source, uint32_t endpoint, uint32_t holder) {
    static const timeline_frame absent = {0};
    for (uint32_t i = source->frames.count; i-- > 0;) {
        if (source->frames.at[i].endpoint == endpoint && source->frames.at[i].holder == holder) {
            return &source->frames.at[i];
        }
    }
    return &absent;
}

static bool covers(const timeline_stack *stack, int32_t x, int32_t y) {
    return x >= stack->x && (int64_t)x - stack->x < stack->width && y >= stack->y &&
           (int64_t)y - stack->y < stack->height;
}

static const timeline_stack *stack_at(const timeline_frame *frame, timeline_mark mark, int32_t x, int32_t y) {
    for (uint32_t i = 0; frame != NULL && i < frame->stack_count; i++) {
        if (frame->stacks[i].mark == mark && covers(&frame->stacks[i], x, y)) {
            return &frame->stacks[i];
        }
    }
    return NULL;
}

static char letter_of(drawing *self, uint32_t item) {
    for (int i = 0; i < MAX_LETTERS; i++) {
        if (self->lettered[i] == 0 || self->lettered[i] == item) {
            self->lettered[i] = item;
            return (char)('A' + i);
        }
    }
    return '?';
}

static bool has_cell(const timeline_frame *frame, int32_t x, int32_t y) {
    return frame->present && x < frame->width && y < frame->height;
}

// Whether stacks overlap there on the server, or only one side has the cell at all.
static bool is_amiss(const drawing *self, int32_t x, int32_t y) {
    uint32_t covering = 0;
    for (uint32_t i = 0; i < self->server->stack_count; i++) {
        covering += covers(&self->server->stacks[i], x, y);
    }
    return covering > 1 ||
           (self->client != NULL && has_cell(self->client, x, y) != has_cell(self->server, x, y));
}

static void draw_cell(drawing *self, const timeline_frame *frame, int32_t x, int32_t y) {
    const timeline_stack *extra = stack_at(self->client, MARK_EXTRA, x, y);
    bool marked = extra != NULL || stack_at(self->client, MARK_MISSING, x, y) != NULL;
    const timeline_stack *stack =
        marked && frame == self->client ? extra : stack_at(self->server, MARK_NONE, x, y);
    char label[16] = ".";
    marked |= is_amiss(self, x, y);
    if (!has_cell(frame, x, y)) {
        label[0] = '\0';
        marked = false;
    } else if (stack != NULL && stack->x == x && stack->y == y) {
        snprintf(label, sizeof label, "%c%" PRId32, letter_of(self, stack->item), stack->count);
    } else if (stack != NULL) {
        label[0] = letter_of(self, stack->item);
    }
    const char *style = marked ? STYLE_BAD : stack == NULL ? STYLE_DIM : NULL;
    paint(self->to, style,
          record_printf(self->to->scratch, marked ? "[%-*s]" : " %-*s ", self->label_width, label));
}

static int widest_label(const timeline_frame *frame, int width) {
    for (uint32_t i = 0; frame != NULL && i < frame->stack_count; i++) {
        int needed = snprintf(NULL, 0, "A%" PRId32, frame->stacks[i].count);
        width = needed > width ? needed : width;
    }
    return width;
}

// The first of `shown` cells out of `size` that have `focus` near their middle.
static int32_t window_start(int32_t focus, int32_t shown, int32_t size) {
    int64_t start = (int64_t)focus - shown / 2;
    return start < 0 ? 0 : start > size - shown ? size - shown : (int32_t)start;
}

static void choose_window(drawing *self) {
    const timeline_frame *other = self->client != NULL ? self->client : self->server;
    int32_t width = self->server->width > other->width ? self->server->width : other->width;
    int32_t height = self->server->height > other->height ? self->server->height : other->height;
    self->label_width = widest_label(self->server, widest_label(self->client, 2));
    int32_t fitting = MAX_GRID_WIDTH / (self->label_width + 2);
    self->columns = width < fitting ? width : fitting;
    self->rows = height < MAX_ROWS ? height : MAX_ROWS;
    if (other->stack_count > 0) {
        self->left = window_start(other->stacks[0].x, self->columns, width);
        self->top = window_start(other->stacks[0].y, self->rows, height);
    }
    if (self->columns < width || self->rows < height) {
        fprintf(self->to->out, "%*s(cells %d,%d to %d,%d of %dx%d)\n", self->indent, "", (int)self->left,
                (int)self->top, (int)(self->left + self->columns - 1), (int)(self->top + self->rows - 1),
                (int)width, (int)height);
    }
}

const char *item_name(const timeline *source, uint32_t item) {
    return item > 0 && item < source->items.count ? source->items.at[item] : "(no such item)";
}

static const char *endpoint_name(const timeline *source, uint32_t endpoint) {
    return endpoint < source->endpoints.count ? source->endpoints.at[endpoint] : "(no such player)";
}

static void draw_grids(drawing *self) {
    FILE *out = self->to->out;
    choose_window(self);
    int grid_width = (int)self->columns * (self->label_width + 2);
    int padding = grid_width < 8 ? 8 - grid_width : 0;
    fprintf(out, "%*s %-*s", self->indent, "", self->client != NULL ? grid_width + padding + 3 : 0, "server");
    paint(self->to, NULL, self->client != NULL ? endpoint_name(self->source, self->client->endpoint) : NULL);
    for (int32_t y = self->top; y < self->top + self->rows; y++) {
        fprintf(out, "\n%*s", self->indent, "");
        for (int32_t x = self->left; x < self->left + self->columns; x++) {
            draw_cell(self, self->server, x, y);
        }
        if (self->client != NULL) {
            fprintf(out, "%*s | ", padding, "");
            for (int32_t x = self->left; x < self->left + self->columns; x++) {
                draw_cell(self, self->client, x, y);
            }
        }
    }
    for (int i = 0; i < MAX_LETTERS && self->lettered[i] != 0; i++) {
        fprintf(out, "%s%*s %c = ", i == 0 ? "\n" : ",", i == 0 ? self->indent : 0, "", 'A' + i);
        paint(self->to, NULL, item_name(self->source, self->lettered[i]));
    }
    fputc('\n', out);
}

static void list_stack(const drawing *self, const char *who, const timeline_stack *stack) {
    FILE *out = self->to->out;
    fprintf(out, "%*s", self->indent, "");
    paint(self->to, NULL, who);
    fprintf(out, " %" PRId32 " ", stack->count);
    paint(self->to, NULL, item_name(self->source, stack->item));
    fprintf(out, " at %" PRId32 ",%" PRId32 "%s (id %" PRIu32, stack->x, stack->y,
            stack->rotated ? " rotated" : "", stack->id);
    if (stack->holds != 0) {
        paint(self->to, NULL,
              joined(self->to->scratch, ", holds", " ", self->source->holders.at[stack->holds]));
    }
    if (stack->flags != 0) {
        fprintf(out, ", flags %" PRIu32, stack->flags);
    }
    if (stack->details != NULL && stack->details[0] != '\0') {
        paint(self->to, NULL, joined(self->to->scratch, "", ", ", stack->details));
    } else if (stack->data != 0) {
        fprintf(out, ", data %08" PRIx32, stack->data);
    }
    fputs(")\n", out);
}

static void list_stacks(const drawing *self, const timeline_frame *frame) {
    const char *shows = joined(self->to->scratch, endpoint_name(self->source, frame->endpoint), " ", "shows");
    uint32_t listed = 0;
    for (uint32_t i = 0; i < frame->stack_count; i++) {
        if (frame->stacks[i].mark != MARK_NOT_OWED && listed++ < MAX_LISTED) {
            list_stack(self, frame->stacks[i].mark == MARK_EXTRA ? shows : "server has", &frame->stacks[i]);
        }
    }
    if (listed > MAX_LISTED) {
        fprintf(self->to->out, "%*sand %" PRIu32 " more\n", self->indent, "", listed - MAX_LISTED);
    }
}

// What differs about the holder itself; NULL if nothing does.
static const char *holder_difference(const drawing *self) {
    const timeline_frame *server = self->server;
    const timeline_frame *client = self->client;
    if (!client->present || !client->owed) {
        return client->present ? "has it, and shouldn't" : "doesn't have it";
    }
    if (client->width != server->width || client->height != server->height) {
        return record_printf(self->to->scratch, "has it as %dx%d, not %dx%d", (int)client->width,
                             (int)client->height, (int)server->width, (int)server->height);
    }
    if (client->owner != server->owner) {
        return record_printf(self->to->scratch, "has its owner as %s, not %s",
                             client->owner == 0 ? "none" : endpoint_name(self->source, client->owner),
                             server->owner == 0 ? "none" : endpoint_name(self->source, server->owner));
    }
    if (client->data != server->data && client->details != NULL && server->details != NULL) {
        return record_printf(self->to->scratch, "has it as (%s), not (%s)", client->details, server->details);
    }
    return client->data != server->data ? "has other settings or traits for it" : NULL;
}

static bool is_subject_of_player(const timeline *source, uint32_t holder) {
    return source->player != 0 && source->has_holder && source->holder == holder;
}

// The failure's player if they have or are owed the holder, and otherwise the first who has it. Where the
// failure names both, another's view would be taken for theirs.
const timeline_frame *choose_client(const timeline *source, uint32_t holder) {
    const timeline_frame *named = last_frame(source, source->player, holder);
    if (source->player != 0 && (named->present || named->differs)) {
        return named;
    }
    for (uint32_t player = 1; player < source->endpoints.count && !is_subject_of_player(source, holder);
         player++) {
        if (last_frame(source, player, holder)->present) {
            return last_frame(source, player, holder);
        }
    }
    return NULL;
}

void write_holder(const terminal *to, const timeline *source, uint32_t holder, const char *where,
                  int indent) {
    drawing self = {
        .to = to, .source = source, .server = last_frame(source, 0, holder), .indent = indent + 2};
    self.client = choose_client(source, holder);
    bool differs = self.client != NULL && self.client->differs;
    fprintf(to->out, "\n%*s", indent, "");
    paint(to, STYLE_BOLD, source->holders.at[holder]);
    paint(to, NULL, where);
    fputs(self.server->present ? "" : ", not on the server", to->out);
    if (differs) {
        fprintf(to->out, ", different since tick %" PRIu64, self.client->since);
    }
    fputc('\n', to->out);
    if (holder != 0 && (self.server->present || self.client != NULL)) {
        draw_grids(&self);
    } else if (!differs) {
        list_stacks(&self, self.server);
    }
    if (self.client == NULL && self.server->present && is_subject_of_player(source, holder)) {
        fprintf(to->out, "%*s", self.indent, "");
        paint(to, NULL, joined(to->scratch, endpoint_name(source, source->player), " ", "has no copy of it"));
        fputc('\n', to->out);
    }
    if (differs) {
        const char *difference = holder_difference(&self);
        if (difference != NULL) {
            fprintf(to->out, "%*s", self.indent, "");
            paint(to, STYLE_BAD,
                  joined(to->scratch, endpoint_name(source, self.client->endpoint), " ", difference));
            fputc('\n', to->out);
        }
        list_stacks(&self, self.client);
    }
}
