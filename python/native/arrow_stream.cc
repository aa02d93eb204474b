#include "pluck/python/native/arrow_stream.h"

#include <cstdint>

#include "absl/cleanup/cleanup.h"
#include "pluck/base/status.h"
#include "pluck/kernels/scans.h"

namespace pluck::python {

namespace {

// The two structs have the layouts that Arrow's C ABI fixes, as far as pluck
// reads them.

struct Chunk {
  int64_t length;
  int64_t nulls;  // -1 if they have not been counted.
  int64_t offset;
  int64_t buffer_count;
  int64_t child_count;
  const uint8_t* const* buffers;  // Which are valid, and the values.
  void* children;
  void* dictionary;
  void (*release)(Chunk*);  // Null at the end of the stream.
  void* owner;
};

struct Stream {
  void* get_schema;
  int (*get_next)(Stream*, Chunk*);
};

}  // namespace

absl::StatusOr<NonZeroScan> ScanArrowStream(const Context& context,
                                            nb::handle capsule) {
  auto* const stream = static_cast<Stream*>(
      PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
  if (stream == nullptr) throw nb::python_error();
  Chunk chunk = {};
  if (stream->get_next(stream, &chunk) != 0 || chunk.release == nullptr)
    return internal::Invalid("the column's Arrow stream has no chunk");
  const absl::Cleanup release = [&] { chunk.release(&chunk); };
  const auto scan = [&](int buffer) {
    const auto bytes = static_cast<size_t>(chunk.offset + chunk.length + 7) / 8;
    return ScanBits(context, {chunk.buffers[buffer], bytes}, chunk.length,
                    chunk.offset);
  };
  if (chunk.nulls == 0 || chunk.buffers[0] == nullptr) return scan(1);
  PLUCK_ASSIGN_OR_RETURN(const NonZeroScan valid, scan(0));
  PLUCK_ASSIGN_OR_RETURN(const NonZeroScan values, scan(1));
  return ScanAnd(context, valid, values);
}

}  // namespace pluck::python
