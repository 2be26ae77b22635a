/* The config language's syntax. Sections are appended to `config`. */
#ifndef CONFIG_READER_H
#define CONFIG_READER_H

#include "config/config.h"
#include "config/variables.h"

bool config_read_file(Config *config, const char *path, const Variables *variables, PrError *error);

/* For text that is no file, and so may include none. `name` stands for it in messages. */
bool config_read_text(Config *config, const char *name, PrText text, const Variables *variables,
                      PrError *error);

/* Lower case, with underscores for hyphens and blanks. Interned. */
const char *config_key(PrText written);

#endif
