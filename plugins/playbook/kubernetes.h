/* What Kubernetes reports that would mislead if taken as it stands. Both calls change the slices.
 */
#ifndef PLAYBOOK_KUBERNETES_H
#define PLAYBOOK_KUBERNETES_H

#include "playbook/comparison.h"

/* kube-state-metrics exports a pod's requests even when it has finished and holds nothing. */
void kubernetes_drop_finished_pods(Comparison *comparison);

/* One FailedScheduling message gives the reasons of all nodes, so nearly every one mentions a taint
 * or a selector. This keeps those in which such a rule turned away a node that could have served.
 */
void kubernetes_keep_refusals_by_rule(Comparison *comparison);

#endif
