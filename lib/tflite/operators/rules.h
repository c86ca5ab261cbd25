// What the patterns of TFLite's rows cannot say.
#pragma once

#include "lib/operators/shape_rules.h"
#include "lib/operators/site.h"

namespace tensorvet::tflite {

using operators::Site;

void Convolution(Site& site);
void DepthwiseConvolution(Site& site);
void FullyConnected(Site& site);
void Pooling(Site& site);
void Reshape(Site& site);
void Softmax(Site& site);
void Quantize(Site& site);
void Dequantize(Site& site);
void Elementwise(Site& site);

// These report under operator.int8, and only if the operator's first operand is i8.
void CheckInt8Weights(Site& site);
void CheckInt8KeepsScale(Site& site);

}  // namespace tensorvet::tflite
