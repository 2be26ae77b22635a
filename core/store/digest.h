/* SHA-1 and SHA-256, from libcrypto. The contracts are those of PrStoreApi. */
#ifndef STORE_DIGEST_H
#define STORE_DIGEST_H

#include <perfreport/store.h>

PrDigest *digest_open(PrDigestKind kind, PrError *error);
void digest_add(PrDigest *digest, PrText bytes);
PrDigestText digest_close(PrDigest *digest);

#endif
