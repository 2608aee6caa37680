#pragma once

#include "models/config/files.h"
#include "models/config/noticesettings.h"
#include "models/notices/ledgerfile.h"
#include "models/notices/webrequest.h"

#include <QMap>
#include <QNetworkAccessManager>
#include <QTimer>

#include <functional>
#include <map>

namespace qs {

/// What the window shows of notifications.
struct NoticeState {
    Ledger ledger;
    /// What went wrong last, by webhook; under no name, with the ledger's file.
    QMap<QString, QString> problems;
};

/// Keeps the ledger, and tells each channel what the ledger says it has not been told. It blocks on the disk.
class Dispatcher : public QObject
{
public:
    struct Outlets {
        std::function<void(const NoticeState&)> state;
        /// Unset where there is no desktop.
        std::function<void(const QString& title, const QString& text, Told)> desktop;
    };

    Dispatcher(NoticeSettings settings, Outlets outlets);

    /// Ignored while another process tracks that source.
    void track(Ledger::Sighting sighting);
    /// Leaves the source to whichever other process watches it.
    void release(const QString& source);
    void change(const std::function<void(Ledger&)>& apply);
    /// Triggers and resolves a test incident on each webhook, without retrying.
    void sendTest(const std::function<void(const QString& webhook, const QString& error)>& done);

private:
    struct Channel {
        Webhook webhook;
        bool busy = false;
        Seconds notBefore{};
        Seconds backOff{};
    };

    void tick();
    void deliverNext(Channel& channel);
    void send(const Webhook& webhook, const TrackedIncident& incident, Told what,
              const std::function<void(const Delivery&)>& done);

    Seconds m_wait;
    Outlets m_outlets;
    std::vector<Channel> m_channels;
    LedgerFile m_file;
    Duties m_duties;
    std::map<QString, Ledger::Sighting> m_sightings;
    QMap<QString, QString> m_problems;
    QNetworkAccessManager m_network;
    QTimer m_timer;
};

} // namespace qs
