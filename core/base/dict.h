/* Byte strings numbered in order of first sight. The contracts are those of PrDictApi. */
#ifndef BASE_DICT_H
#define BASE_DICT_H

#include <perfreport/basics.h>

PrDict *dict_create(void);
void dict_destroy(PrDict *dict);
size_t dict_add(PrDict *dict, PrText key);
size_t dict_find(const PrDict *dict, PrText key);
PrText dict_key(const PrDict *dict, size_t number);
size_t dict_count(const PrDict *dict);

uint64_t hash_bytes(PrText text);

#endif
