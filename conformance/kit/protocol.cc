#include "tensorvet/protocol.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

namespace tensorvet::kit {
namespace {

using Json = nlohmann::json;

// Members that have their default are left out.
class Encoder {
 public:
  Json Refer(const Blob& blob) {
    blobs_.push_back(&blob);
    return blobs_.size() - 1;
  }

  template <typename Item>
  Json List(const std::vector<Item>& items) {
    Json list = Json::array();
    for (const Item& item : items) list.push_back(Of(item));
    return list;
  }

  Json Of(const Tensor& tensor) {
    Json json;
    json["type"] = tensor.type;
    json["shape"] = tensor.shape ? Sizes(*tensor.shape) : Json();
    if (!tensor.name.empty()) json["name"] = tensor.name;
    if (tensor.quantized || tensor.axis || tensor.offset != 0 ||
        tensor.scales != std::vector<float>{1}) {
      Json& quantization = json["quantization"];
      quantization["scales"] = tensor.scales;
      quantization["offset"] = tensor.offset;
      if (tensor.axis) quantization["axis"] = *tensor.axis;
      if (!tensor.offsets.empty()) quantization["offsets"] = tensor.offsets;
    }
    if (const std::optional<BlockScales>& blocks = tensor.block_scales) {
      json["block_scales"] = {
          {"type", blocks->type}, {"size", blocks->size}, {"data", Refer(blocks->data)}};
    }
    if (tensor.constant) json["constant"] = true;
    if (tensor.variable) json["variable"] = true;
    if (!tensor.variable_name.empty()) json["variable_name"] = tensor.variable_name;
    if (tensor.block != 0) json["block"] = tensor.block;
    if (tensor.data) json["data"] = Refer(*tensor.data);
    if (!tensor.fields.empty()) json["fields"] = tensor.fields;
    return json;
  }

  static Json Of(const Node& node) {
    Json json;
    json["kind"] = node.kind;
    if (!node.op.empty()) json["op"] = node.op;
    if (!node.name.empty()) json["name"] = node.name;
    if (node.binding != 0) json["binding"] = node.binding;
    if (node.block != 0) json["block"] = node.block;
    if (!node.inputs.empty()) json["inputs"] = node.inputs;
    if (!node.outputs.empty()) json["outputs"] = node.outputs;
    if (!node.overrides.empty()) json["overrides"] = node.overrides;
    if (!node.embedded.empty()) json["embedded"] = node.embedded;
    for (const auto& [name, value] : node.attributes) {
      json["attributes"][name] = std::visit([](const auto& held) { return Json(held); }, value);
    }
    return json;
  }

  static Json Of(const Block& block) {
    return {{"region", block.region}, {"name", block.name}, {"starts_region", block.starts_region}};
  }

  Json Of(const Graph& graph) {
    Json json;
    json["tensors"] = List(graph.tensors);
    json["nodes"] = List(graph.nodes);
    if (!graph.blocks.empty()) json["blocks"] = List(graph.blocks);
    return json;
  }

  Json Of(const Array& array) {
    return {{"type", array.type}, {"shape", array.shape}, {"data", Refer(array.data)}};
  }

  static Json Of(const Claim& claim) {
    Json json{{"format", claim.format},
              {"generation", claim.generation},
              {"oldest", claim.oldest},
              {"types", claim.types}};
    if (claim.operators) json["operators"] = *claim.operators;
    if (!claim.generations.empty()) json["generations"] = claim.generations;
    if (claim.ranks) json["ranks"] = *claim.ranks;
    if (claim.features) json["features"] = *claim.features;
    if (!claim.lacks.empty()) json["lacks"] = claim.lacks;
    if (claim.shows != "graph") json["shows"] = claim.shows;
    if (!claim.hidden_fields.empty()) json["hidden_fields"] = claim.hidden_fields;
    if (!claim.validates) json["validates"] = false;
    if (claim.optimizes) json["optimizes"] = true;
    return json;
  }

