// Stands in for your library: a first try at an Arm NN reader, with the usual oversights.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace my_reader {

struct Tensor {
  bool is_float;
  std::vector<uint32_t> sizes;
};

struct Layer {
  std::string kind;
  std::string name;
  int32_t binding = 0;
  std::vector<uint32_t> inputs;
  std::vector<uint32_t> outputs;
};

struct Model {
  std::vector<Layer> layers;
  std::vector<Tensor> tensors;
};

// A place in a FlatBuffer. Reading outside the buffer throws.
struct Cursor {
  const std::vector<uint8_t>* bytes;
  uint32_t at;

  uint32_t Number(int size = 4) const {
    uint32_t value = 0;
    while (size-- > 0) value = value << 8 | bytes->at(size_t{at} + size);
    return value;
  }
  Cursor Plus(uint32_t count) const { return {bytes, at + count}; }
  Cursor Target() const { return Plus(Number()); }
  Cursor Item(uint32_t index) const { return Plus(4 + 4 * index); }

  uint32_t OffsetOf(uint32_t slot) const {
    const Cursor vtable = Plus(-Number());
    return 4 + 2 * slot < vtable.Number(2) ? vtable.Plus(4 + 2 * slot).Number(2) : 0;
  }
  uint32_t Scalar(uint32_t slot, int size = 4) const {
    return OffsetOf(slot) == 0 ? 0 : Plus(OffsetOf(slot)).Number(size);
  }
  Cursor Child(uint32_t slot) const {
    if (OffsetOf(slot) == 0) throw std::runtime_error("a field is absent");
    return Plus(OffsetOf(slot)).Target();
  }
};

inline Layer LoadLayer(Cursor any, Model& model) {
  const uint32_t tag = any.Scalar(0, 1);
  if (tag != 9 && tag != 11 && tag != 17) throw std::runtime_error("the layer is not supported");
  Layer layer;
  layer.kind = tag == 9 ? "input" : tag == 11 ? "output" : "division";
  Cursor base = any.Child(1).Child(0);
  if (tag != 17) {
    layer.binding = static_cast<int32_t>(base.Scalar(1));
    base = base.Child(0);
  }
  const Cursor name = base.Child(1);
  for (uint32_t i = 0; i < name.Number(); ++i)
    layer.name += static_cast<char>(name.Plus(4 + i).Number(1));
  for (uint32_t i = 0; i < base.Child(3).Number(); ++i)
    layer.inputs.push_back(base.Child(3).Item(i).Target().Scalar(1));
  for (uint32_t i = 0; i < base.Child(4).Number(); ++i) {
    const Cursor info = base.Child(4).Item(i).Target().Child(1);
    Tensor tensor{info.Scalar(1, 1) == 1, {}};
    for (uint32_t axis = 0; axis < info.Child(0).Number(); ++axis)
      tensor.sizes.push_back(info.Child(0).Item(axis).Number());
    layer.outputs.push_back(static_cast<uint32_t>(model.tensors.size()));
    model.tensors.push_back(tensor);
  }
  return layer;
}

inline Model Load(const std::vector<uint8_t>& file) {
  Model model;
  const Cursor layers = Cursor{&file, 0}.Target().Child(0);
  for (uint32_t i = 0; i < layers.Number(); ++i)
    model.layers.push_back(LoadLayer(layers.Item(i).Target(), model));
  for (Layer& layer : model.layers) {
    for (uint32_t& input : layer.inputs) input = model.layers.at(input).outputs.at(0);
  }
  return model;
}

}  // namespace my_reader
