#pragma once

#include "models/monitor/fleet.h"

#include <QDialog>

class QLabel;

namespace qs {

class EntryList;

/// Lists where notices go; adds, edits, removes and tests webhooks.
class NoticesDialog : public QDialog
{
public:
    /// The fleet must send notices.
    NoticesDialog(Fleet& fleet, QWidget* parent);

private:
    void showWebhooks();
    void edit(const Webhook& webhook);
    void confirmRemoval(const QString& name);
    void sendTest(const Webhook& webhook);
    void showState(const QString& webhook, const QString& state);

    Fleet& m_fleet;
    EntryList* m_list;
    QLabel* m_result;
    std::vector<std::unique_ptr<Thread>> m_fetches;
};

} // namespace qs