  Blob Frame(Json header) const {
    for (const Blob* blob : blobs_) header["blobs"].push_back(blob->size());
    const std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
    Blob frame(4 + text.size());
    for (size_t byte = 0; byte < 4; ++byte)
      frame[byte] = static_cast<uint8_t>(text.size() >> 8 * byte);
    text.copy(reinterpret_cast<char*>(frame.data()) + 4, text.size());
    for (const Blob* blob : blobs_) frame.insert(frame.end(), blob->begin(), blob->end());
    return frame;
  }

 private:
  static Json Sizes(const std::vector<int64_t>& shape) {
    Json sizes = Json::array();
    for (const int64_t size : shape) sizes.push_back(size == kUnknownSize ? Json() : Json(size));
    return sizes;
  }

  std::vector<const Blob*> blobs_;
};

// An object, with the names of the members that nothing has asked for yet.
struct Members {
  explicit Members(const Json& json) : object(json) {
    for (const auto& member : json.items()) unread.insert(member.key());
  }

  const Json& object;
  std::set<std::string> unread;
};

class Decoder {
 public:
  Decoder() = default;  // For JSON that refers to no blob.

  explicit Decoder(const Source& source) {
    // The header's first byte comes with its length, so that garbage is noticed without waiting.
    uint8_t start[5];
    source(start, sizeof(start));
    size_t length = 0;
    for (int byte = 3; byte >= 0; --byte) length = length << 8 | start[byte];
    if (length < 2 || length > kMaxHeaderBytes || start[4] != '{') {
      throw ProtocolError(
          "the message does not start with a length and a JSON object of at most 128 MiB");
    }
    Blob text{'{'};
    Append(source, length - 1, text);
    header_ = Json::parse(text);
    std::vector<size_t> sizes;
    Take(header_, "blobs", sizes);
    size_t room = kMaxBlobBytes;
    for (const size_t size : sizes) {
      if (size > room) throw ProtocolError("the message's blobs are past the limit of 256 MiB");
      room -= size;
      Append(source, size, *blobs_.emplace_back(std::in_place));
    }
  }

  const Json& header() const { return header_; }

  // Leaves `value` alone if the member is absent or null.
  template <typename T>
  void Take(const Json& object, const char* key, T& value) {
    if (!object.is_object())
      throw ProtocolError(std::string("what should hold \"") + key + "\" is not an object");
    const auto member = object.find(key);
    if (member == object.end() || member->is_null()) return;
    try {
      Read(*member, value);
    } catch (const Json::exception& error) {
      throw ProtocolError(std::string(key) + ": " + error.what());
    } catch (const ProtocolError& error) {
      throw ProtocolError(std::string(key) + ": " + error.what());
    }
  }

  template <typename T>
  void Take(Members& members, const char* key, T& value) {
    Take(members.object, key, value);
    members.unread.erase(key);
  }

  void Read(const Json& json, Description& description) {
    Members members(json);
    Take(members, "name", description.name);
    Take(members, "formats", description.claims);
    Take(members, "operations", description.operations);
    Take(members, "tags", description.tags);
    Take(members, "command", description.command);
    Take(members, "error_statuses", description.error_statuses);
    for (const char* of_any_reply : {"status", "message", "blobs"})
      members.unread.erase(of_any_reply);
    unknown_members_.merge(members.unread);
    description.unknown_members = unknown_members_;
  }

 private:
  // Grows as the bytes arrive, so that a false size costs nothing.
  static void Append(const Source& source, size_t size, Blob& blob) {
    while (size > 0) {
      const size_t part = std::min<size_t>(size, 1 << 20);
      blob.resize(blob.size() + part);
      source(&blob[blob.size() - part], part);
      size -= part;
    }
  }

  template <typename T>
  void Read(const Json& json, T& value) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      // The library would cut a fraction, or wrap a number that is too large.
      if (!json.is_number_integer() || Json(json.get<T>()) != json)
        throw ProtocolError("a number is out of range, or not an integer");
    }
    json.get_to(value);
  }

  template <typename T>
  void Read(const Json& json, std::optional<T>& value) {
    Read(json, value.emplace());
  }

  template <typename T>
  void Read(const Json& json, std::vector<T>& items) {
    if (!json.is_array()) throw ProtocolError("it is not a list");
    items.clear();
    for (const Json& item : json.get_ref<const Json::array_t&>()) {
      if constexpr (std::is_same_v<T, int64_t>) {
        items.push_back(kUnknownSize);
        if (!item.is_null()) Read(item, items.back());
      } else {
        Read(item, items.emplace_back());
      }
    }
  }

