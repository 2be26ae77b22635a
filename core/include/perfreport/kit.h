/* What most plugins need, built on <perfreport/plugin.h>. Using it is optional.
 *
 * The one context is the PrSource: it has the options, the files, the tables, the findings and an
 * arena. Calls that depend on no source take none. Call pr_kit_start first, and link with
 * `pkg-config --libs perfreport`. The library is static, so the plugin still runs on every later
 * release. */
#ifndef PERFREPORT_KIT_H
#define PERFREPORT_KIT_H

#include "plugin.h"

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "kit/calls.h"
#include "kit/json_writer.h"
#include "kit/lines.h"
#include "kit/paths.h"
#include "kit/rows.h"
#include "kit/sparkline.h"
#include "kit/text.h"
#include "kit/units.h"
#include "kit/wording.h"

#ifdef __cplusplus
}
#endif

#endif
