#pragma once

#include "models/monitor/fleet.h"

namespace qs {

/// The same sources as another fleet's, judged from the public part of its samples. It polls nothing.
class PublicFleet : public Fleet
{
public:
    /// The other must have all its sources, and poll them itself.
    explicit PublicFleet(const Fleet& watched);
};

} // namespace qs
