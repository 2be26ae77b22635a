#include "text/fingerprint.h"

#include "base/intern.h"

#include <glib.h>

const char *text_fingerprint(const char *text, size_t digits)
{
    char *hex = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    const char *fingerprint = intern((PrText){hex, digits});
    g_free(hex);
    return fingerprint;
}
