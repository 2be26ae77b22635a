/* PCRE2 patterns over bytes. The contracts are those of PrPatternApi. */
#ifndef INPUT_PATTERN_H
#define INPUT_PATTERN_H

#include <perfreport/pattern.h>

PrPattern *pattern_compile(const char *expression, unsigned flags, PrError *error);
void pattern_destroy(PrPattern *pattern);
size_t pattern_group_count(const PrPattern *pattern);
const char *pattern_group_name(const PrPattern *pattern, size_t group);
size_t pattern_group_number(const PrPattern *pattern, const char *name);

PrMatcher *matcher_create(const PrPattern *pattern);
void matcher_destroy(PrMatcher *matcher);
PrMatch matcher_find(PrMatcher *matcher, PrText subject, size_t *offset, PrError *error);
PrText matcher_group(const PrMatcher *matcher, size_t group);

extern const PrPatternApi pattern_api;

#endif
