#include "yoke/io/mesh.hpp"

#include <bit>

#include "scratch.hpp"

namespace yoke::io::test {
namespace {

using testing::ElementsAre, testing::HasSubstr, testing::StartsWith;

const std::string header = "# vtk DataFile Version 3.0\ntitle\nASCII\nDATASET UNSTRUCTURED_GRID\n";
const std::string points = "POINTS 5 float\n0 0 0 1 0 0\n0 1 0 0 0 1 +1 1.0D0 -1.5e0\n";
const std::string two_cells = header + points + "CELLS 2 10\n4 0 1 2 3\n4 4 3 2 1\nCELL_TYPES 2\n10\n10\n";

template <class T>
std::string big_endian(std::initializer_list<T> values) {
  std::string bytes;
  for (const T value : values) {
    const auto own = std::bit_cast<std::array<char, sizeof(T)>>(value);
    bytes.append(own.rbegin(), own.rend());
  }
  return bytes + "\n";
}

class Meshes : public Scratch {
 protected:
  static void expect_two_cells(const MeshFile& found) {
    EXPECT_THAT(found.mesh.points, ElementsAre(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, -1.5));
    EXPECT_THAT(found.mesh.cells, ElementsAre(0, 1, 2, 3, 4, 3, 2, 1));
  }

  static std::vector<std::string> names_of(const MeshFile& found) {
    std::vector<std::string> names;
    names.reserve(found.fields.size());
    for (const MeshField& field : found.fields)
      names.push_back(field.name + (field.on == FieldOn::cells ? "/cells" : ""));
    return names;
  }

  std::string why(const std::string& bytes) const {
    return refusal([](const std::string& name) { read_mesh(name); }, bytes);
  }
};

TEST_F(Meshes, ComeAsTextWithEveryKindOfAttribute) {
  const MeshFile found = read_mesh(file(
      two_cells +
      "CELL_DATA 2\nscalars part int\n7 8\nCOLOR_SCALARS c 2\n0 1 0.5 1\nTENSORS6 s float\n1 0 0 0 0 0 0 0 3 "
      "0 0 4\n"
      "POINT_DATA 5\nSCALARS wall%20heat double 1\nLOOKUP_TABLE own\n1 2 3 4 nan\nLOOKUP_TABLE own 1\n0 0 0 "
      "1\n"
      "VECTORS v float\n3 4 0 0 0 0 0 0 0 0 0 0 0 0 -2\nMETADATA\nCOMPONENT_NAMES\nx\n\nz\nINFORMATION 0\n\n"
      "TEXTURE_COORDINATES t 1 float\n0 0 0 0 0\nFIELD f 3\nnames 1 5 string\na\n\nc\nd\ne\nNULL_ARRAY\np 1 "
      "5 long\n5 4 3 2 1"));
  expect_two_cells(found);
  ASSERT_THAT(names_of(found), ElementsAre("part/cells", "s/cells", "wall heat", "v", "t", "p"));
  EXPECT_THAT(found.fields[1].scalars(), ElementsAre(1, 5));
  EXPECT_THAT(found.fields[2].values, ElementsAre(1, 2, 3, 4, testing::IsNan()));
  EXPECT_THAT(found.fields[3].scalars(), ElementsAre(5, 0, 0, 0, 2));
  EXPECT_THAT(found.fields[5].scalars(), ElementsAre(5, 4, 3, 2, 1));
}

TEST_F(Meshes, HaveBytesThatAreWrittenAsColours) {
  const MeshFile found = read_mesh(file(two_cells + "CELL_DATA 2\nCOLOR_SCALARS label 1\n0.00784314 1\n"));
  EXPECT_THAT(found.fields.at(0).values, ElementsAre(2, 255));
}

TEST_F(Meshes, ComeInBinaryWithOffsets) {
  const std::string bytes =
      "# vtk DataFile Version 5.1\n\nBINARY\nDATASET UNSTRUCTURED_GRID\nFIELD f 1\nTIME 1 1 double\n" +
      big_endian({0.5}) + "POINTS 5 float\n" +
      big_endian<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, -1.5}) +
      "METADATA\nINFORMATION 1\nNAME L2_NORM_RANGE LOCATION vtkDataArray\nDATA 2 0 2\n\nCELLS 3 8\nOFFSETS "
      "vtktypeint64\n" +
      big_endian<std::int64_t>({0, 4, 8}) + "CONNECTIVITY vtktypeint32\n" +
      big_endian({0, 1, 2, 3, 4, 3, 2, 1}) + "CELL_TYPES 2\n" + big_endian({10, 10}) +
      "CELL_DATA 2\nSCALARS a short\nLOOKUP_TABLE default\n" + big_endian<std::int16_t>({0x0A20, -2}) +
      "COLOR_SCALARS c 1\n \n\nFIELD f 3\nn 1 2 string\n\xC1x\xC0\nb 1 2 bit\n\x40\nu 1 2 "
      "unsigned_char\n\xFF\n\n";
  const MeshFile found = read_mesh(file(bytes));
  expect_two_cells(found);
  ASSERT_THAT(names_of(found), ElementsAre("a/cells", "c/cells", "b/cells", "u/cells"));
  EXPECT_THAT(found.fields[0].values, ElementsAre(0x0A20, -2));
  EXPECT_THAT(found.fields[1].values, ElementsAre(32, 10));
  EXPECT_THAT(found.fields[2].values, ElementsAre(0, 1));
  EXPECT_THAT(found.fields[3].values, ElementsAre(255, 10));
  EXPECT_EQ(why(bytes.substr(0, bytes.find("CELL_TYPES") - 4)), "in: the file ends inside CONNECTIVITY");
}

