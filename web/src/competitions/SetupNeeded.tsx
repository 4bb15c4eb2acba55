import { Table2 } from "lucide-react";
import { competitionPath } from "../lib/paths";
import { LinkButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { Page } from "../ui/Page";
import { useCompetition } from "./context";

/** Stands in for a page that cannot work until the competition's data is corrected. */
export function SetupNeeded({ title }: { title: string }) {
  const { id, problem } = useCompetition();
  const action = <LinkButton to={competitionPath(id, "data")}>Open the data</LinkButton>;
  return (
    <Page title={title}>
      <Card>
        <Empty icon={Table2} title="Finish setting up first" action={action}>
          {problem}
        </Empty>
      </Card>
    </Page>
  );
}
