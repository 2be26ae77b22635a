/* Reading what an executable plugin prints: lines of JSON, and of CSV between them. Each becomes
 * the call that a plugin in C would make. */
#ifndef HOST_EXECUTABLE_MESSAGE_READER_H
#define HOST_EXECUTABLE_MESSAGE_READER_H

#include <perfreport/source.h>

typedef struct MessageReader MessageReader;

/* `files` are those that the plugin was given, and are borrowed. */
MessageReader *message_reader_create(PrSource *source, const PrFile *files, size_t file_count);
void message_reader_destroy(MessageReader *reader);

/* `bytes` may end anywhere. Fails if they break the protocol, or say that the plugin gives up. */
bool message_reader_take(MessageReader *reader, PrText bytes, PrError *error);
/* At the end, for a last line that has no line end. */
bool message_reader_finish(MessageReader *reader, PrError *error);
/* Whether the failure is one that the plugin reported itself. */
bool message_reader_has_given_up(const MessageReader *reader);

#endif
