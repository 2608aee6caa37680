#pragma once

#include "models/monitor/fleet.h"

namespace qs {

/// The same sources as another fleet's, judged from samples that have lost their private text. It polls nothing.
class PublicFleet : public Fleet
{
public:
    /// The other must have all its sources.
    explicit PublicFleet(const Fleet& watched);
};

} // namespace qs
