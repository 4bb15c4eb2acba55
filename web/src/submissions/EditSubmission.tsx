import { useState } from "react";
import { useEditSubmissions, type Submission, type SubmissionChange } from "../api/submissions";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Notices } from "../ui/Notice";
import { parts, partTitles } from "./board";

const typedScore = ({ reported, score }: Submission["public"]) => (reported ? String(score) : "");

export function EditSubmission({ submission, onClose }: { submission: Submission; onClose: () => void }) {
  const edit = useEditSubmissions();
  const [draft, setDraft] = useState({
    name: submission.name,
    description: submission.description,
    public: typedScore(submission.public),
    private: typedScore(submission.private),
  });

  function save() {
    const { name, description } = draft;
    const change: SubmissionChange = { name, description, clear: parts.filter((part) => draft[part] === "") };
    for (const part of parts) if (draft[part] !== "") change[part] = Number(draft[part]);
    edit.mutate([[submission.id, change]], { onSuccess: onClose });
  }

  const field = (key: keyof typeof draft, label: string, { hint = "", type = "text" } = {}) => (
    <Field key={key} label={label} hint={hint}>
      {(control) => (
        <input
          {...control}
          type={type}
          step="any"
          value={draft[key]}
          onChange={({ target }) => setDraft({ ...draft, [key]: target.value })}
        />
      )}
    </Field>
  );
  return (
    <Dialog title={`Submission #${submission.id}`} confirm="Save" action={edit} onConfirm={save} onClose={onClose}>
      <div className="fields">{parts.map((part) => field(part, `${partTitles[part]} score`, { type: "number" }))}</div>
      {field("description", "Description")}
      {field("name", "File name", { hint: "Imported scores are matched by this name." })}
      <Notices notices={submission.notices} />
    </Dialog>
  );
}
