/* Text that a Windows program saved in its Western code page. */
#ifndef TABLE_LEGACY_TEXT_H
#define TABLE_LEGACY_TEXT_H

#include <perfreport/kit.h>

/* `text` itself if it is UTF-8. Otherwise a copy in `storage`, padded like a chunk, in which each
 * byte that is not part of a UTF-8 sequence has been read as Windows-1252. */
PrText legacy_text_decode(PrText text, PrBuffer *storage);

#endif
