/* Checking the JSON objects that a plugin writes, so that a misspelt member is never ignored. */
#ifndef HOST_EXECUTABLE_MEMBERS_H
#define HOST_EXECUTABLE_MEMBERS_H

#include <perfreport/json.h>

enum {
    IS_FLAG = 1 << PR_JSON_BOOL,
    IS_NUMBER = 1 << PR_JSON_NUMBER,
    IS_TEXT = 1 << PR_JSON_STRING,
    IS_LIST = 1 << PR_JSON_ARRAY,
    IS_OBJECT = 1 << PR_JSON_OBJECT,
    IS_REQUIRED = 1 << 8 /* any other member may be null or absent */
};

typedef struct Member {
    const char *name; /* NULL ends a list */
    unsigned rules;
} Member;

/* `what` names the object in messages: "a column". */
bool members_check(const PrJson *object, const char *what, const Member *members, PrError *error);

/* Sets *index to the place in `choices`, "a, b, c", of the text that the member holds. Leaves it
 * alone if there is none. */
bool member_choose(const PrJson *object, const char *name, const char *choices, int *index,
                   PrError *error);

/* How many items a list has; 0 if it is absent. */
size_t member_count(const PrJson *object, const char *name);

#endif
