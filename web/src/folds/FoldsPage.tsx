import type { FoldScheme } from "../api/types";
import { useCompetition } from "../competitions/context";
import { SetupNeeded } from "../competitions/SetupNeeded";
import { formatPercent, plural } from "../lib/format";
import { TrashButton } from "../trash/TrashButton";
import { Badge } from "../ui/Badge";
import { Card } from "../ui/Card";
import { Page } from "../ui/Page";
import { describeScheme, foldKinds } from "./schemes";
import { SchemeForm } from "./SchemeForm";

function SchemeCard({ scheme }: { scheme: FoldScheme }) {
  const { train_rows: rows, fold_schemes: schemes } = useCompetition();
  const { title, help } = foldKinds[scheme.kind];
  const actions = (
    <>
      {scheme === schemes[0] && <Badge color="var(--accent)">Default</Badge>}
      {schemes.length > 1 && (
        <TrashButton kind="fold_scheme" ids={[scheme.id]} what={scheme.name}>
          A scheme that runs use cannot be deleted.
        </TrashButton>
      )}
    </>
  );
  const facts = [
    plural(scheme.count ?? 0, "fold"),
    describeScheme(scheme),
    `${plural(scheme.validated_rows, "row")} scored (${formatPercent(scheme.validated_rows / rows)})`,
  ];
  return (
    <Card title={scheme.name} hint={`${title}. ${help}`} actions={actions}>
      {facts.filter(Boolean).join(" · ")}
    </Card>
  );
}

export function FoldsPage() {
  const { problem, fold_schemes: schemes } = useCompetition();
  if (problem) return <SetupNeeded title="Folds" />;
  return (
    <Page
      title="Folds"
      subtitle="A scheme is frozen when it is made, so runs on it are scored on the same rows. Choose one when you start a run."
    >
      <div className="with-aside">
        <div className="stack">
          {schemes.map((scheme) => (
            <SchemeCard key={scheme.id} scheme={scheme} />
          ))}
        </div>
        <SchemeForm key={schemes.length} />
      </div>
    </Page>
  );
}
