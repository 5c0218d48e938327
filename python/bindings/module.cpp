#include "bindings.h"

namespace winze::python {
namespace {

const Topic* first_topic = nullptr;

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_Format(PyExc_ValueError, "%s", error.what());
  } catch (const FileError& error) {
    PyErr_Format(PyExc_OSError, "%s", error.what());
  } catch (const Interrupted&) {
    PyErr_SetNone(PyExc_KeyboardInterrupt);
  }
}

template <class Array, class Value>
Array owning(std::vector<Value> values, std::initializer_list<std::size_t> shape) {
  auto* kept = new std::vector<Value>(std::move(values));
  const nb::capsule owner(kept, [](void* memory) noexcept { delete static_cast<std::vector<Value>*>(memory); });
  return Array(kept->data(), shape, owner);
}

}  // namespace

Topic::Topic(void (*bind_topic)(nb::module_&)) noexcept : bind(bind_topic), next(std::exchange(first_topic, this)) {}

Array1 to_numpy(std::vector<double> values) {
  const std::size_t size = values.size();
  return owning<Array1>(std::move(values), {size});
}

Array2 to_numpy(Matrix matrix) { return owning<Array2>(std::move(matrix.values), {matrix.rows, matrix.columns}); }

RowArray to_numpy(Rows rows) {
  const std::size_t size = rows.size();
  return owning<RowArray>(std::move(rows), {size});
}

Matrix checked_predictions(const Predictions& given, std::size_t rows, std::size_t outputs) {
  require(given.shape(0) == rows && given.shape(1) == outputs,
          "the model must give one prediction for each row: {} by {} values, not {} by {}", rows, outputs,
          given.shape(0), given.shape(1));
  Matrix predictions(rows, outputs);
  std::copy_n(given.data(), given.size(), predictions.values.begin());
  return predictions;
}

}  // namespace winze::python

NB_MODULE(_core, module) {
  using namespace winze::python;
  nb::set_leak_warnings(false);  // other libraries' caches keep estimators alive until exit
  nb::register_exception_translator(translate);
  module.attr("version") = WINZE_VERSION;
  for (const Topic* topic = first_topic; topic != nullptr; topic = topic->next) topic->bind(module);
}
