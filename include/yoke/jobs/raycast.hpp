// Direct volume rendering of tetrahedral meshes, with the same bits on every device. docs/raycast.md is the
// guide.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "yoke/core/image.hpp"
#include "yoke/core/tet_mesh.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke {

/// It looks at the centre of the mesh's bounding box, with z upward. Angles are in degrees.
struct OrbitCamera {
  double azimuth = -55;   ///< Around z: 0 looks from +x, and 90 from +y.
  double elevation = 25;  ///< 90 looks from +z.
  /// At 1, the mesh's bounding sphere just fits the image. From 0.001 to 10,000.
  double zoom = 1;
  /// The angle that the sphere fills, up to 120. With 0, the rays are parallel.
  double perspective = 0;
  /// Moves the image's centre to the right and up, in the sphere's radii.
  std::array<double, 2> pan{};
};

/// What the medium is like where the field has some value.
struct TransferPoint {
  double value = 0;
  double red = 0, green = 0, blue = 0;  ///< From 0 to 1.
  double extinction = 0;                ///< For each unit of the mesh's length.
};

struct RaycastOptions {
  OrbitCamera camera{};
  /// By rising value. It is linear between them, and constant beyond. By default it runs from a faint blue to
  /// a dense red, with an extinction that suits the mesh's size.
  std::vector<TransferPoint> transfer{};
  /// The values at the ends of the default function: by default the field's least and greatest.
  std::optional<std::array<double, 2>> range{};
  double opacity = 1;                  ///< Multiplies the extinction.
  std::array<double, 3> background{};  ///< Of an image with no alpha: red, green and blue, from 0 to 1.
};

/// Work is counted in tiles of 16 x 16 rays.
struct RaycastResult {
  Report report;        ///< Of the whole frame. Its work is the walk's.
  Report entry_report;  ///< Of finding where each ray enters the mesh.
  Report walk_report;   ///< Of following the rays from cell to cell.
};

struct RaycastIntegral : RaycastResult {
  double pixel_area = 0;
  double integral = 0;  ///< The pixels' sum times their area: that of the field over the volume in view.
};

/// A mesh and a field on it, laid out for many frames.
///
/// It keeps a copy of its own on the host, and another on each GPU from the first frame there. So the arrays
/// that it was made from may go. Copies of a scene share those, and any thread may use one.
class RaycastScene {
 public:
  /// The arrays may be in host or GPU memory. With no `values`, the field is 1 everywhere. Throws Error for
  /// sizes that do not fit, and for a cell with a point that is missing or a number that is not finite.
  RaycastScene(const Context& context, TetMeshView mesh, View<const double> values = {},
               FieldOn field_on = FieldOn::points);

  /// Without those that repeat a point or another cell.
  Index cell_count() const;
  Index boundary_face_count() const;
  double volume() const;
  /// Of the sphere that the camera fits into the image.
  std::array<double, 3> centre() const;
  double radius() const;
  /// The field's least and greatest value.
  std::array<double, 2> range() const;

  /// Emission and absorption, into an image in host or GPU memory: RGB over the background, or RGBA that is
  /// not premultiplied. Floats run from 0 to 1. `context` is the one that made the scene, or comes from it
  /// through `on` or a `with_` function.
  RaycastResult render(const Context& context, ImageView<std::uint8_t> image,
                       const RaycastOptions& options = {}) const;
  RaycastResult render(const Context& context, ImageView<float> image,
                       const RaycastOptions& options = {}) const;

  /// An X-ray: the field's integral along each pixel's ray. The camera's rays must be parallel.
  RaycastIntegral integrate(const Context& context, MatrixView<float> image,
                            const OrbitCamera& camera = {}) const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace yoke
