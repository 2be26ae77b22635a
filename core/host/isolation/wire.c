#include "host/isolation/wire.h"

#include "base/buffer.h"
#include "base/intern.h"

#include <errno.h>
#include <sys/socket.h>

static PrText take(Wire *wire, size_t size)
{
    wire->is_broken = wire->is_broken || size > wire->in.size;
    PrText taken = {wire->in.data, wire->is_broken ? 0 : size};
    wire->in = pr_text_after(wire->in, taken.size);
    return taken;
}

void wire_bytes(Wire *wire, void *bytes, size_t size)
{
    if (!wire_is_reading(wire)) {
        buffer_append(&wire->out, (PrText){bytes, size});
        return;
    }
    PrText taken = take(wire, size);
    if (taken.size == size) {
        memcpy(bytes, taken.data, size);
    } else {
        memset(bytes, 0, size);
    }
}

void wire_flag(Wire *wire, bool *flag)
{
    char byte = (char)(!wire_is_reading(wire) && *flag);
    WIRE_PLAIN(wire, byte);
    if (wire_is_reading(wire)) {
        *flag = byte != 0;
    }
}

void wire_view(Wire *wire, PrText *text)
{
    WIRE_PLAIN(wire, text->size);
    if (wire_is_reading(wire)) {
        *text = take(wire, text->size);
    } else {
        buffer_append(&wire->out, *text);
    }
}

void wire_text(Wire *wire, const char **text)
{
    bool is_set = !wire_is_reading(wire) && *text != NULL;
    PrText view = pr_text_of(is_set ? *text : "");
    wire_flag(wire, &is_set);
    wire_view(wire, &view);
    if (wire_is_reading(wire)) {
        *text = is_set ? intern_path(view) : NULL;
    }
}

void *wire_list(Wire *wire, void *member, size_t *count, size_t size)
{
    void *items = NULL;
    WIRE_PLAIN(wire, *count);
    if (!wire_is_reading(wire)) {
        memcpy(&items, member, sizeof items);
        return items;
    }
    /* Every item takes at least a byte of the message. */
    if (*count > wire->in.size) {
        wire->is_broken = true;
        *count = 0;
    }
    items = arena_allocate(wire->arena, *count + 1, size);
    memcpy(member, &items, sizeof items);
    return items;
}

void wire_texts(Wire *wire, void *member, size_t *count)
{
    const char **texts = wire_list(wire, member, count, sizeof *texts);
    for (size_t i = 0; i < *count; i++) {
        wire_text(wire, &texts[i]);
        wire->is_broken = wire->is_broken || texts[i] == NULL;
    }
}

static bool send_all(int socket, PrText bytes)
{
    while (bytes.size > 0) {
        ssize_t sent = send(socket, bytes.data, bytes.size, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        bytes = pr_text_after(bytes, sent > 0 ? (size_t)sent : 0);
    }
    return true;
}

bool wire_send(Wire *wire, MessageKind kind, int socket)
{
    MessageHead head = {kind, wire->out.size};
    bool ok = send_all(socket, (PrText){(const char *)&head, sizeof head}) &&
              send_all(socket, buffer_text(&wire->out));
    buffer_clear(&wire->out);
    return ok;
}
