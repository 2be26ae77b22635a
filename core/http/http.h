/* Requests with redirects and retries. The contracts are those of PrHttpApi. */
#ifndef HTTP_HTTP_H
#define HTTP_HTTP_H

#include <perfreport/http.h>

PrHttpReply *http_send(PrHttpClient *client, const PrHttpRequest *request, PrError *error);

extern const PrHttpApi http_api;

#endif
