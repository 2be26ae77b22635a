/* The keys, requests and signatures are the examples in Amazon's S3 API reference. */
#include "http/sigv4.h"

#include "tests/support/unit.h"

#include <stdlib.h>

static void assert_signature(const char *url, const char *signature)
{
    static const char *const HEADERS[] = {
        "X-Amz-Date: 20130524T000000Z", "Accept: */*", "Host: examplebucket.s3.amazonaws.com",
        "x-amz-content-sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"};
    char *value = sigv4_authorization(&(Sigv4Request){"GET", url, HEADERS, PR_COUNT(HEADERS),
                                                      "us-east-1", "AKIAIOSFODNN7EXAMPLE",
                                                      "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"});
    static const char START[] =
        "AWS4-HMAC-SHA256 Credential=AKIAIOSFODNN7EXAMPLE/20130524/us-east-1/s3/aws4_request, "
        "SignedHeaders=host;x-amz-content-sha256;x-amz-date, Signature=";
    assert_memory_equal(value, START, strlen(START));
    assert_string_equal(value + strlen(START), signature);
    free(value);
}

TEST(a_parameter_without_a_value)
{
    assert_signature("https://examplebucket.s3.amazonaws.com/?lifecycle",
                     "fea454ca298b7da1c68078a5d1bdbfbbe0d65c699e0f91ac7a200a0136783543");
}

TEST(the_spelling_of_an_address_does_not_matter)
{
    static const char SIGNATURE[] =
        "34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7";
    assert_signature("https://examplebucket.s3.amazonaws.com/?max-keys=2&prefix=J", SIGNATURE);
    assert_signature("https://examplebucket.s3.amazonaws.com?prefix=%4a&max-keys=2#x", SIGNATURE);
}

TEST(a_host_keeps_its_port_and_loses_its_user)
{
    char *host = sigv4_host("http://user@127.0.0.1:9000/bucket/a@b");
    assert_string_equal(host, "127.0.0.1:9000");
    free(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parameter_without_a_value),
        cmocka_unit_test(the_spelling_of_an_address_does_not_matter),
        cmocka_unit_test(a_host_keeps_its_port_and_loses_its_user),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
