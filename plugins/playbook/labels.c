#include "playbook/labels.h"

PrText label_value(const char *labels, const char *name)
{
    for (PrText rest = pr_text_of(labels); rest.size > 0;) {
        PrText key = pr_text_cut(&rest, '=');
        size_t end = 1;
        while (end < rest.size && rest.data[end] != '"') {
            end += rest.data[end] == '\\' ? 2 : 1;
        }
        if (end >= rest.size) {
            break;
        }
        if (pr_text_is(pr_text_trim(key), name)) {
            return (PrText){rest.data + 1, end - 1};
        }
        rest = pr_text_after(rest, end + 1 + (end + 1 < rest.size));
    }
    return pr_text_of("");
}

/* The run and the host of the slice's `instance`. An address may be another node's in each run. */
typedef struct Address {
    const char *run;
    const char *host; /* NULL if it has none */
} Address;

static Address address_of(const PrValue *slice)
{
    PrText instance = label_value(slice[SLICE_LABELS].text, "instance");
    const char *colon = memrchr(instance.data, ':', instance.size);
    if (colon != NULL && !pr_text_ends(instance, "]")) {
        instance.size = (size_t)(colon - instance.data);
    }
    return (Address){slice[SLICE_RUN].text, instance.size > 0 ? pr_intern(instance) : NULL};
}

static PrText stated_node(const PrValue *slice)
{
    bool is_dcgm = pr_text_starts(pr_text_of(slice[SLICE_METRIC].text), "DCGM_");
    return is_dcgm ? pr_text_of(slice[SLICE_NODE].text)
                   : label_value(slice[SLICE_LABELS].text, "nodename");
}

void labels_name_nodes(Rows *slices)
{
    PrDict *addresses = pr_dict_create();
    const char **names = pr_allocate(slices->count + 1, sizeof *names);
    for (size_t i = 0; i < slices->count; i++) {
        Address address = address_of(rows_at(slices, i));
        PrText node = stated_node(rows_at(slices, i));
        if (address.host != NULL && node.size > 0 && !pr_text_is(node, address.host)) {
            names[pr_dict_add(addresses, (PrText){(const char *)&address, sizeof address})] =
                pr_intern(node);
        }
    }
    for (size_t i = 0; i < slices->count; i++) {
        PrValue *slice = slices->cells + i * slices->width;
        Address address = address_of(slice);
        const char *node = slice[SLICE_NODE].text;
        /* Kubernetes's exporters describe the cluster, not the node that they run on. */
        bool is_local = !pr_text_starts(pr_text_of(slice[SLICE_METRIC].text), "kube") &&
                        !pr_text_starts(pr_text_of(slice[SLICE_METRIC].text), "kueue_");
        if (is_local && (node == NULL || node == address.host)) {
            size_t known =
                pr_dict_find(addresses, (PrText){(const char *)&address, sizeof address});
            slice[SLICE_NODE].text = known != PR_NOT_FOUND ? names[known] : address.host;
        }
    }
    free(names);
    pr_dict_destroy(addresses);
}

static bool is_in_domain(const char *full, const char *name)
{
    return pr_text_starts(pr_text_of(full), name) && full[strlen(name)] == '.';
}

bool is_same_node(const char *a, const char *b)
{
    return a != NULL && b != NULL && (a == b || is_in_domain(a, b) || is_in_domain(b, a));
}
