// The host's own header, which happens to have the path of one of pluck's.

#ifndef TYPES_DATA_TYPE_H_
#define TYPES_DATA_TYPE_H_

enum class DataType { kPixels, kTokens };

#endif  // TYPES_DATA_TYPE_H_
