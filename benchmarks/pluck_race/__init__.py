"""The race between pluck and its peers. Run it with benchmarks/race."""
