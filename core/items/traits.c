#include "core/items/traits.h"

#include "core/items/catalog.h"

bool traits_find(span traits, uint32_t type, stash_trait *trait) {
    stash_trait each;
    for (reader in = reader_of(traits); traits_next(&in, &each);) {
        if (each.type == type) {
            *trait = each;
            return true;
        }
    }
    return false;
}

static bool trait_is_sound(const stash_trait *trait) {
    if (trait->flags > (STASH_SERVER_ONLY | STASH_TRANSIENT)) {
        return false;
    }
    switch (trait->type) {
    case STASH_TRAIT_WEIGHT:
        return trait->value >= 0 && trait->value <= INT32_MAX;
    case STASH_TRAIT_MAX_WEIGHT:
        return trait->value >= 0;
    case STASH_TRAIT_FILTER:
        return trait->data_size % TAG_SIZE == 0 && (uint64_t)trait->value <= trait->data_size / TAG_SIZE;
    case STASH_TRAIT_DISABLED:
        return trait->data_size % DISABLED_ENTRY_SIZE == 0 &&
               trait->data_size <= MAX_DISABLED_ENTRIES * DISABLED_ENTRY_SIZE;
    default:
        return trait->type != 0 && trait->type <= STASH_TRAIT_LAST_CUSTOM;
    }
}

static void put_trait(writer *out, const stash_trait *trait) {
    put_byte(out, trait->type);
    put_byte(out, trait->flags);
    put_signed(out, trait->value);
    put_span(out, (span){trait->data, trait->data_size});
}

// The one with the lowest type above `after`; of several, the last.
static const stash_trait *next_to_set(const stash_trait *set, size_t count, uint32_t after) {
    const stash_trait *next = NULL;
    for (size_t i = 0; i < count; i++) {
        if (set[i].type > after && (next == NULL || set[i].type <= next->type)) {
            next = &set[i];
        }
    }
    return next;
}

stash_result traits_merge(const stash_catalog *catalog, span base, uint32_t cleared, const stash_trait *set,
                          size_t set_count, writer *out) {
    for (size_t i = 0; i < set_count; i++) {
        if (!trait_is_sound(&set[i]) ||
            (set[i].type > LAST_BUILT_IN_TRAIT && catalog_trait_type(catalog, set[i].type) == NULL)) {
            return STASH_INVALID_DEFINITION;
        }
    }
    reader in = reader_of(base);
    stash_trait old;
    bool has_old = traits_next(&in, &old);
    const stash_trait *next = next_to_set(set, set_count, 0);
    while (has_old || next != NULL) {
        if (has_old && (next == NULL || old.type <= next->type)) {
            if (old.type != cleared && (next == NULL || old.type != next->type)) {
                put_trait(out, &old);
            }
            has_old = traits_next(&in, &old);
        } else {
            put_trait(out, next);
            next = next_to_set(set, set_count, next->type);
        }
    }
    return writer_fits(out) ? STASH_SUCCESS : STASH_NO_SPACE;
}

void traits_write(writer *out, span traits, uint32_t without_flags) {
    uint8_t bytes[STASH_MAX_INVENTORY_TRAIT_BYTES];
    writer kept = {bytes, 0, sizeof bytes};
    stash_trait trait;
    for (reader in = reader_of(traits); traits_next(&in, &trait);) {
        if ((trait.flags & without_flags) == 0) {
            put_trait(&kept, &trait);
        }
    }
    put_span(out, (span){bytes, kept.size});
}

span traits_read(reader *in, size_t most) {
    span traits = get_span(in, most);
    reader each = reader_of(traits);
    stash_trait trait;
    for (uint32_t last = 0; traits_next(&each, &trait); last = trait.type) {
        reader_require(&each, trait.type > last && trait_is_sound(&trait));
    }
    reader_require(in, !each.failed);
    return traits;
}

uint32_t stash_tag(const char *name) {
    return (uint32_t)checksum((const uint8_t *)name, strlen(name));
}

static void put_tag(writer *out, const char *name, size_t length) {
    uint8_t tag[TAG_SIZE];
    store_le(tag, checksum((const uint8_t *)name, length), TAG_SIZE);
    put_bytes(out, tag, length > 0 ? TAG_SIZE : 0);
}

// Those of `Item.Weapon.Sword` are `Item` and `Item.Weapon`.
static void put_ancestors(writer *out, const char *name, size_t length) {
    for (size_t end = 0; end < length; end++) {
        if (name[end] == '.') {
            put_tag(out, name, end);
        }
    }
}

size_t tags_write(writer *out, const char *list, bool with_ancestors) {
    size_t start = out->size;
    for (const char *at = list; at != NULL && *at != '\0';) {
        size_t length = strcspn(at, ",");
        put_tag(out, at, length);
        put_ancestors(out, at, with_ancestors ? length : 0);
        at += length + (at[length] == ',');
    }
    return out->size - start;
}

bool tags_overlap(span a, span b) {
    for (size_t i = 0; i + TAG_SIZE <= a.size; i += TAG_SIZE) {
        for (size_t j = 0; j < b.size; j += TAG_SIZE) {
            if (memcmp(a.bytes + i, b.bytes + j, TAG_SIZE) == 0) {
                return true;
            }
        }
    }
    return false;
}

// The value is the number of required tags, and the blocked ones follow them.
stash_trait stash_make_filter(stash_filter_storage *storage, const char *required, const char *blocked) {
    writer out = {storage->bytes, 0, sizeof storage->bytes};
    int64_t required_count = (int64_t)(tags_write(&out, required, false) / TAG_SIZE);
    tags_write(&out, blocked, false);
    uint32_t type = writer_fits(&out) ? STASH_TRAIT_FILTER : 0;
    return (stash_trait){
        .type = type, .value = required_count, .data = storage->bytes, .data_size = out.size};
}

// The value is its own tag, and the data are those above it.
stash_trait stash_make_host(stash_filter_storage *storage, const char *kind) {
    writer out = {storage->bytes, 0, sizeof storage->bytes};
    put_ancestors(&out, kind, strlen(kind));
    uint32_t type = writer_fits(&out) ? STASH_TRAIT_HOST : 0;
    return (stash_trait){
        .type = type, .value = stash_tag(kind), .data = storage->bytes, .data_size = out.size};
}
