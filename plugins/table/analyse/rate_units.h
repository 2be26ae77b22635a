/* Units such as $/h and ms/step, which cells name and the kit's table cannot list. */
#ifndef TABLE_ANALYSE_RATE_UNITS_H
#define TABLE_ANALYSE_RATE_UNITS_H

#include <perfreport/kit.h>

/* Those that were met so far. Any thread may use it. */
typedef struct RateUnits RateUnits;

RateUnits *rate_units_create(void);
void rate_units_destroy(RateUnits *rates);

/* `per` follows the amount, as "/hr" and " per GPU-hour" do. NULL if this is no rate. The
 * result suits pr_units_convert and pr_unit_convert, but has no pr_unit_base. */
const PrUnit *rate_unit(RateUnits *rates, PrText amount, PrText per);
/* A unit of the kit's, or a rate such as "USD/h"; else NULL. */
const PrUnit *unit_or_rate(RateUnits *rates, PrText text);

#endif
