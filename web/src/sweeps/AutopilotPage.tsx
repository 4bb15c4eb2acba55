import { Rocket } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useStartAutopilot, useSweeps } from "../api/sweeps";
import { useCompetition } from "../competitions/context";
import { SetupNeeded } from "../competitions/SetupNeeded";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { ErrorNotice } from "../ui/Notice";
import { NumberField } from "../ui/NumberField";
import { Page } from "../ui/Page";
import { SelectField } from "../ui/Select";
import { SweepList } from "./SweepList";
import { sweepPath } from "./sweeps";

function StartForm() {
  const { id, fold_schemes: schemes } = useCompetition();
  const navigate = useNavigate();
  const start = useStartAutopilot(id);
  const [minutes, setMinutes] = useState("5");
  const [scheme, setScheme] = useState(schemes[0]?.name ?? "");
  return (
    <Card>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          start.mutate(
            { minutes: Number(minutes), fold_scheme: scheme },
            { onSuccess: (pilot) => void navigate(sweepPath(pilot)) },
          );
        }}
      >
        <div className="fields">
          <NumberField
            label="Minutes"
            hint="It ends sooner when nothing more helps."
            step="any"
            required
            value={minutes}
            onChange={(event) => setMinutes(event.target.value)}
          />
          <SelectField label="Folds" value={scheme} options={schemes.map((each) => each.name)} onChange={setScheme} />
        </div>
        <ErrorNotice error={start.error} />
        <div className="row">
          <Button type="submit" variant="primary" icon={Rocket} busy={start.isPending}>
            Start autopilot
          </Button>
        </div>
      </form>
    </Card>
  );
}

export function AutopilotPage() {
  const { id, problem } = useCompetition();
  const query = useSweeps(id, "autopilot");
  if (problem) return <SetupNeeded title="Autopilot" />;
  return (
    <Page
      title="Autopilot"
      subtitle="Searches for features, trains varied models, tunes the best, blends them and writes the submission."
    >
      <StartForm />
      <Loaded query={query}>{(pilots) => pilots.length > 0 && <SweepList title="History" sweeps={pilots} />}</Loaded>
    </Page>
  );
}
