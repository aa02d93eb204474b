// The host's own header, which happens to have the path of one of pluck's.

#ifndef SHAPE_TENSOR_SHAPE_H_
#define SHAPE_TENSOR_SHAPE_H_

struct TensorShape {
  int rows;
  int columns;
};

#endif  // SHAPE_TENSOR_SHAPE_H_