TEST_F(Meshes, MayHaveSurfacesThatAreSkipped) {
  const std::string bytes = header + points +
                            "CELLS 4 16\n1 2\n4 0 1 2 3\n3 0 1 2\n4 4 3 2 1\nCELL_TYPES 4\n1 10 5 10\n"
                            "CELL_DATA 4\nSCALARS id int 1\nLOOKUP_TABLE default\n1 2 3 4\n";
  EXPECT_THAT(why(bytes), StartsWith("in:14: cell 0 is a vertex (VTK type 1)"));
  const MeshFile found = read_mesh(file(bytes), SurfaceCells::skip);
  expect_two_cells(found);
  EXPECT_THAT(found.fields.at(0).values, ElementsAre(2, 4));
}

TEST_F(Meshes, AreRefusedWithTheLineAndTheCause) {
  const std::string start = header + points;
  for (const auto& [bytes, message] : std::vector<Refused>{
           {"<?xml version=\"1.0\"?>\n<VTKFile type=\"UnstructuredGrid\">", "in: is XML VTK"},
           {"1 2 3\n", "in: is not a legacy VTK file"},
           {"# vtk DataFile Version 3.0\nt\nASCII\nDATASET POLYDATA\n", "in:4: the dataset is 'POLYDATA'"},
           {header, "in: has no POINTS"},
           {header + "POINTS 2000000000 float\n0 0 0\n", "in:5: the file is too short for POINTS"},
           {header + "POINTS -1 float\n", "in:5: the number of points is '-1'"},
           {header + "POINTS 1 quad\n0 0 0\n", "in:5: POINTS has the type 'quad'"},
           {header + "POINTS 1 float\n0 inf 0\n", "in:6: a coordinate of point 0 is inf"},
           {header + "POINTS 1 float\n0 0,5 0\n",
            "in:6: '0,5' stands where number 2 of the 3 of POINTS is due"},
           {header + "POINTS 1 float\n0 0 0 7\n", "in:6: '7' is no keyword"},
           {start + "CELLS 1 5\n4 0 1 2 5\n", "in:9: a cell's point is 5"},
           {start + "CELLS 2 5\n4 0 1 2 3\n", "in:9: the 5 numbers of CELLS do not make up 2 cells"},
           {start + "CELLS 1 5\n4 0 1 2 3\n", "in: has CELLS, and no CELL_TYPES"},
           {start + "CELLS 1 5\n4 0 1 2", "in:9: the file ends after 4 of the 5 numbers of CELLS"},
           {start + "CELLS 1 6\n5 0 1 2 3 4\nCELL_TYPES 1\n14\n", "in:11: cell 0 is a pyramid"},
           {start + "CELLS 1 4\n3 0 1 2\nCELL_TYPES 1\n10\n", "in:11: cell 0 is a tetrahedron with 3 points"},
           {start + "CELLS 3 8\nOFFSETS int\n0 8 4\n", "in:10: the OFFSETS must rise from 0 to 8"},
           {two_cells + "POINT_DATA 4\n", "in:14: there are data for 4 points, and the mesh has 5"}}) {
    EXPECT_THAT(why(bytes), StartsWith(message));
  }
}

