/* How to reach the Hub, from the options and the variables that its own client reads. */
#ifndef HFBENCH_HUB_SETTINGS_H
#define HFBENCH_HUB_SETTINGS_H

#include <perfreport/kit.h>

/* Fails unless `repo` is a name that the Hub allows. */
bool hub_check_name(const char *repo, PrError *error);
bool hub_is_offline(const PrSource *source);
/* A client with the endpoint, token and time-outs; NULL on failure. */
PrHttpClient *hub_connect(const PrSource *source, PrError *error);

#endif
