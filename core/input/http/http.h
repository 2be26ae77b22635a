/* Requests with redirects and retries. The contracts are those of PrHttpApi. */
#ifndef INPUT_HTTP_HTTP_H
#define INPUT_HTTP_HTTP_H

#include <perfreport/http.h>

PrHttpReply *http_send(PrHttpClient *client, const PrHttpRequest *request, PrError *error);

extern const PrHttpApi http_api;

#endif
