#pragma once

#include "models/config/owntable.h"
#include "models/monitor/fleet.h"
#include "models/monitor/requests.h"

#include <QDialog>
#include <QMap>
#include <QTimer>

class QLabel;
class QLineEdit;
class QPushButton;

namespace qs {

class TableView;
struct Table;

/// "Watch another table…": proposes a description, previews it as it is typed, and saves it. Or edits a saved one.
class TableDialog : public QDialog
{
public:
    TableDialog(Fleet& fleet, const SourceView& monitor, QWidget* parent);
    /// Without a monitor that can preview it, it is saved unseen.
    TableDialog(Fleet& fleet, const SourceView* monitor, const OwnTable& edited, QWidget* parent);

    void accept() override;

private:
    TableDialog(Fleet& fleet, QWidget* parent);

    QLayout* buildForm();
    void showCandidates(const std::vector<Proposal>& found, const QString& error);
    void fill(const Proposal& proposal);
    OwnTable typed() const;
    void proposeRetry();
    void showPreview(const Table& queues);
    void preview();

    Fleet& m_fleet;
    /// Where it is previewed.
    std::optional<Source> m_source;
    std::optional<OwnTable> m_edited;
    std::vector<Proposal> m_candidates;
    TableView* m_list;
    TableView* m_preview;
    QLabel* m_note;
    QPushButton* m_save = nullptr;
    QPushButton* m_proposeRetry;
    /// By key.
    QMap<QString, QLineEdit*> m_fields;
    QTimer m_typingPause;
    SourceRequest m_search;
    SourceRequest m_previewer;
};

} // namespace qs
