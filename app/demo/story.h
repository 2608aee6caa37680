#pragma once

#include "app/demo/stage.h"

namespace qs {

/// One incident of the demo, which the user mends.
struct Chapter {
    QString title;
    QString task;
    /// A marker to put on the charts as it opens; may be empty.
    QString marker;
    std::function<void(Stage&)> open;
    /// A condition in SQL, and what to say once it holds.
    QString isMended;
    QString outcome;
    /// Leaves the queues healthy, whether it was mended or skipped.
    std::function<void(Stage&)> close;
};

const std::vector<Chapter>& demoStory();

} // namespace qs
