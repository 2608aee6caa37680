#pragma once

#include "models/sample/sample.h"

namespace qs {

/// Reads one source. It is used on one thread, never the GUI's.
class Store
{
public:
    virtual ~Store() = default;

    /// Connects if need be and polls once. Failures are part of the sample.
    virtual Sample poll() = 0;
};

} // namespace qs
