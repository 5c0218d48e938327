#pragma once

#include "winze/io/table_writer.h"

// What `open_writer` chooses between.
namespace winze::io {

std::unique_ptr<TableWriter> open_text_writer(const std::string& path, char separator, bool gzip,
                                              std::vector<CopiedColumn> copied, Context& context);

std::unique_ptr<TableWriter> open_columnar_writer(const std::string& path, Format format,
                                                  std::vector<CopiedColumn> copied, Context& context);

}  // namespace winze::io
