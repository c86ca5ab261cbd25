// All the code that is particular to one format, as one object. Programs call Read(), Write() and
// the tools; those call this. Modules are static and thread-safe.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "tensorvet/format.h"
#include "tensorvet/read.h"

namespace tensorvet {

namespace wire {
class Schema;
class Writer;
}  // namespace wire

// A parsed JSON document, which can become a buffer under any schema.
class JsonModel {
 public:
  virtual ~JsonModel() = default;

  // Whether the root has the member `key`, with a value other than null.
  virtual bool Has(std::string_view key) const = 0;
  [[nodiscard]] virtual Result<SharedBytes> Compile(const wire::Schema& schema) = 0;
  // Only the table in the root's member `key`, which it must have. That becomes the buffer's root.
  [[nodiscard]] virtual Result<SharedBytes> CompileMember(const wire::Schema& schema,
                                                          std::string_view key) = 0;
};

struct JsonReadings {
  std::vector<Reading> readings;  // At least one.
  // Where the JSON fits generations that number its names differently: those generations.
  std::vector<const Generation*> possible_generations{};
};

struct Mended {
  SharedBytes buffer;                // Empty if nothing was changed.
  std::vector<std::string> changes;  // A line for each.
};

// The real values that an operator clamps its result to.
struct Bounds {
  float least = -std::numeric_limits<float>::infinity();
  float most = std::numeric_limits<float>::infinity();

  bool operator==(const Bounds&) const = default;
};

class FormatModule {
 public:
  explicit FormatModule(FormatFacts facts) : facts_(std::move(facts)) {}
  virtual ~FormatModule() = default;

  const FormatFacts& facts() const { return facts_; }

  // The format's schema, with the numbers of `generation`.
  virtual const wire::Schema& SchemaOf(const Generation& generation) const = 0;
  // Null if `name` is none of this format's. By default a generation has only its own name.
  virtual const Generation* FindGeneration(std::string_view name) const;

  // Each plausible reading of `file`, at least one. `hint` is what the user says wrote it. It may
  // be null, or of another format.
  [[nodiscard]] virtual Result<std::vector<Reading>> Decode(const SharedBytes& file,
                                                            const Generation* hint) const = 0;
  // Whether what Decode() gave shows that a file without any identifier is of this format. By
  // default it must have found a tensor.
  virtual bool IsEvidentlyOwn(Bytes file, const Result<std::vector<Reading>>& decoded) const;
  // By default the JSON is compiled under the newest schema, and decoded.
  [[nodiscard]] virtual Result<JsonReadings> DecodeJson(JsonModel& json,
                                                        const Generation* hint) const;
  // What `generation` calls the operator of `node`. By default its Node::op, or else its kind.
  virtual std::string_view OperatorName(const StatedGraph& graph, const Node& node,
                                        const Generation& generation) const;
  // The table of attributes that the operator `name` has. Null, which is the default, if it has
  // none that the schema describes.
  virtual const wire::Layout* AttributesOf(std::string_view name,
                                           const Generation& generation) const;

  // What the division `node` clamps its quotient to. By default there are no bounds.
  virtual Bounds BoundsOf(const Node& node) const;

  // What `file` says about its version and its writer's. By default nothing.
  virtual std::vector<Stamp> StampsIn(Bytes file) const;

  // Appends what `generation` cannot express of `graph`, beyond the types and features it lacks.
  virtual void FindLosses(const StatedGraph& graph, const Generation& generation,
                          std::vector<std::string>& losses) const = 0;

  // What the data of `tensor` adds to a file that is built in front of `old`. By default its size.
  virtual uint64_t NewDataBytes(const Tensor& tensor, const Generation& generation,
                                Bytes old) const;
  // `graph` is valid, and has no losses.
  virtual SharedBytes Encode(const StatedGraph& graph, const Generation& generation,
                             wire::Writer& writer) const = 0;

  // A buffer for JSON to print, which also holds whatever follows the FlatBuffer in `file`. By
  // default that is `file`.
  [[nodiscard]] virtual Result<SharedBytes> WithoutTrailer(const SharedBytes& file) const;

  // `graph` is about to move to another format. This says with plain nodes what its extras say, as
  // far as that can be done. By default it has no extras.
  virtual void Depart(StatedGraph& graph) const;
  // Changes how `graph` says things to how `target` does. By default there is one way.
  virtual void Respell(StatedGraph& graph, const Generation& target) const;
  // `graph` as `other` would say it, for comparing the two. Empty if it needs no change. Any nodes
  // that it makes up come last.
  virtual std::optional<StatedGraph> SpeltLike(const StatedGraph& graph,
                                               const StatedGraph& other) const;
  // Mends each fault of `reading` that has exactly one right fix. By default none has.
  [[nodiscard]] virtual Result<Mended> Mend(const Reading& reading) const;

 private:
  FormatFacts facts_;
};

const FormatModule& ModuleOf(Format format);

// Each format defines this in its own folder.
#define TV_FORMAT(enumerator, name) \
  namespace name {                  \
  const FormatModule& Module();     \
  }
#include "tensorvet/formats.def"
#undef TV_FORMAT

}  // namespace tensorvet