  // JSON has only null for a float that is not finite.
  static void Read(const Json& json, float& value) {
    const double wide = json.is_null() ? NAN : json.get<double>();
    value = std::fabs(wide) < 0x1.ffffffp127 ? static_cast<float>(wide) : NAN;
  }

  void Read(const Json& json, Blob& blob) {
    size_t index = 0;
    Read(json, index);
    if (index >= blobs_.size() || !blobs_[index])
      throw ProtocolError("a blob is referred to twice, or is not in the message");
    blob = *std::exchange(blobs_[index], std::nullopt);
  }

  void Read(const Json& json, BlockScales& blocks) {
    Take(json, "type", blocks.type);
    Take(json, "size", blocks.size);
    Take(json, "data", blocks.data);
  }

  void Read(const Json& json, Tensor& tensor) {
    Take(json, "block_scales", tensor.block_scales);
    Take(json, "name", tensor.name);
    Take(json, "type", tensor.type);
    Take(json, "shape", tensor.shape);
    if (const auto quantization = json.find("quantization");
        quantization != json.end() && !quantization->is_null()) {
      Take(*quantization, "scales", tensor.scales);
      Take(*quantization, "offset", tensor.offset);
      Take(*quantization, "axis", tensor.axis);
      Take(*quantization, "offsets", tensor.offsets);
      tensor.quantized = true;
    }
    Take(json, "constant", tensor.constant);
    Take(json, "variable", tensor.variable);
    Take(json, "variable_name", tensor.variable_name);
    Take(json, "block", tensor.block);
    Take(json, "data", tensor.data);
    Take(json, "fields", tensor.fields);
  }

  template <typename T>
  void Read(const Json& json, std::map<std::string, T>& items) {
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) {
      // The protocol carries no table inside a table of attributes.
      if (!item.is_object()) Read(item, items[key]);
    }
  }

  void Read(const Json& json, AttributeValue& value) {
    if (json.is_boolean()) {
      value = int64_t{json.get<bool>()};
    } else if (json.is_number_integer()) {
      Read(json, value.emplace<int64_t>());
    } else if (json.is_string()) {
      Read(json, value.emplace<std::string>());
    } else if (!json.is_array()) {
      Read(json, value.emplace<float>());
    } else if (!json.empty() && json[0].is_array()) {
      Read(json, value.emplace<std::vector<std::vector<int64_t>>>());
    } else {
      Read(json, value.emplace<std::vector<int64_t>>());
    }
  }

  void Read(const Json& json, Node& node) {
    Take(json, "embedded", node.embedded);
    Take(json, "attributes", node.attributes);
    Take(json, "kind", node.kind);
    Take(json, "op", node.op);
    Take(json, "name", node.name);
    Take(json, "binding", node.binding);
    Take(json, "block", node.block);
    Take(json, "inputs", node.inputs);
    Take(json, "outputs", node.outputs);
    std::vector<std::vector<uint32_t>> overrides;
    Take(json, "overrides", overrides);
    for (const auto& pair : overrides) {
      if (pair.size() != 2) throw ProtocolError("an override is not a pair of a slot and a tensor");
      node.overrides[pair[0]] = pair[1];
    }
  }

  void Read(const Json& json, Block& block) {
    Take(json, "region", block.region);
    Take(json, "name", block.name);
    Take(json, "starts_region", block.starts_region);
  }

  void Read(const Json& json, Graph& graph) {
    Take(json, "tensors", graph.tensors);
    Take(json, "nodes", graph.nodes);
    Take(json, "blocks", graph.blocks);
  }

  void Read(const Json& json, Array& array) {
    Take(json, "type", array.type);
    Take(json, "shape", array.shape);
    Take(json, "data", array.data);
  }

  void Read(const Json& json, Claim& claim) {
    Members members(json);
    Take(members, "format", claim.format);
    Take(members, "generation", claim.generation);
    Take(members, "oldest", claim.oldest);
    Take(members, "types", claim.types);
    Take(members, "operators", claim.operators);
    Take(members, "generations", claim.generations);
    Take(members, "ranks", claim.ranks);
    Take(members, "features", claim.features);
    Take(members, "lacks", claim.lacks);
    Take(members, "shows", claim.shows);
    Take(members, "hidden_fields", claim.hidden_fields);
    Take(members, "validates", claim.validates);
    Take(members, "optimizes", claim.optimizes);
    unknown_members_.merge(members.unread);
  }

  std::set<std::string> unknown_members_;
  Json header_;
  std::vector<std::optional<Blob>> blobs_;
};

