import { X } from "lucide-react";
import type { Dimension } from "../api/sweeps";
import type { Parameter } from "../api/types";
import { toggled } from "../lib/collections";
import { choicesOf, isScalar } from "../newrun/draft";
import { IconButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Chip, Chips } from "../ui/Chip";
import { Select } from "../ui/Select";
import styles from "./SpaceEditor.module.css";

/** A dimension as it is being typed. */
export interface Row {
  parameter: Parameter;
  min: string;
  max: string;
  log: boolean;
  steps: string;
  chosen: string[];
}

export function rowOf(parameter: Parameter): Row {
  const { min = "", max = "", log = false } = parameter.tuning ?? {};
  return { parameter, min: String(min), max: String(max), log, steps: "3", chosen: choicesOf(parameter) ?? [] };
}

export function dimensionOf({ parameter, min, max, log, steps, chosen }: Row): Dimension {
  if (!isScalar(parameter)) return { name: parameter.name, values: chosen };
  return { name: parameter.name, min: Number(min), max: Number(max), log, steps: Number(steps) };
}

function RowEditor({ row, grid, onChange }: { row: Row; grid: boolean; onChange: (row: Row) => void }) {
  const { parameter, chosen } = row;
  const number = (field: "min" | "max" | "steps") => (
    <input
      type="number"
      step="any"
      required
      aria-label={`${parameter.name} ${field}`}
      value={row[field]}
      onChange={(event) => onChange({ ...row, [field]: event.target.value })}
    />
  );
  if (isScalar(parameter)) {
    return (
      <div className="row">
        {number("min")} to {number("max")}
        {grid && <>in {number("steps")} steps</>}
        <Chip pressed={row.log} onClick={() => onChange({ ...row, log: !row.log })}>
          log scale
        </Chip>
      </div>
    );
  }
  return (
    <Chips aria-label={parameter.name}>
      {choicesOf(parameter)?.map((choice) => (
        <Chip
          key={choice}
          pressed={chosen.includes(choice)}
          disabled={chosen.length === 1 && chosen.includes(choice)}
          onClick={() => onChange({ ...row, chosen: toggled(chosen, choice) })}
        >
          {choice}
        </Chip>
      ))}
    </Chips>
  );
}

interface Props {
  parameters: Parameter[];
  rows: Row[];
  grid: boolean;
  onChange: (rows: Row[]) => void;
}

export function SpaceEditor({ parameters, rows, grid, onChange }: Props) {
  const others = parameters.filter(
    (parameter) => (isScalar(parameter) || choicesOf(parameter)) && !rows.some((row) => row.parameter === parameter),
  );
  const add = (
    <Select
      aria-label="Add a parameter"
      value=""
      options={[{ value: "", label: "Add a parameter…" }, ...others.map(({ name }) => name).sort()]}
      onChange={(added) => onChange([...rows, ...others.filter(({ name }) => name === added).map(rowOf)])}
    />
  );
  return (
    <Card title="Parameters to vary" actions={add}>
      <ul className={styles.rows}>
        {rows.map((row, index) => (
          <li key={row.parameter.name}>
            <code title={row.parameter.help}>{row.parameter.name}</code>
            <RowEditor row={row} grid={grid} onChange={(changed) => onChange(rows.with(index, changed))} />
            <IconButton
              icon={X}
              label={`Remove ${row.parameter.name}`}
              onClick={() => onChange(rows.toSpliced(index, 1))}
            />
          </li>
        ))}
      </ul>
    </Card>
  );
}