TEST_F(Meshes, ComeFromTetGenCountedFromZeroOrOne) {
  file(
      "# points\n5 3 1 1\n1 0 0 0 0.5 1\n2 1 0 0 1.5 1 # two\n\n3 0 1 0 2.5 0\r\n4 0 0 1 3.5 0\n5 1 1 -1.5 "
      "4.5 0\n",
      "a.1.node");
  const MeshFile found = read_mesh(file("2 4 1\n1 1 2 3 4 7\n2 5 4 3 2 8\n# made by hand", "a.1.ele"));
  expect_two_cells(found);
  ASSERT_THAT(names_of(found), ElementsAre("attribute", "marker", "region/cells"));
  EXPECT_THAT(found.fields[0].values, ElementsAre(0.5, 1.5, 2.5, 3.5, 4.5));
  EXPECT_THAT(found.fields[2].values, ElementsAre(7, 8));

  file("2 10\n0 0 1 2 3 0 0 0 0 0 0\n1 4 3 2 1 0 0 0 0 0 0\n", "b.ele");
  expect_two_cells(read_mesh(file("5\n0 0 0 0\n1 1 0 0\n2 0 1 0\n3 0 0 1\n4 1 1 -1.5\n", "b.node")));
}

TEST_F(Meshes, OfTetGensAreRefusedWithTheLineAndTheCause) {
  EXPECT_THAT(failure([&] { read_mesh(file("0 4 0\n", "a.ele")); }), StartsWith("a.node: cannot be read"));
  const auto why_pair = [&](const std::string& nodes, const std::string& cells) {
    file(nodes, "a.node");
    return failure([&] { read_mesh(file(cells, "a.ele")); });
  };
  const std::string nodes = "2 3 0 0\n1 0 0 0\n2 1 0 0\n";
  EXPECT_THAT(why_pair("1 2 0 0\n1 0 0\n", "0"), StartsWith("a.node:1: the points have 2 dimensions"));
  EXPECT_THAT(why_pair("2\n1 0 0 0\n3 0 0 0\n", "0"),
              StartsWith("a.node:3: point 3 stands where point 2 is due"));
  EXPECT_THAT(why_pair("2000000000 3 0 0\n", "0"), HasSubstr("too short"));
  EXPECT_THAT(why_pair(nodes, "1 3 0\n1 1 2 2\n"), StartsWith("a.ele:1: the cells are triangles"));
  EXPECT_EQ(why_pair(nodes, "1 4 0\n1 1 2 2 0\n"), "a.ele:2: the point 0 is outside 1 to 2");
  EXPECT_EQ(why_pair(nodes, "2 4 0\n1 1 2 2 1\n"), "a.ele: ends after 1 of its 2 cells");
  EXPECT_THAT(why_pair(nodes, "0 4 0\n1 1 2 2 1\n"), StartsWith("a.ele:2: there are more than the 0 cells"));
}

}  // namespace
}  // namespace yoke::io::test
