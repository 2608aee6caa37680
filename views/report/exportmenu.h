#pragma once

#include "models/presenters/queuelistmodel.h"

#include <QMenu>

#include <functional>

namespace qs {

/// Opens a file dialog, and later calls back with the chosen path.
void askWhereToSave(QWidget* parent, const QString& suffix, const std::function<void(const QString&)>& write);
/// Returns what to tell the user.
QString saveAndTell(const QString& path, const QByteArray& bytes);

/// Turns what the charts show into a report, a summary, a picture or a table.
class ExportMenu : public QMenu
{
    Q_OBJECT

public:
    using Shown = std::function<std::pair<Selection, TimeRange>()>;
    ExportMenu(Shown shown, QWidget* parent);

signals:
    void finished(const QString& message);

private:
    void askWhere(const QString& suffix, const std::function<void(const Selection&, TimeRange, const QString&)>& write);

    Shown m_shown;
};

} // namespace qs
