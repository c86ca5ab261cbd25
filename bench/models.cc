#include <utility>

#include "bench/bench.h"
#include "tensorvet/graph_builder.h"

namespace tensorvet::bench {

StatedGraph Chain(Format format, size_t layers, bool varied) {
  GraphBuilder builder(format);
  const TensorInfo info(DataType::kI32, {1, 8, 8, 4});
  TensorId divisor = builder.Input("divisor", info);
  TensorId last = builder.Input("dividend", info);
  for (size_t i = 0; i < layers; ++i) {
    TensorInfo result = info;
    if (varied && format == Format::kArmnn) {
      result = TensorInfo::Make(info.type(), info.shape(),
                                Quantization::PerTensor(0.5F + static_cast<float>(i)))
                   .value();
    } else if (varied && i % 2 == 0) {
      result = {info.type(), {kUnknown, 8, 8, 4}};
    }
    // No tensor has over two uses: Arm NN's serializer is quadratic in their number.
    divisor = std::exchange(
        last, builder.Division(fmt::format("model/block_{}/div", i), last, divisor, result));
  }
  builder.Output("out", last);
  return builder.Finish();
}

}  // namespace tensorvet::bench
