import { SearchX } from "lucide-react";
import { useMemo } from "react";
import { useFeatures } from "../api/queries";
import type { Feature } from "../api/types";
import { contains, largest } from "../lib/collections";
import { formatCount, formatPercent, plural } from "../lib/format";
import { useSearchValue } from "../lib/search";
import { Card } from "../ui/Card";
import { DataTable, type Column } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Meter } from "../ui/Meter";
import { SearchBox } from "../ui/SearchBox";
import { Borders } from "./Borders";
import { useRun } from "./context";
import styles from "./FeaturesTab.module.css";
import { NotYet } from "./NotYet";

function featureColumns(features: Feature[], onChoose: (name: string) => void): Column<Feature>[] {
  const measure = (id: "bins" | "importance", header: string, format: (value: number) => string): Column<Feature> => {
    const most = largest(features.map((feature) => feature[id])) || 1;
    const cell = (feature: Feature) => (
      <span className={styles.measure}>
        <span>{format(feature[id])}</span>
        <Meter share={feature[id] / most} />
      </span>
    );
    return { id, header, width: 124, descendingFirst: true, value: (feature) => feature[id], cell };
  };
  const nameCell = ({ name }: Feature) => (
    <button type="button" className={styles.name} title={name} onClick={() => onChoose(name)}>
      {name}
    </button>
  );
  return [
    { id: "name", header: "Feature", width: 270, value: (feature) => feature.name, cell: nameCell },
    {
      id: "kind",
      header: "Kind",
      width: 116,
      value: (feature) => feature.kind,
      cell: ({ kind }) => <span className="muted">{kind.replaceAll("_", " ")}</span>,
    },
    measure("bins", "Bins", formatCount),
    measure("importance", "Gain", formatPercent),
  ];
}

function FeatureTable({ features }: { features: Feature[] }) {
  const [query, setQuery] = useSearchValue("q");
  const [chosenName, choose] = useSearchValue("feature");
  const chosen =
    features.find(({ name }) => name === chosenName) ??
    features.reduce((a, b) => (b.importance > a.importance ? b : a));
  const rows = useMemo(() => features.filter(({ name }) => contains(name, query)), [features, query]);
  return (
    <div className="with-aside">
      <Card
        title={plural(features.length, "feature")}
        hint="What the trees can split on. Choose one to see its borders."
        actions={<SearchBox label="Find features" value={query} onChange={setQuery} />}
        flush
      >
        <DataTable
          label="Features"
          rows={rows}
          columns={featureColumns(features, choose)}
          defaultSort="-importance"
          rowKey={(feature) => feature.name}
          rowHeight={38}
          isSelected={(feature) => feature === chosen}
          empty={<Empty icon={SearchX} title="No feature matches" />}
        />
      </Card>
      <Borders feature={chosen} />
    </div>
  );
}

export function FeaturesTab() {
  return (
    <Loaded query={useFeatures(useRun())}>
      {({ features }) => (features.length > 0 ? <FeatureTable features={features} /> : <NotYet />)}
    </Loaded>
  );
}
