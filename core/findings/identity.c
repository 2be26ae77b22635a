#include "findings/identity.h"

#include "base/buffer.h"
#include "base/dict.h"

Identity identity_in_version_1(Identity identity)
{
    PrBuffer id = {0};
    buffer_add(&id, identity.rule);
    for (size_t i = 0; i < entities_count(identity.about); i++) {
        buffer_format(&id, "/%s", identity.about[i].name);
    }
    return (Identity){identity.source, buffer_intern(&id), NULL};
}

static PrBuffer key_of(Identity identity)
{
    PrBuffer key = {0};
    buffer_append(&key, pr_text_of(identity.source));
    buffer_add_char(&key, '\0');
    buffer_append(&key, pr_text_of(identity.rule));
    entities_append_key(&key, identity.about);
    return key;
}

size_t identity_add(PrDict *identities, Identity identity)
{
    PrBuffer key = key_of(identity);
    size_t number = dict_add(identities, buffer_text(&key));
    buffer_release(&key);
    return number;
}

size_t identity_find(const PrDict *identities, Identity identity)
{
    PrBuffer key = key_of(identity);
    size_t number = dict_find(identities, buffer_text(&key));
    buffer_release(&key);
    return number;
}
