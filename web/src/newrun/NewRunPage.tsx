import { RotateCcw } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { useDevices, useParameters, useRunDetail } from "../api/queries";
import type { Parameter, ParsedParameters, Run } from "../api/types";
import { useCompetition } from "../competitions/context";
import { SetupNeeded } from "../competitions/SetupNeeded";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { Notices } from "../ui/Notice";
import { Page } from "../ui/Page";
import { applicable, draftOf, settingsOf } from "./draft";
import { LaunchPanel } from "./LaunchPanel";
import { ParameterGroups } from "./ParameterGroups";
import { PasteParameters } from "./PasteParameters";

function RunForm({ parameters, source }: { parameters: Parameter[]; source: Run | undefined }) {
  const [draft, setDraft] = useState(draftOf(parameters, source?.params ?? {}));
  const [notices, setNotices] = useState<string[]>([]);
  const shown = applicable(parameters, draft);
  const settings = settingsOf(shown, draft);

  function fill(parsed: ParsedParameters) {
    setDraft({ ...draft, ...draftOf(parameters, parsed.params) });
    setNotices(parsed.notices);
  }

  function reset() {
    setDraft({});
    setNotices([]);
  }

  const actions = (
    <>
      <Button variant="quiet" icon={RotateCcw} disabled={settings.length === 0} onClick={reset}>
        Reset
      </Button>
      <PasteParameters onRead={fill} />
    </>
  );
  return (
    <Page
      title={source ? `New run from #${source.id}` : "New run"}
      subtitle="An empty field keeps its default. Any field takes a list, such as 32, 128, 254, and lists make a grid."
      actions={actions}
    >
      <Notices notices={notices} />
      <div className="with-aside">
        <ParameterGroups parameters={shown} draft={draft} onChange={setDraft} />
        <Loaded query={useDevices()}>
          {(devices) => <LaunchPanel devices={devices} settings={settings} source={source} />}
        </Loaded>
      </div>
    </Page>
  );
}

function FormFrom({ source }: { source?: Run }) {
  return <Loaded query={useParameters()}>{(parameters) => <RunForm parameters={parameters} source={source} />}</Loaded>;
}

function CloneForm({ id }: { id: number }) {
  return <Loaded query={useRunDetail(id)}>{(run) => <FormFrom key={id} source={run} />}</Loaded>;
}

export function NewRunPage() {
  const { problem } = useCompetition();
  const [search] = useSearchParams();
  const from = search.get("from");
  if (problem) return <SetupNeeded title="New run" />;
  return from ? <CloneForm id={Number(from)} /> : <FormFrom />;
}
