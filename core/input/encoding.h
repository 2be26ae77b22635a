/* Turning text into UTF-8 with LF or CR LF at the ends of lines. A file is in the encoding that
 * its byte order mark says, else in the one that its source names, else in UTF-8. */
#ifndef INPUT_ENCODING_H
#define INPUT_ENCODING_H

#include <perfreport/types.h>

#include <iconv.h>

#define ENCODING_UTF8 "UTF-8"

/* Fails unless iconv knows the name. */
bool encoding_check(const char *name, PrError *error);
/* From now on the file is read in this encoding, whose name must last. Any thread may call. */
void encoding_assign(const char *path, const char *name);

/* Converts a file piece by piece. Start from all zeros. */
typedef struct Decoder {
    bool converts; /* false for UTF-8 */
    iconv_t conversion;
    size_t unit_size;    /* of the encoding's smallest character */
    PrBuffer unfinished; /* a character that the next piece completes */
    bool lines_end_in_cr;
    bool follows_cr;
} Decoder;

/* Chooses the encoding of the file that starts with *head, and removes its byte order mark. */
void decoder_start(Decoder *decoder, const char *path, PrText *head);
void decoder_release(Decoder *decoder);

/* Appends `bytes` as UTF-8; an empty piece ends the file. What is not valid in the encoding becomes
 * a byte that is not valid in UTF-8, so that it is an error only where it is used. */
void decoder_append(Decoder *decoder, PrText bytes, PrBuffer *text);
/* If lines end in CR, gives all of `text` LF in their place. */
void decoder_mend_line_ends(Decoder *decoder, PrBuffer *text);

/* For decoded text that is plainly none, what it is and the cure; else NULL. */
const char *encoding_obstacle(PrText head);

/* Whether lines in this UTF-8 end in CR alone, as opposed to holding the odd progress bar. */
bool encoding_lines_end_in_cr(PrText head);

#endif
