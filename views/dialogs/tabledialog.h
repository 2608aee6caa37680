#pragma once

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

/// "Watch another table…": proposes a description, previews it as it is typed, and saves it.
class TableDialog : public QDialog
{
public:
    TableDialog(Fleet& fleet, const SourceView& monitor, QWidget* parent);

    void accept() override;

private:
    QLayout* buildForm();
    void showCandidates(const std::vector<Proposal>& found, const QString& error);
    void fill(const Proposal& proposal);
    Proposal typed() const;
    void preview();

    Fleet& m_fleet;
    Source m_source;
    std::vector<Proposal> m_candidates;
    TableView* m_list;
    TableView* m_preview;
    QLabel* m_note;
    QPushButton* m_save = nullptr;
    /// By key.
    QMap<QString, QLineEdit*> m_fields;
    QTimer m_typingPause;
    SourceRequest m_search;
    SourceRequest m_previewer;
};

} // namespace qs
