#pragma once

#include "models/presenters/table.h"
#include "views/pages/page.h"

class QLineEdit;
class QPlainTextEdit;

namespace qs {

class ActionBar;
class TableView;

/// A page of live tables with a filter. The first is the main one; its selected row can be shown in full beneath.
class TablePage : public Page
{
public:
    struct Section {
        Section(QString title, Table (*fromSample)(const Sample&));
        Section(QString title, Table (*fromMonitor)(const SourceView&)) : name(std::move(title)), build(fromMonitor) {}

        QString name;
        std::function<Table(const SourceView&)> build;
    };

    /// With no hint there is no detail pane.
    TablePage(const std::vector<Section>& sections, const QString& detailHint = {});

    void display(const Selection& selection) override;

private:
    void showDetail();

    std::vector<std::pair<Section, TableView*>> m_tables;
    QPlainTextEdit* m_detail;
    ActionBar* m_actions;
};

/// A box that filters these tables as one types.
QLineEdit* filterBox(const std::vector<TableView*>& tables);
/// A read-only pane for server text.
QPlainTextEdit* textPane(const QString& name, const QString& hint);
/// Leaves the pane, and what is selected in it, alone if the text is the same.
void setPaneText(QPlainTextEdit& pane, const QString& text);

} // namespace qs
