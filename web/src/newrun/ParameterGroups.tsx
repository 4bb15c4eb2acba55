import { SearchX } from "lucide-react";
import { useState } from "react";
import type { Parameter } from "../api/types";
import { contains, groupBy } from "../lib/collections";
import { Card } from "../ui/Card";
import { Chip, Chips } from "../ui/Chip";
import { Empty } from "../ui/Empty";
import { SearchBox } from "../ui/SearchBox";
import type { Draft } from "./draft";
import { ParameterField } from "./ParameterField";

interface Props {
  parameters: Parameter[];
  draft: Draft;
  onChange: (draft: Draft) => void;
}

const namesOf = ({ name, catboost = [], lightgbm = [], xgboost = [] }: Parameter) => [
  name,
  ...catboost,
  ...lightgbm,
  ...xgboost,
];

export function ParameterGroups({ parameters, draft, onChange }: Props) {
  const [query, setQuery] = useState("");
  const [all, setAll] = useState(false);
  const shown = parameters.filter((parameter) =>
    query
      ? namesOf(parameter).some((name) => contains(name, query))
      : all || parameter.basic || parameter.name in draft,
  );
  const groups = groupBy(shown, (parameter) => (all || query ? parameter.group : ""));

  return (
    <div className="stack">
      <div className="row">
        <SearchBox
          label="Find a parameter"
          placeholder="Find a parameter, by any library's name"
          value={query}
          onChange={setQuery}
        />
        <Chips aria-label="Parameters shown">
          <Chip pressed={!all} onClick={() => setAll(false)}>
            Common
          </Chip>
          <Chip pressed={all} onClick={() => setAll(true)}>
            All {parameters.length}
          </Chip>
        </Chips>
      </div>
      {groups.map(([group, members]) => (
        <Card key={group} title={group} flush>
          {members.map((parameter) => (
            <ParameterField
              key={parameter.name}
              parameter={parameter}
              entry={draft[parameter.name] ?? []}
              onChange={(entry) => onChange({ ...draft, [parameter.name]: entry })}
            />
          ))}
        </Card>
      ))}
      {shown.length === 0 && <Empty icon={SearchX} title="No parameter has that name" />}
    </div>
  );
}
