#include <perfreport/kit.h>

const PrHost *pr_host;

/* Probes run on several threads at once. Only the first to arrive writes. */
void pr_kit_start(const PrHost *host)
{
    const PrHost *unset = NULL;
    __atomic_compare_exchange_n(&pr_host, &unset, host, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}
