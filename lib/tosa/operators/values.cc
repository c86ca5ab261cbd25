// The rules on zero points, bounds, shifts and other values that an operator is given.
#include <cmath>

#include "lib/check.h"
#include "lib/tosa/generations.h"
#include "lib/tosa/operators/rules.h"
#include "tensorvet/element.h"

namespace tensorvet::tosa {
namespace {

using enum DataType;

// Whether the first element of a constant is known not to be zero, of either sign.
bool IsNonZero(const Port& port) {
  const Tensor& tensor = *port.tensor;
  const uint8_t bits = FactsOf(port.type()).bits;
  if (!tensor.constant || !tensor.data || tensor.data->size() < PackedSize(port.type(), 1))
    return false;
  const uint64_t first = bits < 8 ? tensor.data->front() : ElementAt(port.type(), *tensor.data, 0);
  const int value_bits = IsFloat(port.type()) ? bits - 1 : bits;
  return first << (64 - value_bits) != 0;
}

// RESCALE alone also allows the middle of the range on unsigned 16-bit values.
void CheckZeroPoint(Site& site, const Port& port) {
  if (port.type() == kI8 || !IsNonZero(port)) return;
  const bool is_input = port.pattern->name == "input_zp";
  if (port.type() == kI16 && site.node.op == "RESCALE" &&
      site.Flag(is_input ? "input_unsigned" : "output_unsigned")) {
    const Size stored = operators::IntegerAt(port, 0);
    if (Equal(stored, INT16_MIN)) return;
    return site.Report(Rule::kOperatorQuantization,
                       "{} is {}, but must be 0 or 32768 for unsigned i16", port.name(),
                       stored % (UINT16_MAX + 1));
  }
  const Size value = operators::IntegerAt(port, 0);
  site.Report(Rule::kOperatorQuantization, "{} is {}, but must be 0 for {}", port.name(),
              value.known() ? value.ToString() : "not 0", NameOf(port.type()));
}

void CheckLevel(Site& site, std::span<const Port> ports) {
  site.Limit("the number of operands", ports.size(), level::kListLength);
  for (const Port& port : ports) {
    if (port.type() == kShape) {
      site.Limit("a shape's length", operators::ElementsOf(port.shape), level::kShapeLength);
      continue;
    }
    site.Limit("a tensor's rank", port.shape.rank(), level::kRank);
    const uint64_t bytes = BytesAsLimited(port.type(), port.shape);
    site.Limit("a tensor's size in bytes", std::min<uint64_t>(bytes, INT64_MAX), level::kBytes);
  }
}

// Empty, and reported, if the attribute is too short to hold a value.
std::optional<double> BoundOf(Site& site, std::string_view name, DataType type) {
  const Attribute bound = *site.node.attributes.Find(name);
  if (!bound.HeldType(type)) {
    site.Report(Rule::kOperatorAttributes, "{} has {}, but a value of {} takes {}", name,
                Counted(bound.size(), "byte"), NameOf(type), PackedSize(type, 1));
    return std::nullopt;
  }
  const uint64_t bits = ElementAt(type, bound.bytes(), 0);
  if (IsFloat(type)) return DecodeFloat(type, bits);
  return static_cast<double>(IntegerOf(type, bits));
}

void RefuseIf(Site& site, bool is_wrong, std::string_view detail) {
  if (is_wrong) site.Report(Rule::kOperatorAttributes, "{}", detail);
}

void CheckSigns(Site& site) {
  const DataType from = site.inputs()[0].type();
  const DataType to = site.outputs()[0].type();
  const bool takes_unsigned = site.Flag("input_unsigned");
  const bool gives_unsigned = site.Flag("output_unsigned");
  RefuseIf(site, takes_unsigned && gives_unsigned,
           "input_unsigned and output_unsigned are both set, but only one may be");
  const bool is_wide = from == kI32 || from == kI48 || to == kI32;
  if (is_wide && (takes_unsigned || gives_unsigned)) {
    site.Report(Rule::kOperatorAttributes,
                "{} is set from {} to {}, but may be only between i8 and i16",
                takes_unsigned ? "input_unsigned" : "output_unsigned", NameOf(from), NameOf(to));
  }
}

}  // namespace

void EveryOperator(Site& site) {
  for (const Port& port : site.inputs()) {
    if (port.pattern->name.ends_with("_zp")) CheckZeroPoint(site, port);
  }
  if (site.Word("nan_mode") == "UNKNOWN" && IsFloat(site.inputs()[0].type())) {
    site.Report(Rule::kOperatorAttributes, "nan_mode is UNKNOWN, but must be PROPAGATE or IGNORE");
  }
  CheckLevel(site, site.inputs());
  CheckLevel(site, site.outputs());
}

void Clamp(Site& site) {
  const DataType type = site.inputs()[0].type();
  // Any other type has been reported.
  if (!IsIeeeFloat(type) && type != kI8 && type != kI16) return;
  const std::optional<double> least = BoundOf(site, "min_val", type);
  const std::optional<double> most = BoundOf(site, "max_val", type);
  if (!least || !most || *least <= *most) return;
  site.Report(Rule::kOperatorAttributes,
              "min_val is {} and max_val is {}, but they must be numbers in order", *least, *most);
}

void Multiply(Site& site) {
  operators::Broadcasts(site);
  const Size shift = site.Number("shift");
  const int64_t most = site.inputs()[0].type() == kI32 ? 63 : 0;
  if (shift < 0 || shift > most) {
    site.Report(Rule::kOperatorPortable, "shift is {}, but the result is defined only from 0 to {}",
                shift, most);
  }
}

void Table(Site& site) {
  const DataType type = site.inputs()[0].type();
  const Size needed = type == kI8 ? 256 : 513;
  Size length = site.Symbol("ENTRIES");
  if (const std::optional<Attribute> table = site.node.attributes.Find("table"))
    length = table->size();
  if ((type == kI8 || type == kI16) && Differ(length, needed)) {
    site.Report(Rule::kOperatorShapes, "table has {}, but must have {} for {}",
                Counted(length, "entry"), needed, NameOf(type));
  }
}

void Cast(Site& site) {
  const DataType type = site.inputs()[0].type();
  if (site.Flag("input_unsigned") && (IsFloat(type) || type == kBool || type == kMxInt8)) {
    site.Report(Rule::kOperatorAttributes, "input_unsigned is set, but input is {}, not an integer",
                NameOf(type));
  }
}

void Rescale(Site& site) {
  const Port& input = site.inputs()[0];
  const std::string_view rounding = site.Word("rounding_mode");
  if (rounding == "DOUBLE_ROUND") site.Needs("EXT-DOUBLEROUND");
  if (rounding == "INEXACT_ROUND") site.Needs("EXT-INEXACTROUND");
  RefuseIf(site, rounding == "UNKNOWN", "rounding_mode is UNKNOWN, but must name a way to round");
  RefuseIf(site, rounding == "DOUBLE_ROUND" && !site.Flag("scale32"),
           "rounding_mode is DOUBLE_ROUND, which needs scale32");
  RefuseIf(site, site.Flag("scale32") && input.type() == kI48,
           "scale32 is set, but must not be for i48");
  CheckSigns(site);

  Size channels = 1;
  if (site.Flag("per_channel")) {
    RefuseIf(site, input.shape.is_scalar(), "per_channel is set, but input is a scalar");
    channels = input.shape.rank() > 0 ? input.shape.dims().back() : Size();
  }
  if (Differ(site.Symbol("NC"), channels)) {
    site.Report(Rule::kOperatorShapes,
                "multiplier has {}, but must have {} where per_channel is {}",
                Counted(site.Symbol("NC"), "value"), channels, site.Flag("per_channel"));
  }
}

}  // namespace tensorvet::tosa
