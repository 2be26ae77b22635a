/* SHA-1 and SHA-256, from libcrypto. The contracts are those of PrStoreApi.
 *
 * The warehouse hashes every byte that it stores or verifies, and GLib's SHA-256 is six times
 * slower than this, since it does not use the processor's instructions for it. */
#ifndef STORE_DIGEST_H
#define STORE_DIGEST_H

#include <perfreport/store.h>

PrDigest *digest_open(PrDigestKind kind, PrError *error);
void digest_add(PrDigest *digest, PrText bytes);
PrDigestText digest_close(PrDigest *digest);

#endif
