#pragma once

#include "app/demo/stage.h"

namespace qs {

/// One task of the demo.
struct Chapter {
    QString title;
    QString task;
    /// Where it is done, as --page names it.
    QString page;
    /// A marker to put on the charts as it opens; may be empty.
    QString marker;
    std::function<void(Stage&)> open = [](Stage&) {};
    /// A condition in SQL, and what to say once it holds; empty where there is only something to look at.
    QString isMended;
    QString outcome;
    /// Leaves the queues healthy, whether it was mended or skipped.
    std::function<void(Stage&)> close = [](Stage&) {};
};

/// Adds the story's shop to the healthy load, with what an earlier deploy has left behind.
void setUpStory(Stage& stage);
const std::vector<Chapter>& demoStory();

} // namespace qs
