#pragma once

#include "app/demo/incidents.h"
#include "models/monitor/recorder.h"
#include "models/monitor/source.h"

#include <QObject>
#include <QTemporaryDir>

#include <atomic>

namespace qs {

/// A throwaway server with a live workload, run on a thread of its own. Destroying it waits for the clean-up.
class Demo : public QObject
{
    Q_OBJECT
public:
    /// With no incident it tells the story. Unless it has a user to wait for, it goes on by itself after a minute.
    /// It starts when the event loop does.
    Demo(const QString& incident, bool hasUser);

    bool hasFailed() const { return m_failed; }
    /// Goes on to the next part of the story.
    void advance() { m_isAdvanced = true; }

    /// For the URL that ready() gave.
    Source source(const QString& url) const;
    /// Of a history file that goes with the demo. Null without a user.
    Recorder* recorder();

signals:
    void ready(const QString& url);
    /// The button's label is empty at the end, and the page where the text is about none.
    void guided(const QString& title, const QString& text, const QString& button, const QString& page);
    void marked(const QString& text);
    void failed(const QString& why);

private:
    void run(const QString& incident, const std::stop_token& stop);
    void tellStory(Stage& stage, const std::stop_token& stop);
    /// Until the user goes on, or the condition holds. Returns whether it does.
    bool await(const std::stop_token& stop, const std::function<bool()>& condition = {});
    QString historyPath() const { return m_folder.filePath("history.sqlite"); }

    bool m_hasUser;
    std::atomic_bool m_failed = false;
    std::atomic_bool m_isAdvanced = false;
    QTemporaryDir m_folder;
    std::unique_ptr<Recorder> m_recorder;
    std::jthread m_thread;
};

} // namespace qs
