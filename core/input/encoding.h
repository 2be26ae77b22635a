/* Turning text as people save it into UTF-8 with LF or CR LF at the ends of lines. */
#ifndef INPUT_ENCODING_H
#define INPUT_ENCODING_H

#include <perfreport/types.h>

typedef enum Encoding { ENCODING_UTF8, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

/* Converts a file piece by piece. Start from all zeros, then set the first two members. */
typedef struct Decoder {
    Encoding encoding;
    bool lines_end_in_cr;
    bool follows_cr;
    uint32_t high_surrogate;
} Decoder;

/* Removes a byte-order mark from *head. UTF-16 is also recognised without one. */
Encoding encoding_detect(PrText *head);

/* For a file that is plainly not text we can read, what it is and the cure; else NULL. */
const char *encoding_obstacle(PrText head);

/* Whether lines in this UTF-8 end in CR alone, as opposed to holding the odd progress bar. */
bool encoding_lines_end_in_cr(PrText head);

/* Appends `bytes` as UTF-8. Every piece of UTF-16 but the last must be of even size. */
void decoder_append(Decoder *decoder, PrText bytes, PrBuffer *text);
/* If lines end in CR, gives all of `text` LF in their place. */
void decoder_mend_line_ends(Decoder *decoder, PrBuffer *text);

#endif
