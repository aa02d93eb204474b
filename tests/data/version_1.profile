# Every threshold that version 1 of the format has.
version = 1
parallel_min_bytes = 1000000
task_min_bytes = 100000
stream_min_bytes = 9000000
prefetch_min_bytes = 700000
prefetch_rows = 24
prefetch_bytes = 3000
hardware_gather = 1
tile_bytes = 200000
block_rows = 300
tiny_rows = 8
permute_min_slabs = 50
chunk_words = 128
sparse_word_bits = 3
compress_decoder = 0
