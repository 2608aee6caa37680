#pragma once

#include "models/monitor/fleet.h"

#include <QComboBox>

namespace qs {

/// Chooses the source for a page that has no sidebar.
class SourcePicker : public QComboBox
{
    Q_OBJECT
public:
    explicit SourcePicker(const Fleet& fleet);

    void display(const SourceView* selected);

signals:
    void picked(qs::SourceView* monitor);

private:
    const Fleet& m_fleet;
};

} // namespace qs
