#pragma once

#include "bindings.h"
#include "winze/format/saved_file.h"

// A model or a recipe is pickled as its packed document.
namespace winze::python {

template <class Saved, JsonWriter (*document)(const Saved&, JsonWriter)>
nb::bytes pickle(const Saved& saved) {
  const Pieces pieces = run(1, [&](Context& /*context*/) { return document(saved, JsonWriter::packing()).pieces(); });
  nb::bytes state(nullptr, total_size(pieces));
  char* out = PyBytes_AsString(state.ptr());
  for (const std::string& piece : pieces) out += piece.copy(out, piece.size());
  return state;
}

template <class Saved, Saved (*read)(const SavedFile&)>
void unpickle(Saved* self, const nb::bytes& state) {
  const std::string_view bytes(state.c_str(), state.size());
  new (self) Saved(run(1, [&](Context& /*context*/) { return read(SavedFile::unpack(bytes)); }));
}

}  // namespace winze::python
