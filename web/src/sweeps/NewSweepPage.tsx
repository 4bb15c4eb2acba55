import { Play } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useParseParameters } from "../api/mutations";
import { useDevices, useParameters } from "../api/queries";
import { useStartSweep, type SweepMethod } from "../api/sweeps";
import type { Device, Parameter } from "../api/types";
import { useCompetition } from "../competitions/context";
import { SetupNeeded } from "../competitions/SetupNeeded";
import { DeviceChoice } from "../newrun/DeviceChoice";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Field } from "../ui/Field";
import { Loaded } from "../ui/Loaded";
import { NameField } from "../ui/NameField";
import { ErrorNotice } from "../ui/Notice";
import { NumberField } from "../ui/NumberField";
import { Page } from "../ui/Page";
import { optionsOf, SelectField } from "../ui/Select";
import { dimensionOf, rowOf, SpaceEditor } from "./SpaceEditor";
import { methods, sweepPath } from "./sweeps";

const usuallyVaried = ["depth", "l2_leaf_reg", "random_strength", "subsample", "rsm"];

const methodHints = {
  tpe: "Tries more near the best trials so far.",
  random: "Draws each trial on its own.",
  grid: "Tries every combination, in order.",
};

function SweepForm({ parameters, devices }: { parameters: Parameter[]; devices: Device[] }) {
  const { id, fold_schemes: schemes } = useCompetition();
  const navigate = useNavigate();
  const [start, parse] = [useStartSweep(id), useParseParameters()];
  const [rows, setRows] = useState(parameters.filter(({ name }) => usuallyVaried.includes(name)).map(rowOf));
  const [method, setMethod] = useState<SweepMethod>("tpe");
  const [chosen, setChosen] = useState(devices.filter(({ problem }) => !problem).map((device) => device.id));
  const [scheme, setScheme] = useState(schemes[0]?.name ?? "");
  const [name, setName] = useState("");
  const [shared, setShared] = useState("");
  const grid = method === "grid";

  function submit(form: FormData) {
    const number = (field: string) => (form.get(field) ? Number(form.get(field)) : undefined);
    const numbers = Object.fromEntries(["trials", "minutes", "seed", "window"].map((field) => [field, number(field)]));
    const request = { name: name.trim(), method, space: rows.map(dimensionOf), devices: chosen, fold_scheme: scheme };
    const startWith = ({ params }: { params?: Record<string, unknown> }) =>
      start.mutate(
        { ...request, ...numbers, params, keep_poor: !form.has("prune") },
        { onSuccess: (sweep) => void navigate(sweepPath(sweep)) },
      );
    parse.reset();
    if (shared.trim()) parse.mutate(shared, { onSuccess: startWith });
    else startWith({});
  }

  return (
    <form
      className="with-aside"
      onSubmit={(event) => {
        event.preventDefault();
        submit(new FormData(event.currentTarget));
      }}
    >
      <div className="stack">
        <SpaceEditor parameters={parameters} rows={rows} grid={grid} onChange={setRows} />
        <Card title="All trials">
          <div className="stack">
            <Field
              label="Fixed parameters"
              hint="NAME=VALUE settings or a pasted dictionary. The rest keep their defaults."
            >
              {(control) => (
                <textarea
                  {...control}
                  rows={2}
                  spellCheck={false}
                  placeholder="grow_policy=Depthwise, learning_rate=0.1"
                  value={shared}
                  onChange={(event) => setShared(event.target.value)}
                />
              )}
            </Field>
            <div className="fields">
              <NumberField label="Seed" name="seed" defaultValue={0} hint="The same seed repeats the sweep." />
              <NumberField
                label="Window"
                name="window"
                min={1}
                defaultValue={4}
                hint="This many trials can run at once, unaware of each other."
              />
            </div>
            <label className="inline">
              <input type="checkbox" name="prune" defaultChecked /> Stop poor trials after their first folds
            </label>
          </div>
        </Card>
      </div>
      <Card>
        <div className="stack">
          <SelectField
            label="Method"
            hint={methodHints[method]}
            value={method}
            options={optionsOf(methods)}
            onChange={setMethod}
          />
          <NumberField
            key={String(grid)}
            label="Trials"
            name="trials"
            min={1}
            defaultValue={grid ? "" : 30}
            placeholder={grid ? "The whole grid" : "As many as fit"}
          />
          <NumberField label="Minutes" name="minutes" step="any" placeholder="No limit" />
          <DeviceChoice devices={devices} chosen={chosen} onChange={setChosen} />
          <SelectField label="Folds" value={scheme} options={schemes.map((each) => each.name)} onChange={setScheme} />
          <NameField value={name} onChange={setName} />
          <ErrorNotice error={parse.error ?? start.error} />
          <Button
            type="submit"
            variant="primary"
            icon={Play}
            busy={parse.isPending || start.isPending}
            disabled={chosen.length === 0}
          >
            {chosen.length === 0 ? "Choose a device" : "Start sweep"}
          </Button>
        </div>
      </Card>
    </form>
  );
}

export function NewSweepPage() {
  const [parameters, devices] = [useParameters(), useDevices()];
  if (useCompetition().problem) return <SetupNeeded title="New sweep" />;
  return (
    <Page title="New sweep" subtitle="The ranges start as the ones that are usually worth searching.">
      <Loaded query={parameters}>
        {(table) => <Loaded query={devices}>{(found) => <SweepForm parameters={table} devices={found} />}</Loaded>}
      </Loaded>
    </Page>
  );
}
