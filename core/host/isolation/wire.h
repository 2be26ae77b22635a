/* Messages between perfreport and a child that runs a plugin. Both are the same program, so plain
 * values travel as their bytes. Each call writes or reads as the wire does, so that one function
 * describes a message for both sides. A reader trusts nothing: the plugin may have overwritten the
 * child's memory. */
#ifndef HOST_ISOLATION_WIRE_H
#define HOST_ISOLATION_WIRE_H

#include "base/memory.h"

typedef enum MessageKind {
    MESSAGE_NONE,
    /* To the child, which does one of these and ends. */
    MESSAGE_DESCRIBE,
    MESSAGE_PROBE,
    MESSAGE_READ,
    /* From it. */
    MESSAGE_CLAIM,
    MESSAGE_TABLE,
    MESSAGE_ROWS,
    MESSAGE_PRINT,
    MESSAGE_DONE,
    MESSAGE_KIND_COUNT
} MessageKind;

typedef struct MessageHead {
    uint64_t kind;
    uint64_t size; /* of what follows */
} MessageHead;

/* To write, start from all zeros. To read, set `in` and `arena`. */
typedef struct Wire {
    PrBuffer out;
    PrText in;
    PrArena *arena;
    bool is_broken; /* from then on, zeros are read */
} Wire;

static inline bool wire_is_reading(const Wire *wire)
{
    return wire->arena != NULL;
}

/* When writing, none of these changes what it is given. */
void wire_bytes(Wire *wire, void *bytes, size_t size);
#define WIRE_PLAIN(wire, value) wire_bytes(wire, &(value), sizeof(value))
void wire_flag(Wire *wire, bool *flag);
/* May be NULL. What is read lasts as long as the process. */
void wire_text(Wire *wire, const char **text);
/* What is read is borrowed from the message. */
void wire_view(Wire *wire, PrText *text);
/* Carries the count, and returns the array whose items are to be carried next. `member` points to
 * the array's pointer, which a reader sets to zeroed items, with one more at the end. */
void *wire_list(Wire *wire, void *member, size_t *count, size_t size);
void wire_texts(Wire *wire, void *member, size_t *count);

/* Sends what was written and empties the wire. False if the other side is gone. */
bool wire_send(Wire *wire, MessageKind kind, int socket);

#endif
