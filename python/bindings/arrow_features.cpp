#include <nanobind/stl/pair.h>

#include <atomic>

#include "bindings.h"
#include "column_room.h"
#include "winze/formula/recipe.h"
#include "winze/kernels/marks.h"

// A recipe's new columns through Arrow's C data interface, which a dataframe library takes over without a copy.
namespace winze::python {
namespace {

// The interface fixes the layout of these two. An array's `release` may run on any thread, without the GIL.
struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

constexpr std::int64_t nullable = 2;

// What a schema or an array points to. The receiver may move a child out, and release it later.
template <class Part>
struct Holdings {
  std::shared_ptr<const void> memory;
  std::vector<Part> children;
  std::vector<Part*> pointers;
};

template <class Part>
void release(Part* part) {
  const std::unique_ptr<Holdings<Part>> held(static_cast<Holdings<Part>*>(part->private_data));
  for (Part& child : held->children) {
    if (child.release != nullptr) child.release(&child);
  }
  part->release = nullptr;
}

template <class Part>
Part holding(Part part, std::shared_ptr<const void> memory, std::vector<Part> children = {}) {
  auto* held = new Holdings<Part>{std::move(memory), std::move(children)};
  for (Part& child : held->children) held->pointers.push_back(&child);
  part.n_children = std::ssize(held->children);
  part.children = held->pointers.data();
  part.release = release<Part>;
  part.private_data = held;
  return part;
}

template <class Part>
nb::capsule capsule_of(Part part, const char* name) {
  return {new Part(part), name, [](void* pointer) noexcept {
            const std::unique_ptr<Part> owned(static_cast<Part*>(pointer));
            if (owned->release != nullptr) owned->release(owned.get());
          }};
}

struct NewColumn {
  NewColumn(std::string column_name, std::size_t rows)
      : name(std::move(column_name)), values(room_for(rows)), known(rows / 8 + 1), buffers{nullptr, values.get()} {}

  std::string name;
  ColumnRoom values;
  std::vector<std::uint8_t> known;
  std::atomic<std::size_t> nulls = 0;
  std::array<const void*, 2> buffers;
};

class ArrowFeatures {
 public:
  ArrowFeatures(const Recipe& recipe, const Table& table, Jobs n_jobs)
      : rows_(static_cast<std::int64_t>(table.rows())) {
    std::vector<double*> outputs;
    for (const Feature& feature : recipe.features) {
      outputs.push_back(columns_.emplace_back(std::make_shared<NewColumn>(feature.name, table.rows()))->values.get());
    }
    run_released(n_jobs, [&](Context& context) {
      compute_features(recipe, table, outputs, context, [&](std::size_t feature, std::size_t begin, std::size_t end) {
        NewColumn& column = *columns_[feature];
        const std::size_t nulls = mark_known({outputs[feature] + begin, end - begin}, &column.known[begin / 8]);
        if (nulls > 0) column.nulls += nulls;
      });
    });
    for (const auto& column : columns_) {
      if (column->nulls > 0) column->buffers[0] = column->known.data();
    }
  }

  // One array of structs, with a field for each feature.
  std::pair<nb::capsule, nb::capsule> capsules(nb::handle /*requested_schema*/) const {
    static const void* no_nulls = nullptr;
    std::vector<ArrowSchema> fields;
    std::vector<ArrowArray> arrays;
    for (const auto& column : columns_) {
      const auto nulls = static_cast<std::int64_t>(column->nulls);
      fields.push_back(holding(ArrowSchema{.format = "g", .name = column->name.c_str(), .flags = nullable}, column));
      arrays.push_back(holding(
          ArrowArray{.length = rows_, .null_count = nulls, .n_buffers = 2, .buffers = column->buffers.data()}, column));
    }
    return {
        capsule_of(holding(ArrowSchema{.format = "+s", .name = ""}, {}, std::move(fields)), "arrow_schema"),
        capsule_of(holding(ArrowArray{.length = rows_, .n_buffers = 1, .buffers = &no_nulls}, {}, std::move(arrays)),
                   "arrow_array")};
  }

 private:
  std::int64_t rows_;
  std::vector<std::shared_ptr<NewColumn>> columns_;
};

void bind(nb::module_& module) {
  nb::class_<ArrowFeatures>(module, "ArrowFeatures")
      .def(nb::init<const Recipe&, const Table&, Jobs>(), "recipe"_a, "table"_a, "n_jobs"_a)
      .def("__arrow_c_array__", &ArrowFeatures::capsules, "requested_schema"_a = nb::none(),
           nb::sig("def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]"));
}

const Topic topic{bind};

}  // namespace
}  // namespace winze::python
