#include "views/sourcepicker.h"

#include "views/theme.h"

namespace qs {

SourcePicker::SourcePicker(const Fleet& fleet) : m_fleet(fleet)
{
    setObjectName("sourcePicker");
    setAccessibleName("Source");
    setMinimumContentsLength(18);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setIconSize({14, 14});
    connect(this, &QComboBox::activated, this, [this](int index) {
        if (index < std::ssize(m_fleet.monitors()))
            emit picked(m_fleet.monitors().at(index));
    });
}

void SourcePicker::display(const SourceView* selected)
{
    const auto& monitors = m_fleet.monitors();
    while (count() > std::ssize(monitors))
        removeItem(count() - 1);
    for (int i = 0; i < std::ssize(monitors); ++i) {
        if (i == count())
            addItem({});
        setItemText(i, oneLine(monitors[i]->source().name));
        setItemIcon(i, healthIcon(monitors[i]->verdict().health));
        if (monitors[i] == selected && currentIndex() != i)
            setCurrentIndex(i);
    }
}

} // namespace qs
