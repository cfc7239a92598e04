#include "core/items/shared.h"

#include "core/items/runtime.h"

void *shared_create(store *self, size_t size) {
    shared *head = pool_take(&self->heap, size);
    if (head != NULL) {
        *head = (shared){.next_unused = self->unused, .listed = true};
        self->unused = head;
    }
    return head;
}

bool blob_create(store *self, const void *bytes, size_t size, blob_data **out) {
    blob_data *blob = size > 0 ? shared_create(self, sizeof(blob_data) + size) : NULL;
    if (blob != NULL) {
        *blob = (blob_data){.head = blob->head};
        blob->head.size = (uint16_t)size;
        memcpy(blob->bytes, bytes, size);
    }
    *out = blob;
    return blob != NULL || size == 0;
}

bool blobs_equal(const blob_data *a, const blob_data *b) {
    return a == b || spans_equal(blob_span(a), blob_span(b));
}

void store_sweep(store *self) {
    while (self->unused != NULL) {
        shared *head = self->unused;
        self->unused = head->next_unused;
        head->listed = false;
        if (head->references > 0) {
            continue;
        }
        if (head->is_runtime) {
            runtime_finish((stash_runtime *)head);
        }
        pool_give(&self->heap, head,
                  head->is_runtime ? sizeof(stash_runtime) : sizeof(blob_data) + head->size);
    }
}
