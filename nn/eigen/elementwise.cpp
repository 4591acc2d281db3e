// The two formulas that built-in layers need. The play page is spared those of formulas.cpp.

#include "nn/eigen/elementwise.hpp"

namespace c4::eigen {

const Operation hyperbolic_tangent = function([](const At& at) { return tanh_of(at.x); },
                                              [](const At& at) { return 1 - (at.y * at.y); });

const Operation addition =
    arithmetic([](Pair p) { return p.x + p.y; }, [](Pair p) { return p.error; },
               [](Pair p) { return p.error; });

}  // namespace c4::eigen
