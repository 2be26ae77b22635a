/* Reading a source's Parquet files as one table. */
#ifndef PARQUET_READER_H
#define PARQUET_READER_H

#include <perfreport/kit.h>

bool parquet_read(const PrHost *host, PrSource *source, PrError *error);

#endif
