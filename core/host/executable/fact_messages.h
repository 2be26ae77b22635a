/* The calls of <perfreport/findings.h>, as an executable plugin's messages. */
#ifndef HOST_EXECUTABLE_FACT_MESSAGES_H
#define HOST_EXECUTABLE_FACT_MESSAGES_H

#include "host/executable/message.h"

extern const MessageType FINDING_MESSAGE;
extern const MessageType EXAMINED_MESSAGE;
extern const MessageType COULD_NOT_EXAMINE_MESSAGE;
extern const MessageType RELATE_MESSAGE;

#endif
