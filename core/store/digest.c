#include "store/digest.h"

#include "base/error.h"
#include "base/memory.h"
#include "input/lazy_library.h"

#include <openssl/evp.h>
#include <pthread.h>

static struct {
    bool is_loaded;
    PrError error;
    __typeof__(EVP_sha1) *sha1;
    __typeof__(EVP_sha256) *sha256;
    __typeof__(EVP_MD_CTX_new) *create;
    __typeof__(EVP_MD_CTX_free) *destroy;
    __typeof__(EVP_DigestInit_ex) *start;
    __typeof__(EVP_DigestUpdate) *add;
    __typeof__(EVP_DigestFinal_ex) *finish;
} crypto;

static void load_crypto(void)
{
    const LazySymbol symbols[] = {
        {"EVP_sha1", &crypto.sha1},
        {"EVP_sha256", &crypto.sha256},
        {"EVP_MD_CTX_new", &crypto.create},
        {"EVP_MD_CTX_free", &crypto.destroy},
        {"EVP_DigestInit_ex", &crypto.start},
        {"EVP_DigestUpdate", &crypto.add},
        {"EVP_DigestFinal_ex", &crypto.finish},
        {NULL, NULL},
    };
    crypto.is_loaded =
        lazy_library_load("libcrypto.so.3", symbols, "OpenSSL (libssl3)", &crypto.error);
}

PrDigest *digest_open(PrDigestKind kind, PrError *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_crypto);
    if (!crypto.is_loaded) {
        *error = crypto.error;
        return NULL;
    }
    EVP_MD_CTX *context = crypto.create();
    if (context == NULL) {
        mem_exhausted();
    }
    if (crypto.start(context, kind == PR_SHA1 ? crypto.sha1() : crypto.sha256(), NULL) != 1) {
        crypto.destroy(context);
        error_set(error, "OpenSSL refuses to compute %s; check its configuration",
                  kind == PR_SHA1 ? "SHA-1" : "SHA-256");
        return NULL;
    }
    return (PrDigest *)context;
}

void digest_add(PrDigest *digest, PrText bytes)
{
    crypto.add((EVP_MD_CTX *)digest, bytes.data, bytes.size);
}

PrDigestText digest_close(PrDigest *digest)
{
    static const char DIGITS[] = "0123456789abcdef";
    PrDigestText text = {{0}};
    if (digest == NULL) {
        return text;
    }
    unsigned char bytes[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    crypto.finish((EVP_MD_CTX *)digest, bytes, &size);
    crypto.destroy((EVP_MD_CTX *)digest);
    for (size_t i = 0; i < size; i++) {
        text.hex[2 * i] = DIGITS[bytes[i] >> 4];
        text.hex[2 * i + 1] = DIGITS[bytes[i] & 0xF];
    }
    return text;
}
