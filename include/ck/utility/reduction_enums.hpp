#pragma once

namespace ck {

enum struct ReduceTensorOp { ADD, MUL, MIN, MAX, AMAX, AVG, NORM1, NORM2 };

}  // namespace ck
