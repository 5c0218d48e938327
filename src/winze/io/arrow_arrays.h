#pragma once

#include <arrow/type_fwd.h>

#include "winze/io/table_writer.h"

namespace winze::io {

// Missing values become nulls.
std::shared_ptr<arrow::Array> array_of(const Column& column);

// The column's cells in the whole block.
std::shared_ptr<arrow::Array> array_of(const Block& block, const CopiedColumn& column);

}  // namespace winze::io
