import type { Slice } from "../api/insights";
import { largest } from "../lib/collections";
import { formatCount, formatPercent, formatRough } from "../lib/format";
import { Conditions } from "./Conditions";
import styles from "./insight.module.css";

interface Props {
  slices: Slice[];
  examined: number;
  /** The headers and colours of a slice's loss, and of what it is set against. */
  sides: [Side, Side];
}

interface Side {
  title: string;
  color: string;
}

export function SliceTable({ slices, examined, sides: [own, other] }: Props) {
  const longest = largest(slices.flatMap(({ loss, against }) => [loss, against])) || 1;
  return (
    <table>
      <thead>
        <tr>
          <th>Rows where</th>
          <th className="numeric" colSpan={2}>
            Size
          </th>
          <th className="numeric">{own.title}</th>
          <th className="numeric">{other.title}</th>
          <th>
            <span className="visually-hidden">Both as bars</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {slices.map(({ conditions, rows, loss, against, z }, index) => (
          <tr key={index}>
            <th scope="row" className={styles.wide}>
              <Conditions conditions={conditions} />
            </th>
            <td className="numeric">{formatCount(rows)}</td>
            <td className="numeric muted">{formatPercent(rows / examined)}</td>
            <td className="numeric">
              <strong>{formatRough(loss)}</strong>
            </td>
            <td className="numeric">{formatRough(against)}</td>
            <td title={`Confirmed by ${formatRough(z)} standard errors`}>
              <span className={styles.versus}>
                <span style={{ width: `${(100 * loss) / longest}%`, background: own.color }} />
                <span style={{ width: `${(100 * against) / longest}%`, background: other.color }} />
              </span>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export const describeFindings = (found: { loss: string; examined: number; finding: number }): string =>
  `Found on ${formatCount(found.finding)} out-of-fold rows. The mean ${found.loss} is that of the other ${formatCount(found.examined - found.finding)}, which confirmed it.`;