template <typename Message, typename Fill>
Message Decode(const Source& source, Fill fill) {
  try {
    Decoder decoder(source);
    Message message;
    fill(decoder, decoder.header(), message);
    return message;
  } catch (const Json::exception& error) {
    throw ProtocolError(std::string("the header is not the JSON that the protocol asks for: ") +
                        error.what());
  }
}

}  // namespace

Blob Encode(std::string_view operation, const Request& request) {
  Encoder encoder;
  Json header;
  header["operation"] = operation;
  if (operation == "describe") return encoder.Frame(std::move(header));
  header["format"] = request.format;
  header["generation"] = request.generation;
  if (operation == "write") {
    header["graph"] = encoder.Of(request.graph);
  } else {
    header["file"] = encoder.Refer(request.file);
  }
  if (operation == "evaluate") header["inputs"] = encoder.List(request.inputs);
  return encoder.Frame(std::move(header));
}

Blob Encode(const Reply& reply) {
  Encoder encoder;
  Json header;
  header["status"] = reply.status;
  if (!reply.message.empty()) header["message"] = reply.message;
  if (reply.description) {
    header["name"] = reply.description->name;
    header["formats"] = encoder.List(reply.description->claims);
    header["operations"] = reply.description->operations;
    header["tags"] = reply.description->tags;
    if (!reply.description->command.empty()) header["command"] = reply.description->command;
  }
  if (reply.graph) header["graph"] = encoder.Of(*reply.graph);
  if (reply.file) header["file"] = encoder.Refer(*reply.file);
  if (reply.outputs) header["outputs"] = encoder.List(*reply.outputs);
  if (reply.signal != 0) header["signal"] = reply.signal;
  if (reply.exit_status != 0) header["exit_status"] = reply.exit_status;
  if (reply.adapter_error) header["adapter_error"] = true;
  return encoder.Frame(std::move(header));
}

Call DecodeCall(const Source& source) {
  return Decode<Call>(source, [](Decoder& decoder, const Json& header, Call& call) {
    decoder.Take(header, "operation", call.operation);
    decoder.Take(header, "format", call.request.format);
    decoder.Take(header, "generation", call.request.generation);
    decoder.Take(header, "file", call.request.file);
    decoder.Take(header, "graph", call.request.graph);
    decoder.Take(header, "inputs", call.request.inputs);
  });
}

Description DecodeDescription(std::string_view json) {
  try {
    Description description;
    Decoder().Read(Json::parse(json, nullptr, true, /*ignore_comments=*/true), description);
    return description;
  } catch (const Json::exception& error) {
    throw ProtocolError(error.what());
  }
}

Reply DecodeReply(const Source& source) {
  return Decode<Reply>(source, [](Decoder& decoder, const Json& header, Reply& reply) {
    reply.status.clear();
    decoder.Take(header, "status", reply.status);
    if (reply.status != "ok" && reply.status != "refused" && reply.status != "unsupported" &&
        reply.status != "crashed") {
      throw ProtocolError("the reply's status is not ok, refused, unsupported or crashed");
    }
    decoder.Take(header, "message", reply.message);
    if (header.contains("formats")) decoder.Read(header, reply.description.emplace());
    decoder.Take(header, "graph", reply.graph);
    decoder.Take(header, "file", reply.file);
    decoder.Take(header, "outputs", reply.outputs);
    decoder.Take(header, "signal", reply.signal);
    decoder.Take(header, "exit_status", reply.exit_status);
    decoder.Take(header, "adapter_error", reply.adapter_error);
  });
}

}  // namespace tensorvet::kit
