import { Download, Upload } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { foldsUrl, useUploadRun } from "../api/runs";
import type { CompetitionDetail } from "../api/types";
import { useCompetition } from "../competitions/context";
import { SetupNeeded } from "../competitions/SetupNeeded";
import { UploadStatus } from "../competitions/UploadStatus";
import { runPath } from "../lib/paths";
import { Button, LinkButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Field } from "../ui/Field";
import { NameField } from "../ui/NameField";
import { Page } from "../ui/Page";
import { SelectField } from "../ui/Select";

function describeColumns({ id_column: id, task, classes }: CompetitionDetail): string {
  const predictions = {
    regression: "a column of predicted values",
    binary: `a column with the probability of “${classes.at(-1) ?? ""}”`,
    multiclass: "a column of probabilities for each class, named as the class",
  };
  return `Each file needs ${id ? `the column “${id}”` : "a column “row” that counts from 0"}, and ${predictions[task]}. Rows may come in any order.`;
}

export function UploadRunPage() {
  const competition = useCompetition();
  const { id, problem, fold_schemes: schemes, test_rows: testRows } = competition;
  const [scheme, setScheme] = useState(schemes[0]?.name ?? "");
  const [name, setName] = useState("");
  const [files, setFiles] = useState<{ oof?: File; test?: File }>({});
  const upload = useUploadRun(id);
  const navigate = useNavigate();
  if (problem) return <SetupNeeded title="Upload a run" />;

  function submit() {
    const form = new FormData();
    for (const [field, value] of Object.entries({ name, fold_scheme: scheme, ...files })) {
      if (value) form.append(field, value);
    }
    upload.mutate(form, { onSuccess: (run) => void navigate(runPath(run)) });
  }
  const fileField = (role: keyof typeof files, label: string, hint: string) => (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          {...control}
          type="file"
          required={role === "oof"}
          onChange={({ target }) => setFiles({ ...files, [role]: target.files?.[0] })}
        />
      )}
    </Field>
  );

  return (
    <Page title="Upload a run" subtitle="A model from any library can be scored, compared and blended like any run.">
      <div className="halves">
        <Card title="1. Train on the same folds" hint="The file gives each row of train the fold that validates it.">
          <div className="stack">
            <SelectField
              label="Folds"
              hint="For each fold, train on the other rows and predict its own. Time folds also say which rows to train on."
              value={scheme}
              options={schemes.map((each) => each.name)}
              onChange={setScheme}
            />
            <div className="row">
              <LinkButton to={foldsUrl(id, scheme)} reloadDocument download icon={Download}>
                Download folds
              </LinkButton>
            </div>
          </div>
        </Card>
        <Card title="2. Upload its predictions" hint={describeColumns(competition)}>
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              submit();
            }}
          >
            {fileField("oof", "Out-of-fold predictions", "CSV or Parquet.")}
            {testRows > 0 && fileField("test", "Test predictions", "Needed for a submission, and to join a blend.")}
            <NameField value={name} onChange={setName} />
            <UploadStatus upload={upload} />
            <div className="row">
              <Button type="submit" variant="primary" icon={Upload} busy={upload.isPending}>
                Add the run
              </Button>
            </div>
          </form>
        </Card>
      </div>
    </Page>
  );
}
