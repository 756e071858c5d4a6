// The second kernel of a matmul whose row sums span several tiles.
#pragma once

#include "hopper/params.hpp"

namespace ck::hopper {

struct RowParts {
    RowSumsParams partial;
    RowSumsParams whole;
    long_index_t rows;  ///< Over all the batch.
    int count;
};

/// Adds each row's parts in order.
void add_row_parts(const RowParts& parts, hipStream_t stream);

}  // namespace ck::hopper
