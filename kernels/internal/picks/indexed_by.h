// What tells the three gathers apart, and likewise the three scatters.

#ifndef PLUCK_KERNELS_INTERNAL_PICKS_INDEXED_BY_H_
#define PLUCK_KERNELS_INTERNAL_PICKS_INDEXED_BY_H_

namespace pluck::internal {

// What each index picks: as in Gather, GatherElements or GatherND.
enum class IndexedBy { kAxis, kElements, kTuples };

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_PICKS_INDEXED_BY_H_
