// What tells Scatter, ScatterElements and ScatterND apart.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_INDEXED_BY_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_INDEXED_BY_H_

namespace pluck::internal {

// What each index of a scatter picks: as in Gather, GatherElements or GatherND.
enum class IndexedBy { kAxis, kElements, kTuples };

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_INDEXED_BY_H_
